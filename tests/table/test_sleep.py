"""Bedtime, and a cable that keeps dropping out."""

from contextlib import closing

import pytest

from ludopi.units import MINUTE, MS
from tests.helpers import changes
from tests.rigs.backends import MockedRpiGpioRig, OnPins, stock_kit

CHASE = "hot c1\nclose bank.safe bank.d3\nwait 1s\nopen bank.safe\nwait 1s"
ASTRAY = "close kitchen.c3\npress kitchen.button.roll\nmove kitchen.c3 kitchen.a6"


def lit(table):
    last = {record["out"]: record["value"] for record in table.trace if "out" in record}
    return [name for name, value in last.items() if value]


@pytest.mark.parametrize(
    ("game", "steps", "wake"),
    [("alarme", CHASE, "close bank.a1"), ("cafard", ASTRAY, "close kitchen.button.chef")],
)
def test_after_15_minutes_all_is_off_and_a_touch_brings_the_game_back(
    ludopi_table, game, steps, wake
):
    table = ludopi_table(game)
    table.play(f"{steps}\nwait 14min")
    view, events = table.view, table.events
    table.wait("1000h")
    assert (lit(table), round(table.trace[-1]["t"] / 60_000)) == ([], 15)
    table.play(f"{wake}\nwait 10ms")
    assert lit(table)
    assert (table.view, table.events) == (view, events)


def test_a_fault_at_night_wakes_nobody_but_a_hot_square_rings(ludopi_table):
    bank = ludopi_table("alarme")
    bank.play("hot c1\nwait 1h\nfault matrix unplugged\nwait 1min\nrecover matrix\nwait 1min")
    assert changes(bank.trace, "bank.buzzer")[-1][0] < 1000
    bank.play("close bank.c1\nwait 4ms\nexpect bank.buzzer 880")


def test_asleep_the_pins_are_scanned_less_often_until_a_move(mocker):
    rig = MockedRpiGpioRig(stock_kit("bank", "rpi.gpio"), mocker)
    with closing(rig.hal):
        table = OnPins(rig)
        table.run_for(1000 * MS)
        table.clock.wait(15 * MINUTE)
        table.run_for(100 * MS)
        assert rig.hal.poll_period == 30 * MS
        table.press("bank.c1")
        assert (rig.hal.poll_period, rig.is_on("bank.buzzer")) == (4 * MS, True)


@pytest.mark.parametrize("game", ["alarme", "cafard"])
@pytest.mark.parametrize(("period", "most_faults"), [("300ms", 3), ("5s", 5), ("20s", 7)])
def test_a_loose_cable_backs_off_and_is_believed_once_it_holds(
    ludopi_table, game, period, most_faults
):
    table = ludopi_table(game)
    table.play(f"fault matrix unplugged\nwait 200ms\nrecover matrix\nwait {period}\n" * 100)
    table.wait("1min")
    told = [event["event"] for event in table.events if "part" in event]
    assert told == ["fault", "recovered"] * most_faults


def test_a_loose_cable_hides_no_new_reason(ludopi_table):
    bank = ludopi_table("alarme")
    bank.play("fault bridge silent\nwait 200ms\nrecover bridge\nwait 200ms\n" * 5)
    bank.play("fault bridge old_firmware\nfault bridge silent\nfault bridge old_firmware")
    assert [event["why"] for event in bank.events if "why" in event] == [
        *["silent"] * 3,
        "old_firmware",
    ]
