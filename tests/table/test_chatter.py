from itertools import cycle

import pytest

from ludopi.core.events import Fault, Recovered
from ludopi.core.hal import Edge
from ludopi.core.inputs import Chatter
from ludopi.units import MS, SECOND

SWITCH = "kitchen.a1"


def news_of(holds, seconds):
    """The faults and recoveries, each with its second, as the switch changes after each hold."""
    chatter, now, closed, news = Chatter(), 0, False, []
    for hold in cycle(holds):
        if (now := now + hold * MS) > seconds * SECOND:
            break
        closed = not closed
        signals = [*chatter.rested(now - 1), *chatter.filter(now, Edge(SWITCH, closed))]
        news += [(now // SECOND, each) for each in signals if not isinstance(each, Edge)]
    return news


@pytest.mark.parametrize(("hold", "named_at"), [(10, 30), (100, 120), (2000, 602)])
def test_chatter_at_any_pace_is_one_fault(hold, named_at):
    assert news_of([hold], 3 * named_at) == [(named_at, Fault(SWITCH, "chatter"))]


@pytest.mark.parametrize(
    "holds",
    [
        pytest.param([1, 1, 70] * 1200 + [3000], id="a child hammers a bouncing button for 86 s"),
        pytest.param([20] * 1000 + [10_000], id="the hunt's motor rattles a reed"),
        pytest.param([90, 1500] * 100 + [3000], id="the chef rolls through a long turn"),
    ],
)
def test_play_is_no_fault(holds):
    assert news_of(holds, 700) == []


def test_a_switch_that_keeps_relapsing_must_rest_for_longer():
    news = [each for _, each in news_of([20] * 2000 + [700], 400)]
    assert news == [Fault(SWITCH, "chatter"), Recovered(SWITCH), Fault(SWITCH, "chatter")]


def rattle(table, switch, seconds):
    table.play(f"close {switch}\nwait 40ms\nopen {switch}\nwait 40ms\n" * (seconds * 1000 // 80))


def story(table):
    return [event["event"] for event in table.events]


def test_the_tilt_switch_is_still_one_fault(ludopi_table):
    bank = ludopi_table("alarme")
    rattle(bank, "bank.tilt", 35)
    assert story(bank) == ["armed", "fault"]
    bank.play("wait 500ms\nshake")
    assert story(bank) == ["armed", "fault", "recovered", "armed"]


def test_the_kitchen_plays_on_around_a_reed_that_chatters(ludopi_table):
    kitchen = ludopi_table("cafard")
    rattle(kitchen, "kitchen.f6", 31)
    kitchen.close("kitchen.c3", "kitchen.button.roll")
    rattle(kitchen, "kitchen.f6", 1)
    kitchen.open("kitchen.button.roll")
    rattle(kitchen, "kitchen.f6", 1)
    kitchen.wait(1)
    assert story(kitchen) == ["dealt", "turn", "fault", "roll", "recovered"]
