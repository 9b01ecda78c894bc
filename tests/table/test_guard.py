import math
from dataclasses import replace
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ludopi.core.guard import Guard
from ludopi.errors import CheckFailed
from ludopi.parts import kinds
from ludopi.parts.base import Limit
from ludopi.parts.servo import Servo, Swing
from ludopi.units import MS
from ludopi_sim.world import Ratings
from tests.helpers import changes

BUZZER, LIGHT = "bank.buzzer", "bank.light.red"
MOTOR, U1, U2 = "kitchen.motor", "kitchen.servo.u1", "kitchen.servo.u2"
SERVOS = {U1: Servo(), U2: Servo(positions=(90, 180))}


def longest_sound(buzzer_changes):
    """In ms, counting rests under 200 ms as sound. The last change must be to silence."""
    longest, began, silent_since = 0, None, -math.inf
    for t, hz in buzzer_changes:
        if not hz:
            longest, silent_since = max(longest, round(t - began, 3)), t
        elif silent_since is not None:
            began = t if round(t - silent_since, 3) >= 200 else began
            silent_since = None
    assert silent_since is not None
    return longest


def test_a_long_siren_has_a_gap_every_ten_seconds(ludopi_table):
    bank = ludopi_table("alarme", settings={"alarme.siren": "25s"})
    bank.play("hot c1\nwait 1996ms\nclose bank.c1\nwait 24s")
    buzzer = [(t - 2000, hz) for t, hz in changes(bank.trace, BUZZER) if t >= 2000]
    gaps = [(t, buzzer[n + 1][0]) for n, (t, hz) in enumerate(buzzer) if not hz]
    assert gaps == [(10_000, 10_200), (20_200, 20_400)]


@pytest.mark.parametrize(
    ("output", "wanted", "driven"),
    [
        (LIGHT, 7, [1]),
        (LIGHT, -1, []),
        (LIGHT, math.nan, []),
        (BUZZER, 1, [100]),
        (BUZZER, math.inf, [5000]),
        (BUZZER, math.nan, []),
        ("bank.light.blue", 1, []),
        (MOTOR, 7, [1]),
        (MOTOR, math.nan, []),
        (U1, 90, []),  # No cue moves a servo.
    ],
)
def test_no_value_past_a_parts_limits_gets_out(output, wanted, driven):
    assert [
        value for _, value in Guard([BUZZER, LIGHT, MOTOR, U1], SERVOS).changes(0, {output: wanted})
    ] == driven


@given(
    st.lists(
        st.tuples(
            st.sampled_from([0, 440, 880]),
            st.booleans(),
            st.sampled_from([1, 100, 199, 200, 4000, 8900, 9999, 15_000]),
        )
    )
)
def test_whatever_is_wanted_the_buzzer_rests(wishes):
    guard, now, trace = Guard([BUZZER], {}), 0, []
    for hz, alarm, milliseconds in [*wishes, (0, False, 1)]:
        end = now + milliseconds * MS
        while now < end:
            trace += [
                (now / MS, value) for _, value in guard.changes(now, {BUZZER: hz}, alarm=alarm)
            ]
            now = min(guard.deadline, end)
    assert longest_sound(trace) <= 10_000


def driven(guard, wishes):
    """Ask for each wish for its time. The simulator's own ratings judge what comes out."""
    ratings, now, trace = Ratings([MOTOR, U1, U2], supply=1000), 0, []
    for wanted, swing, milliseconds in [*wishes, ({}, None, 1)]:
        end = now + milliseconds * MS
        while now < end:
            ratings.check(now)
            for output in guard.changes(now, wanted, swing):
                ratings.drive(now, output)
                trace.append((now / MS, *output))
            now = min(guard.deadline, end)
    return trace


@given(st.lists(st.tuples(st.booleans(), st.sampled_from([1, 350, 3000, 9999, 20_000, 45_000]))))
def test_whatever_is_wanted_the_motor_rests(wishes):
    trace = driven(Guard([MOTOR], {}), [({MOTOR: on}, None, ms) for on, ms in wishes])
    assert bool(trace) == any(on for on, _ in wishes)


def test_the_motor_rests_no_longer_than_it_must():
    on, off = {MOTOR: 1}, {}
    trace = driven(Guard([MOTOR], {}), [(on, None, 15_000), (off, None, 4000), (on, None, 50_000)])
    assert [t / 1000 for t, *_ in trace] == [0, 15, 19, 24, 30, 45, 49, 54, 60, 69]


def test_late_steps_make_a_swing_slow_but_skip_none_of_it():
    def angles(lateness):
        guard, swing, now, seen = Guard([U1], SERVOS), Swing(U1, 90, 180), 0, []
        while not guard.servos.has_just_finished(now, swing):
            seen += [angle for _, angle in guard.changes(now, {}, swing)]
            now = guard.deadline + lateness
        return seen

    assert angles(300 * MS) == angles(0)
    assert angles(0)[-1] == 180


