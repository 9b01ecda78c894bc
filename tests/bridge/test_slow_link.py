"""A link that is slow, or loses frames: what is sent on it, and what becomes of a swing."""

from contextlib import closing
from itertools import pairwise
from pathlib import Path

import pytest

from ludopi.core.events import Fault
from ludopi.core.hal import Lag
from ludopi.parts import kinds
from ludopi.store.directory import DirectoryStore
from ludopi.store.recording import Recorder
from ludopi.units import MS, SECOND
from ludopi_bridge.pico.protocol import FULL
from tests.rigs.bridge import BridgedTable, Cable

BUZZER, FISH, U1 = "kitchen.buzzer", "kitchen.light.fish", "kitchen.servo.u1"
END_PULSES = (500, 2400)


@pytest.fixture
def cable(rig, mocker):
    return Cable(rig, mocker)


def begin_a_swing(table):
    table.chance.dictate(["any"])
    table.set("kitchen.c3", True)
    for button, closed in (("roll", True), ("roll", False), ("u1", True)):
        table.run_for(200 * MS)
        table.set(f"kitchen.button.{button}", closed)
    for _ in range(100):
        if U1 not in table.wanted:
            table.run_for(MS)


def test_what_changes_together_is_one_frame_and_the_lights_come_last(rig, cable):
    lights = kinds.LIGHT.among(rig.kit.outputs)
    rig.write({**dict.fromkeys(lights, 1), BUZZER: 880, U1: 90})
    assert rig.run_for(SECOND) == []
    assert cable.sets() == [[(BUZZER, 880), (U1, 1450)], [(light, FULL) for light in lights]]


def test_only_the_latest_value_follows_an_unanswered_one_and_nothing_is_sent_twice(rig, cable):
    cable.delay = 300 * MS
    for pitch in range(400, 600, 10):
        rig.write({BUZZER: pitch})
        assert rig.run_for(10 * MS) == []
    assert rig.run_for(SECOND) == []
    assert cable.sets() == [[(BUZZER, 400)], [(BUZZER, 590)]]


def test_a_siren_does_not_wait_for_the_answer_to_lights(rig, cable):
    rig.write({FISH: 1})
    rig.write({FISH: 0.5})
    rig.write({BUZZER: 880})
    assert cable.sets() == [[(FISH, FULL)], [(BUZZER, 880)]]


def test_a_board_that_does_not_answer_is_asked_less_and_less_and_then_no_more(rig, cable):
    cable.is_cut = True
    for step in range(490):
        rig.write({BUZZER: 400 + step, FISH: step % 2})
        assert rig.run_for(MS, step=MS) == []
    times = [at // MS for at, _ in cable.sent]
    assert [later - sooner for sooner, later in pairwise(times)] == [0, 10, 20, 40, 80, 100, 100]
    assert rig.run_for(20 * MS) == [Fault("bridge", "silent")]


@pytest.mark.parametrize(("meanwhile", "level"), [({}, 880), ({BUZZER: 440}, 440)])
def test_a_lost_value_is_sent_again_unless_there_is_a_newer(rig, cable, meanwhile, level):
    cable.is_cut = True
    rig.write({BUZZER: 880})
    cable.is_cut = False
    rig.write(meanwhile)
    assert rig.run_for(12 * MS, step=MS) == []
    assert (rig.levels(), cable.sets()[1:]) == ({BUZZER: level}, [[(BUZZER, level)]])


def test_a_release_between_two_swings_is_never_left_out(rig, cable):
    """Or the board would take them for one, and cut it short."""
    for angle in (90, 100, None, 110, 180):
        rig.write({U1: angle})
    rig.run_for(30 * MS)
    assert cable.sets() == [[(U1, 1450)], [(U1, 0), (U1, 500)]]


def test_a_late_angle_is_told_for_as_long_as_it_is_late(rig, cable):
    cable.delay = 130 * MS
    rig.write({U1: 180, BUZZER: 880})
    told = {ms: signals for ms in range(10, 500, 10) if (signals := rig.run_for(10 * MS))}
    assert told == {40: [Lag(U1)], 80: [Lag(U1)], 120: [Lag(U1)]}


@pytest.mark.parametrize("into_the_swing", [0, 150 * MS, 300 * MS, 360 * MS])
def test_after_a_stall_the_horn_has_time_to_get_there(rig, cable, into_the_swing):
    table = BridgedTable(rig)
    begin_a_swing(table)
    table.run_for(max(table.began_at[U1] + into_the_swing - rig.now - MS, 0))
    cable.delay = 300 * MS
    table.run_for(300 * MS)
    cable.delay, held_at_its_end = 0, 0
    while table.table.game.swing:
        table.run_for(10 * MS)
        held_at_its_end += 10 * MS * (rig.pico.level(U1) in END_PULSES)
    assert held_at_its_end >= 150 * MS  # A quarter turn, at full speed.
    assert not [event for event in table.events if isinstance(event, Fault)]


@pytest.mark.parametrize("into_the_swing", [0, 359 * MS])
def test_a_swing_that_is_lost_never_passes_for_done(rig, cable, into_the_swing):
    table = BridgedTable(rig)
    begin_a_swing(table)
    table.run_for(max(table.began_at[U1] + into_the_swing - rig.now, 0))
    cable.is_cut = True
    table.run_for(2 * SECOND)
    assert (table.events[-1], rig.levels()) == (Fault("bridge", "silent"), {})
    cable.is_cut, pulses = False, set()
    for _ in range(400):
        table.run_for(10 * MS)
        pulses.add(rig.pico.level(U1))
    assert pulses.intersection(END_PULSES)


def test_a_game_on_a_slow_link_replays_exactly(rig, cable, ludopi):
    cable.delay = 100 * MS
    with (
        closing(DirectoryStore(Path("state"), print)) as store,
        closing(Recorder(rig.kit.spec("cafard"), [], rig.kit.servos, store)) as recorder,
    ):
        table = BridgedTable(rig, listeners=[recorder])
        begin_a_swing(table)
        table.run_for(2 * SECOND)
        table.set("kitchen.c3", False)
        table.set("kitchen.a1", True)  # Its entry has the sum of all outputs so far.
        table.run_for(SECOND)
    result = ludopi("replay", "state/cafard.recording", "--scenario", "bug.scn")
    assert (result.status, "warning" in result.err) == (0, False)
    assert f"lag {U1}" in Path("bug.scn").read_text()
