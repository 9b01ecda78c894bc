"""A third game on a stock game's reeds, lights and buzzer."""

import pytest

from bench.selftest import trial
from ludopi.core.game import Command
from ludopi.kit.load import load_kit
from ludopi.units import MS, SECOND
from ludopi_sim.miswiring.faults import Miswiring
from tests.helpers import ROOT
from tests.rigs.backends import OnPins, SimRig

pytestmark = pytest.mark.usefixtures("crocodile")
EGG = ROOT / "examples/crocodile/egg.scn"


@pytest.mark.parametrize("flags", [(), ("--kit=crocodile", "--noise")])
def test_the_crocodile_snaps_and_then_loses_its_egg(ludopi, flags):
    result = ludopi("sim", "run", EGG, "--lang=fr", *flags)
    assert (result.status, result.err) == (0, "")
    assert "CLAC ! Il t'a vu bouger." in result.out


def test_a_kit_that_has_never_heard_of_it_lacks_only_the_jaw(ludopi):
    told = ludopi("run", "--game=crocodile", "--kit=table", "--backend=sim").err
    assert "crocodile needs crocodile.servo.jaw. Give each a pin" in told
    assert "bank." not in told


def test_one_game_has_the_reeds_at_a_time_and_the_other_goes_on_where_it_was(mocker):
    rig = SimRig(load_kit("crocodile"), mocker)
    table = OnPins(rig)
    table.daemon.on_command(0, "alarme", Command("new", ("refereed", "2", "easy")))
    table.daemon.on_command(table.now, "alarme", Command("roll"))
    before = table.daemon.game("alarme").view()
    assert table.events("crocodile") == []

    table.daemon.switch_to(table.now, "crocodile")
    assert not any(map(rig.is_on, rig.kit.outputs))
    table.events()
    table.run_for(SECOND)
    table.press("bank.a1")
    table.press("bank.c1")  # It is hot.
    assert table.events("alarme") == []
    assert table.events("crocodile") == ["ready", "asleep", "snap", "ready"]

    table.daemon.switch_to(table.now, "alarme")
    table.run_for(300 * MS)
    assert table.events("alarme")[0] == "resumed"
    assert table.daemon.game("alarme").view() == before
    assert table.daemon.game("crocodile") is None


@pytest.mark.parametrize("fault", ["stuck-reed bank.b1", "dead-output bank.light.red"])
def test_the_self_test_asks_for_a_shared_part_once(fault):
    kind, part = fault.split()
    assert trial(load_kit("crocodile"), Miswiring(kind, (part,))).is_right
