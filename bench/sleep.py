"""A table that nobody plays on. This takes the whole quarter of an hour that it stays awake."""

import subprocess
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from bench import measures
from bench.fake_chip import FakeChip
from bench.process import LUDOPI
from bench.speed import print_row, row
from ludopi.core.table import AWAKE_FOR
from ludopi.kit.load import load_kit
from ludopi.units import SECOND

LEFT_AT_BEDTIME = {
    "the bank in a chase": "game alarme\nclose bank.safe bank.d3\nwait 1s\nopen bank.safe",
    "the bug on a wrong square": (
        "game cafard\nclose kitchen.c3\npress kitchen.button.roll\nmove kitchen.c3 kitchen.a6"
    ),
}


def long_wait_ms(scenario: str) -> float:
    began, text = time.perf_counter(), f"{scenario}\nwait 1000h".encode()
    subprocess.run([LUDOPI, "sim", "run", "-"], input=text, check=True, capture_output=True)
    return (time.perf_counter() - began) * 1e3


def report(share: int) -> None:
    print("\n| figure | measured | target | |\n| --- | --- | --- | --- |")
    for left, scenario in LEFT_AT_BEDTIME.items():
        took = median(long_wait_ms(scenario) for _ in range(9))
        row(f"`wait 1000h`, with {left}", took, "ms", 1000)
    if share > 1:
        return
    with TemporaryDirectory() as folder:
        chip = FakeChip(Path(folder), load_kit("bank").pi)
        chip.close("bank.safe")
        with measures.daemon("--kit=bank", env=chip.environment) as (process, state):
            time.sleep(AWAKE_FOR / SECOND + 1)
            row("CPU asleep, `bank` (matrix)", process.cpu_percent(20), "%", 1)
            chip.listen()
            closed_at = time.monotonic_ns()
            chip.close(f"bank.{measures.hot_squares(state)[0]}")
            time.sleep(1)
            took = (chip.first_sound() - closed_at) / 1e6
            print_row("contact to siren, asleep", f"{took:.0f} ms (of 1)", "", "")
