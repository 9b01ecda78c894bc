"""Install as a stranger would, and play outside the checkout. This needs the package index."""

import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tests import helpers
from tests.helpers import ROOT, json_lines, lacking, running

pytestmark = pytest.mark.slow

EXAMPLES = ("moles", "crocodile")
PYTHON_3_13_HOME = Path.home() / ".cache/ludopi/python3.13/bin"  # See .ci/run.


def run(*command):
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def install(python, *requirements):
    """Our own pip does it, and compiles nothing: both are much quicker."""
    run(python, "-m", "venv", "--without-pip", "venv")
    run(sys.executable, "-m", "pip", "--python=venv", "install", "--no-compile", *requirements)


def python_3_13():
    """One on the PATH may be only a version manager's shim."""
    for folder in (PYTHON_3_13_HOME, *os.get_exec_path()):
        python = shutil.which("python3.13", path=folder)
        if python and subprocess.run([python, "-V"], capture_output=True).returncode == 0:
            return python
    return lacking("this needs Python 3.13, as on Raspberry Pi OS Trixie: see .ci/run")


@pytest.fixture(scope="session")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", folder, ROOT)
    return next(folder.glob("*.whl"))


def assert_it_plays():
    scenario = shutil.copy(ROOT / "tests/scenarios/alarme-race.scn", ".")
    records = json_lines(run("venv/bin/ludopi", "sim", "run", scenario, "--json", "--kit", "bank"))
    events = [record["event"] for record in records if "event" in record]
    assert events == ["armed", "alarm", "hid", "hid", "caught"]
    assert "PIN-PON" in run("venv/bin/ludopi", "sim", "run", scenario, "--lang", "fr")


def test_the_wheel_plays_with_both_example_games_beside_it(wheel, monkeypatch):
    examples = [shutil.copytree(ROOT / "examples" / name, Path.cwd() / name) for name in EXAMPLES]
    install(sys.executable, wheel, *examples, "pytest")
    for name in EXAMPLES:
        shutil.rmtree(f"{name}/ludopi_{name}")

    assert_it_plays()
    assert "They are fair" in run("venv/bin/ludopi", "board", "check", "kitchen")
    assert "taupe" in run("venv/bin/ludopi", "sim", "run", "moles/record.scn", "--lang=fr")
    assert "1 passed" in run("venv/bin/pytest", "moles")
    monkeypatch.setattr(helpers, "LUDOPI", "venv/bin/ludopi")
    assert "You have the egg!" in run("venv/bin/ludopi", "sim", "run", "crocodile/egg.scn")
    for name in EXAMPLES:
        with running("run", f"--game={name}", "--backend=sim") as daemon:
            daemon.wait_for(game=name, event="ready")
            assert daemon.stop(signal.SIGTERM) == 0


def test_the_wheel_plays_on_python_3_13(wheel):
    install(python_3_13(), wheel)
    assert run("venv/bin/python", "-V").startswith("Python 3.13.")
    assert_it_plays()
    assert "doctor" in run("venv/bin/ludopi", "--help")  # That imports every command.


def test_the_last_commit_plays():
    if not (shutil.which("git") and (ROOT / ".git").exists()):
        lacking("this needs git, and a clone")
    install(sys.executable, f"git+{ROOT.as_uri()}")
    assert_it_plays()
