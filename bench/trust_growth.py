"""Whether time and memory grow faster than the work."""

import time
import tracemalloc
from collections.abc import Callable
from contextlib import AbstractContextManager, closing, redirect_stderr, redirect_stdout
from os import devnull
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

from bench.trust_home import Home, setup_of
from ludopi.cli.main import main
from ludopi.store.directory import DirectoryStore

ROBBERY = ("shake", "close bank.c1", "wait 6s", "open bank.c1", "wait 1s")
USUAL = 100  # Robberies.


class Cost(NamedTuple):
    size: int  # Bytes.
    seconds: float  # Of CPU.
    peak: int  # Bytes.


def scenario(folder: Path, robberies: int) -> Cost:
    """Its events pile up unmatched, while `expect no` looks through them again and again."""
    lines = ["game alarme", "hot c1", *[*ROBBERY, "expect no chase"] * robberies]
    lines += ["expect alarm square=c1"] * robberies
    (path := folder / "long.scn").write_text("\n".join(lines))
    with _limit_fitted("ludopi_sim.cli.LARGEST_SCENARIO", path):
        return _cost(lambda: _ludopi("sim", "run", str(path), "--json"), path)


def stored_data(folder: Path, robberies: int) -> Cost:
    return _cost(lambda: _rob(folder, robberies), folder)


def recording(folder: Path, robberies: int) -> Cost:
    _rob(folder, robberies)
    path = folder / "alarme.recording"
    with _limit_fitted("ludopi_sim.replay.LARGEST_RECORDING", path):
        return _cost(lambda: _ludopi("replay", str(path), "--json"), path)


def _limit_fitted(limit: str, path: Path) -> AbstractContextManager[object]:
    """A read reserves all of its limit and touches little, which would hide every other peak."""
    return patch(limit, path.stat().st_size)


def _rob(state: Path, robberies: int) -> None:
    for path in state.iterdir():
        path.unlink()
    with closing(Home(setup_of("alarme"), DirectoryStore(state, print))) as home:
        for _ in range(robberies):
            home.play("hot c1", *ROBBERY, "expect caught")


def _ludopi(*arguments: str) -> None:
    with Path(devnull).open("w") as nowhere, redirect_stdout(nowhere), redirect_stderr(nowhere):
        if main(arguments):
            raise RuntimeError(f"ludopi {' '.join(arguments)} failed")


def _cost(work: Callable[[], None], path: Path) -> Cost:
    """Tracing memory takes time, so the work is done once for each."""
    began = time.process_time()
    work()
    seconds = time.process_time() - began
    tracemalloc.start()
    work()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return Cost(sum(file.stat().st_size for file in [*path.glob("*")] or [path]), seconds, peak)
