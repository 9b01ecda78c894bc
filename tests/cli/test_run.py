"""`ludopi run` as a process, on the simulated HAL."""

import json
import os
import signal
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest

from ludopi.cli.terminal import Log
from ludopi.store import save_file
from tests.helpers import LUDOPI, PATIENCE, ROOT, running

RUN = ("run", "--backend", "sim", "--no-page")


def saved_layout(state):
    return save_file.decode(Path(state, "alarme.json").read_bytes())["hot"]


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGINT, signal.SIGHUP, signal.SIGQUIT])
def test_a_stop_signal_turns_every_output_off(stop):
    with running(*RUN) as daemon:
        daemon.wait_for(out="bank.buzzer")
        assert daemon.stop(stop) == 0
        assert daemon.outputs_left_on == []
        assert daemon.process.stderr.read() == ""


def test_a_killed_daemon_resumes_from_the_users_state_directory_and_keeps_its_secret():
    with running(*RUN) as daemon:
        assert daemon.wait_for(event="armed").keys() == {"t", "event", "game", "by"}
    layout = saved_layout("xdg/ludopi")
    with running(*RUN) as daemon:
        assert daemon.wait_for(event="resumed") == {"t": 0, "event": "resumed", "game": "alarme"}
    assert saved_layout("xdg/ludopi") == layout


def test_draws_use_the_systems_randomness_unless_seeded():
    for state, flags in {"a": [], "b": [], "c": ["--seed=1"], "d": ["--seed=1"]}.items():
        with running(*RUN, "--state", state, *flags) as daemon:
            daemon.wait_for(event="armed")
    assert saved_layout("a") != saved_layout("b")
    assert saved_layout("c") == saved_layout("d")


def test_a_second_daemon_on_the_same_state_is_told_who_holds_it(ludopi, play):
    with running(*RUN, "--state", "state") as first:
        first.wait_for(event="armed")
        for second in (ludopi(*RUN, "--state", "state"), play("game alarme", "--state", "state")):
            assert (second.status, second.out) == (1, "")
            assert f"in use by process {first.process.pid} " in second.err
            assert "ludopi run --backend sim" in second.err


@pytest.mark.parametrize("game", ["alarme", "cafard"])
def test_the_daemon_starts_without_numpy(game):
    with running(*RUN, "--game", game) as daemon:
        daemon.wait_for(game=game)
        loaded = Path(f"/proc/{daemon.process.pid}/maps").read_text()
    assert "python" in loaded
    assert "numpy" not in loaded


def test_a_log_that_nobody_reads_does_not_hold_up_the_way_out():
    reader, writer = os.pipe()
    os.set_blocking(writer, False)
    os.write(writer, bytes(2**20))  # The pipe is now full.
    os.set_blocking(writer, True)
    Path("state").mkdir()
    Path("state/alarme.json").mkdir()  # Unreadable, so it is set aside as the daemon starts.
    with subprocess.Popen(
        [LUDOPI, *RUN, "--state", "state"], stdout=writer, stderr=subprocess.PIPE
    ) as daemon:
        assert b"set aside" in daemon.stderr.readline()
        daemon.terminate()
        assert daemon.wait(PATIENCE) == 0
    assert len(saved_layout("state")) == 10
    os.close(reader)
    os.close(writer)


@pytest.mark.parametrize(
    ("flags", "told"),
    [
        (["--game", "alarm"], '--game: unknown game "alarm". Did you mean "alarme"?'),
        (["--backend", "simu"], '--backend: unknown backend "simu". Did you mean "sim"?'),
        (["--set", "input.debouce=1ms"], 'Did you mean "input.debounce"?'),
        (["--set", "alarme.siren"], "is not KEY=VALUE"),
    ],
)
def test_a_misspelt_flag_value_gets_the_nearest_word(ludopi, flags, told):
    result = ludopi("run", *flags)
    assert result.status == 2
    assert told in result.err


@pytest.mark.parametrize(
    ("redirection", "status", "told"),
    [(">/dev/full", 1, "the output can't be written (No space"), (">&- <&-", 0, "")],
)
def test_a_full_or_closed_stream_is_no_unexpected_error(redirection, status, told):
    command = [
        "sh",
        "-c",
        f'"$0" sim run "$1" {redirection}',
        LUDOPI,
        ROOT / "examples/robbery.scn",
    ]
    result = subprocess.run(command, capture_output=True, text=True)
    assert (result.returncode, result.stderr[: len(told) or None]) == (status, told)


def test_a_log_that_was_not_read_in_time_says_how_many_lines_are_missing(monkeypatch):
    reader, writer = os.pipe()
    with open(reader) as pipe, open(writer, "w") as stdout:  # noqa: PTH123
        monkeypatch.setattr(sys, "stdout", stdout)
        log = Log(as_json=True)
        for number in range(4000):
            log.print(partial(json.dumps, {"number": number, "padding": "x" * 100}))
        expected, gaps = 0, 0
        while expected < 4000:
            line = json.loads(pipe.readline())
            assert line.get("number", expected) == expected
            expected, gaps = expected + line.get("lost", 1), gaps + ("lost" in line)
        log.close()
    assert (expected, bool(gaps)) == (4000, True)
