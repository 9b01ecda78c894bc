import pytest
from hypothesis import given
from hypothesis import strategies as st

from ludopi.core.hal import Edge
from ludopi.core.inputs import Debouncer
from ludopi.units import MS


@pytest.mark.parametrize(
    ("debounce", "held", "rings"),
    [(None, "3.9ms", False), (None, "4ms", True), ("20ms", "19ms", False), ("0ms", "0ms", True)],
)
def test_a_contact_that_holds_for_less_than_the_debounce_is_ignored(
    ludopi_table, debounce, held, rings
):
    bank = ludopi_table("alarme", settings={"input.debounce": debounce} if debounce else {})
    bank.play(f"hot c1\nwait 2s\nclose bank.c1\nwait {held}\nopen bank.c1\nwait 100ms")
    assert bool(bank.output("bank.buzzer")) == rings


@given(st.lists(st.tuples(st.sampled_from("ab"), st.booleans(), st.integers(0, 9 * MS))))
def test_the_last_state_always_gets_through_and_edges_alternate(raw):
    debouncer, now = Debouncer(4 * MS), 0
    truth, believed = dict.fromkeys("ab", False), dict.fromkeys("ab", False)
    for switch, closed, hold in [*raw, ("c", False, 4 * MS)]:
        debouncer.feed(now, Edge(switch, closed))
        truth[switch] = closed
        now += hold
        for edge in debouncer.settled(now):
            assert edge.closed != believed[edge.switch]
            believed[edge.switch] = edge.closed
    assert {**believed, "c": False} == truth
