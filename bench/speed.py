"""Speed and memory, against their targets."""

from collections.abc import Sequence
from pathlib import Path
from statistics import mean, median
from tempfile import TemporaryDirectory

from bench import measures
from bench.fake_chip import FakeChip
from ludopi.kit.load import load_kit
from ludopi.units import SECOND

EXAMPLE_KITCHEN = Path(__file__).parent.parent / "tests/boards/example-kitchen.toml"
FOUR_BURGLARS = ("bank.a1", "bank.b2", "bank.f6", "bank.g7")


def verdict(met: bool) -> str:
    return "met" if met else "**missed**"


def print_row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def row(figure: str, value: float, unit: str, target: float, detail: str = "") -> None:
    measured = f"{value:.{0 if value >= 100 else 2 if value < 10 else 1}f} {unit}"
    print_row(figure, measured + detail, f"{target} {unit}", verdict(value <= target))


def siren_row(where: str, times: Sequence[float]) -> None:
    detail = f" (median {median(times):.1f}, worst {max(times):.1f}, of {len(times)})"
    row(f"contact to siren at p99, {where}", measures.percentile(times, 99), "ms", 10, detail)


def report(share: int) -> None:
    rings, idle_seconds, starts, draws = 1000 // share, 20 / share, 30 // share, 10_000 // share

    print("\n| figure | measured | target | |\n| --- | --- | --- | --- |")
    with TemporaryDirectory() as first, TemporaryDirectory() as second:
        bank = FakeChip(Path(first), load_kit("bank").pi)
        starter = FakeChip(Path(second), load_kit("starter").pi)
        bank.close("bank.safe")
        starter.close("bank.safe")

        siren_row("simulator", measures.siren_ms_on_simulator(rings))
        siren_row("`bank` (matrix)", measures.siren_ms_on_pins("bank", 16, bank, rings))
        siren_row("`starter`", measures.siren_ms_on_pins("starter", 2, starter, rings // 2))
        for where, flags, env, cpu_target in (
            ("simulator, bank", ["--backend=sim"], None, 1),
            ("simulator, kitchen", ["--backend=sim", "--game=cafard"], None, 1),
            ("`bank` (matrix)", ["--kit=bank"], bank.environment, 3),
            ("`starter`", ["--kit=starter"], starter.environment, 3),
        ):
            cpu, megabytes = measures.idle(flags, env, idle_seconds)
            times = measures.start_ms(flags, env, starts)
            row(f"idle CPU, {where}", cpu, "%", cpu_target)
            row(f"peak resident memory, {where}", megabytes, "MB", 30)
            row(f"start to ready, {where}", median(times), "ms", 250, f" (worst {max(times):.0f})")
        for switch in FOUR_BURGLARS:
            bank.close(switch)
        cpu, _ = measures.idle(["--kit=bank"], bank.environment, idle_seconds)
        row("idle CPU, `bank` with burglars on four rows", cpu, "%", 3)
    bare = measures.bare_loop_cpu(load_kit("bank").pi.scan_period / SECOND, idle_seconds)
    print(f"| for scale: a Python loop that only wakes at the scan rate | {bare:.2f} % | | |")
    row("a draw of 16 hot squares, mean", mean(measures.draw_ms(16, draws)), "ms", 5)
    times = measures.board_check_ms(EXAMPLE_KITCHEN, starts)
    row("`board check` of a kitchen", median(times), "ms", 1000, f" (worst {max(times):.0f})")
