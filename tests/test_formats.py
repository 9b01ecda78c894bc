"""Files that users wrote for an earlier release. The samples in formats/ never change."""

import pytest

from ludopi.kit.load import load_kit
from tests.helpers import ROOT

FORMATS = ROOT / "tests/formats"


def test_a_kit_of_format_1_opens_whole():
    pi = load_kit(str(FORMATS / "kit-1.toml")).pi
    assert (pi.pin_factory, pi.scan_period, pi.switches) == ("lgpio", 4000, {"bank.tilt": 4})
    assert list(pi.outputs.values()) == [18, 12, 13, 16, 19]
    assert (pi.matrix.rows[3], pi.matrix.columns[3], pi.matrix.cells[3][3]) == (10, 8, "bank.safe")


def test_a_bank_of_format_1_opens_whole(ludopi_table):
    mine = ludopi_table("alarme", board=FORMATS / "bank-1.toml", reveal=True)
    for _ in range(60):
        mine.shake()
    ever_hot = {square for event in mine.events for square in event["hot"]}
    assert len(ever_hot) == 40
    assert not ever_hot & {"a1", "g1", "a7", "g7", "a4", "g4", "d7", "d1", "d4"}


def test_the_kitchens_kits_of_format_1_open_whole():
    on_a_pi = load_kit(str(FORMATS / "kit-1-kitchen-pi.toml"))
    assert [(each.address, len(each.channels)) for each in on_a_pi.pi.expanders] == [
        (64, 9),
        (65, 12),
    ]
    assert (on_a_pi.pi.output_enable, on_a_pi.supply) == (4, 1000)
    assert on_a_pi.servos["kitchen.servo.u9"].pulse(180) == 500
    pico = load_kit(str(FORMATS / "kit-1-table.toml")).pico
    assert (pico.outputs["kitchen.motor"], pico.matrix.cells[-1][-1]) == (10, "loop")
    assert (pico.chain.pin, pico.chain.colours["kitchen.light.fish"].hex()) == (28, "00a0ff")


def test_a_kitchen_of_format_1_opens_whole(ludopi):
    (report,) = ludopi("board", "check", FORMATS / "kitchen-1.toml", "--json").records
    assert [round(menu["rolls"], 2) for menu in report["menus"]] == [24.18, 24.17, 24.38, 23.94]


@pytest.mark.parametrize(
    ("game", "part", "events"),
    [
        ("alarme", "1", "armed fault recovered armed alarm caught"),
        ("cafard", "1", "dealt turn roll turned"),
        ("cafard", "2", "passed"),
        ("cafard-asleep", "1", "dealt turn straightening"),
        ("cafard-asleep", "2", "roll"),
    ],
)
def test_a_recording_of_format_1_becomes_a_scenario_that_passes(ludopi, game, part, events):
    """A later release may play other tunes, so the replay's own verdict is left out of it."""
    ludopi("replay", FORMATS / f"{game}-1.recording", "--part", part, "--scenario", "old.scn")
    result = ludopi("sim", "run", "old.scn", "--json")
    assert (result.status, result.events) == (0, events.split())
