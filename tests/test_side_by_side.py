"""One daemon, and a kit with the parts of both games."""

import signal
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from ludopi.kit.load import load_kit
from ludopi.units import MS, SECOND
from tests.helpers import running, two_game_kit
from tests.rigs.backends import MockedRpiGpioRig, OnPins

RUN = ("run", "--backend", "sim", "--kit", "both.toml", "--state", "state")


@pytest.fixture(autouse=True)
def _kit_file(_private_surroundings):
    Path("both.toml").write_text(two_game_kit())


@pytest.fixture
def rig(mocker):
    kit = load_kit("both.toml")
    rig = MockedRpiGpioRig(replace(kit, pi=replace(kit.pi, pin_factory="rpi.gpio")), mocker)
    with closing(rig.hal):
        yield rig


def test_each_game_feels_its_own_switches_and_drives_its_own_outputs(rig):
    rig.set(f"kitchen.{rig.kit.spec('cafard').kitchen.places['hole']}", True)
    table = OnPins(rig)
    rig.set("bank.b3", True)
    table.press("kitchen.button.roll")
    table.run_for(100 * MS)
    assert table.events("alarme") == ["armed", "alarm", "caught"]
    assert table.events("cafard") == ["dealt", "turn", "roll"]
    assert all(map(rig.is_on, ["bank.buzzer", "bank.light.alarm", "kitchen.motor"]))


def test_a_fault_goes_to_the_games_that_lose_a_part(rig):
    table = OnPins(rig)
    table.events()
    for chip in rig.bus.chips.values():
        chip.reset()
    table.run_for(SECOND + 10 * MS)
    assert (table.events("alarme"), table.events("cafard")) == ([], ["fault"])
    rig.set("loop", False)
    table.run_for(200 * MS)
    assert table.events("alarme") == table.events("cafard") == ["fault"]


def test_without_game_both_run_and_both_resume():
    for events in (("armed", "dealt"), ("resumed", "resumed")):
        with running(*RUN) as daemon:
            daemon.wait_for(game="alarme", event=events[0])
            daemon.wait_for(game="cafard", event=events[1])
            assert (daemon.stop(signal.SIGTERM), daemon.outputs_left_on) == (0, [])


def test_with_game_only_that_one_runs():
    with running(*RUN, "--game", "cafard") as daemon:
        daemon.wait_for(event="turn")
        daemon.stop(signal.SIGTERM)
    assert {record["game"] for record in daemon.seen if "event" in record} == {"cafard"}
    assert not Path("state/alarme.json").exists()


def test_a_game_brings_its_own_kit_and_is_refused_on_one_without_its_parts(ludopi):
    with running("run", "--backend", "sim", "--game", "cafard") as daemon:
        assert daemon.wait_for(event="dealt")["players"] == 2
    result = ludopi("run", "--backend", "sim", "--game", "cafard", "--kit", "bank")
    assert (result.status, "has no parts for cafard" in result.err) == (2, True)