@pytest.mark.parametrize(
    ("lags_at", "released_at"),
    [
        ((), 440),
        ((60,), 440),  # It has had time to catch up by then.
        ((300,), 650),
        ((400, 440, 480), 830),
        (range(40, 3000, 40), 1500),
    ],
)
def test_a_swing_whose_angles_are_late_ends_later_but_within_its_limit(
    ludopi_table, lags_at, released_at
):
    kitchen = ludopi_table("cafard")
    kitchen.play("close kitchen.c3\ndice any\nwait 5s\ncommand roll\ncommand turn u1")
    for before, moment in pairwise([0, *lags_at]):
        kitchen.play(f"wait {moment - before}ms\nlag {U1}\nlag {U2}")
    kitchen.wait("2s")
    (began, _), *_, (ended, angle) = changes(kitchen.trace, U1)[2:]  # After its check.
    assert (ended - began, angle) == (released_at, None)


ANGLES = st.sampled_from([-500, 0, 90, 180, 999, math.inf, math.nan])
SWINGS = st.builds(Swing, st.sampled_from([U1, U2]), st.none() | ANGLES, ANGLES)


@given(st.lists(st.tuples(st.just({}), st.none() | SWINGS, st.sampled_from([1, 30, 200, 5000]))))
def test_whatever_is_wanted_servos_move_alone_within_their_positions_and_are_released(wishes):
    for _, servo, angle in driven(Guard([U1, U2], SERVOS), wishes):
        assert angle is None or SERVOS[servo].positions[0] <= angle <= 180


CUT = "mark the plug is pulled\nreboot"
SWITCHES = [f"bank.{name}" for name in ("c1", "d3", "a1", "safe", "tilt", "hideout.yellow")]
ANY_STEP = st.one_of(
    st.builds(
        "{} {}".format, st.sampled_from(["close", "open", "press"]), st.sampled_from(SWITCHES)
    ),
    st.sampled_from(["wait 3ms", "wait 149ms", "wait 310ms", "wait 4s", "shake", CUT]),
)


@given(
    steps=st.lists(ANY_STEP, min_size=10, max_size=60), trigger=st.sampled_from(["step", "stop"])
)
def test_after_any_play_the_bank_can_be_cleared_shaken_and_rung(ludopi_table, steps, trigger):
    bank = ludopi_table("alarme", noise=True, settings={"alarme.trigger": trigger})
    bank.hot("c1", "d3")
    bank.play("\n".join(steps))
    bank.open(*SWITCHES)
    bank.play("wait 1s\nshake\nwait 1s")
    assert bank.events[-1]["by"] == "shake"
    bank.play("close bank.d3\nwait 6s")
    assert [event["event"] for event in bank.events[-2:]] == ["alarm", "caught"]
    bank.play(CUT)
    assert max(sounds_between_cuts(bank.trace)) <= 10_000


@settings(max_examples=20)
@given(steps=st.lists(ANY_STEP | st.just("press bank.c1\nwait 9s"), min_size=10, max_size=30))
def test_a_long_siren_rests_however_often_the_plug_is_pulled(ludopi_table, steps):
    bank = ludopi_table("alarme", settings={"alarme.siren": "25s"})
    bank.hot("c1", "d3")
    bank.play(
        "\n".join(
            [*steps, CUT, f"open {' '.join(SWITCHES)}", "wait 1s\nclose bank.d3\nwait 12s", CUT]
        )
    )
    assert max(sounds_between_cuts(bank.trace)) == 10_000


def sounds_between_cuts(trace):
    """The longest in each stretch. The simulator is back at once, but a real Pi takes seconds."""
    stretches = [[]]
    for record in trace:
        if "mark" in record:
            if stretches[-1] and stretches[-1][-1][1]:
                stretches[-1].append((record["t"], 0))
            stretches.append([])
        elif record.get("out") == BUZZER and (record["value"] or stretches[-1]):
            stretches[-1].append((record["t"], record["value"]))
    return [longest_sound(each) for each in stretches if len(each) > 1]


def test_a_kind_of_output_with_no_limits_is_an_error_at_start():
    with pytest.raises(CheckFailed, match=r"bank\.smoke is no kind of output that has limits"):
        Guard([BUZZER, "bank.smoke"], {})


def test_a_new_kind_of_output_needs_only_its_descriptor(monkeypatch):
    class NoShouting(Limit):
        def allow(self, now, wanted, *, alarm):
            return wanted.lower()

    voice = replace(kinds.LIGHT, name="voice", off="", parse=str, new_limit=NoShouting, signal=None)
    monkeypatch.setitem(kinds.OUTPUTS, "voice", voice)
    guard = Guard(["bank.voice"], {})
    assert guard.changes(0, {"bank.voice": "HELLO"}) == [("bank.voice", "hello")]
    assert guard.changes(1, {}) == [("bank.voice", "")]
