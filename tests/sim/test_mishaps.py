"""The steps that stage a table, and make things go wrong on it."""

import json

import pytest

from tests.helpers import ROOT

SAVED = json.dumps(json.loads((ROOT / "tests/formats/alarme-1.json").read_text())["state"])


@pytest.mark.parametrize(
    ("scenario", "events"),
    [
        ("game alarme\nfault matrix unplugged\nreboot", "armed fault resumed fault"),
        ("game alarme\nwait 1s\nfault bridge reset\nrecover bridge", "armed fault recovered"),
        (f"game alarme\nsaved {SAVED}\nexpect resumed hot=c1,c2,e5", "resumed"),
        (f"game alarme\nsaved {SAVED}\nmidway\nwait 1s\npress bank.c2", "alarm caught"),
        ("game alarme\ndisk slow\nreboot\ndisk sync\nreboot", "armed armed resumed"),
        ("game cafard\nlots 2\nexpect turn player=2", "dealt turn"),
        ("game cafard\nlots 1\nexpect turn player=1", "dealt turn"),
        ("Game Alarme ON Starter\nexpect armed", "armed"),
    ],
)
def test_each_step_has_its_effect(play, scenario, events):
    result = play(scenario, "--json")
    assert (result.status, result.events) == (0, events.split())


@pytest.mark.parametrize(("staging", "wanders"), [("", True), ("physics off", False)])
def test_with_physics_off_the_hunts_bug_stays_put(ludopi_table, staging, wanders):
    hunt = ludopi_table("cafard", settings={"cafard.variant": "hunt"})
    hunt.play(f"{staging}\nclose kitchen.c3\nwait 1s\ncommand roll")
    squares = {hunt.wait("300ms") or hunt.view["bug"] for _ in range(10)}
    assert (squares != {"c3"}) == wanders


@pytest.mark.parametrize(
    ("scenario", "told"),
    [
        ("game alarme\nfault matrx unplugged", 'Did you mean "matrix"?'),
        ("game alarme\nfault matrix", "Write: fault PART WHY"),
        ("game alarme\nlag bank.buzzer", "alarme has no step lag"),
        ("game cafard\nlag kitchen.servo.u0", "unknown servo"),
        ("game alarme\ndisk slwo", 'Did you mean "slow"?'),
        ("game alarme\nsaved {", "this is no saved game"),
        (f"game cafard\nsaved {SAVED}", "is for another board"),
        ("game alarme\nwait 1s\nmidway", "once the table is on"),
        ("game cafard\nservo kitchen.servo.u1 up", "unknown way"),
        ("game cafard\nlots 7\nwait 1s", "lot 7 is not in this draw"),
        ("game alarme on nowhere.toml", "no such file"),
        ('game alarme\ncommand ["roll", [6], 1]', "this is no command"),
    ],
)
def test_a_mistake_is_named_with_its_line(play, scenario, told):
    result = play(scenario)
    assert (result.status, told in result.err) == (2, True), result.err
    assert result.err.startswith(f"game.scn:{scenario.count(chr(10)) + 1}: ")


def test_an_expect_no_that_held_before_still_fails_later(play):
    result = play("game alarme\nhot c1\nexpect no alarm\nwait 1s\npress bank.c1\nexpect no alarm")
    assert (result.status, result.err[:11]) == (1, "game.scn:6:")
