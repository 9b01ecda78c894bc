"""The programs that bench/peer.py compares, and what is said to each."""

import subprocess
import sys
import venv
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from platformdirs import user_cache_path

from bench.measures import HOT_SQUARES
from bench.process import LUDOPI, Process, started

MPF_VERSION = "0.81.0"
MPF_DRIVER = Path(__file__).with_name("peer_mpf.py")

# The siren is cut short so that it can ring often. Up to its first note, the rules are the usual.
SETTINGS = [
    "--set=input.debounce=0",
    *(f"--set=alarme.{s}" for s in ("count_after=4ms", "siren=8ms", "race=8ms", "grace=0s")),
]
OPENING = f"game alarme\nhot {' '.join(HOT_SQUARES)}\nexpect armed"


class Rival(NamedTuple):
    command: Sequence[str | Path]
    opening: str  # What it is told as it starts.
    ready: str
    switches: Sequence[str]
    rings: str  # In its answer to `close SWITCH`.
    rests: str  # In its last answer, once the switch is open again.
    env: Mapping[str, str] | None = None

    @contextmanager
    def ready_to_play(self) -> Iterator[Process]:
        with started(self.command, self.env) as process:
            if self.opening:
                process.send(self.opening)
            process.read_until(self.ready)
            yield process


NUMBERS = [str(number) for number in range(len(HOT_SQUARES))]
ECHO = Rival(
    [sys.executable, "-c", "import os\nwhile os.write(1, os.read(0, 4096)): pass"],
    opening="ready",
    ready="ready",
    switches=NUMBERS,
    rings="close",
    rests="open",
)
SCENARIO_RUNNER = Rival(
    [LUDOPI, "sim", "run", "-", "--realtime", "--json", *SETTINGS],
    opening=OPENING,
    ready='"armed"',
    switches=[f"bank.{square}" for square in HOT_SQUARES],
    rings='"bank.buzzer", "value": 880',
    rests='"bank.light.alarm", "value": 0',
)


def daemon(state: Path, backend: str, env: Mapping[str, str] | None = None) -> Rival:
    """As a family runs it, with its saves, its recording and its page's port."""
    flags = [f"--backend={backend}", "--kit=bank", f"--state={state}", "--port=0", "--lang=en"]
    return Rival([LUDOPI, "run", *flags], "", " s  ", (), "", "", env)


def pinball() -> Rival:
    """MPF, which the first call installs in the user's cache."""
    home = user_cache_path("ludopi", appauthor=False) / f"mpf-{MPF_VERSION}-py{sys.hexversion:x}"
    python, installed = home / "bin/python", home / "installed"
    if not installed.exists():
        venv.create(home, clear=True, symlinks=True, with_pip=True)
        subprocess.run([python, "-m", "pip", "install", "-q", f"mpf=={MPF_VERSION}"], check=True)
        installed.touch()
    return Rival([python, MPF_DRIVER, home / "machine"], "", "ready", NUMBERS, "out 1", "out 0")
