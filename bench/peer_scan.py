"""Our own Python's share of a scan of the bank: the real scanner, with no pins and no waits."""

import sys
import time
from collections.abc import Collection
from contextlib import ExitStack
from functools import reduce
from operator import or_
from statistics import median
from unittest.mock import patch

from ludopi.backends.matrix import GroupLines, MatrixScanner
from ludopi.kit.kit import LOOP, Matrix
from ludopi.kit.load import load_kit
from ludopi.units import SECOND


class Lgpio:
    """It answers from a table. The little time that it takes counts against us."""

    SET_OPEN_DRAIN = SET_PULL_UP = 0

    def __init__(self) -> None:
        self.columns_by_rows: list[tuple[int, int]] = []
        self._rows = 0

    def group_write(self, handle: None, first: int, levels: int, mask: int) -> None:
        self._rows = levels

    def group_read(self, handle: None, first: int) -> tuple[int, int]:
        return self.columns_by_rows[self._rows]

    def gpiochip_open(self, *_: object) -> None:
        pass

    gpiochip_close = group_claim_input = group_claim_output = gpiochip_open


def scan_us(*scenes: Collection[str], scans: int) -> float:
    """The median, while these sets of switches are closed by turns, each for one scan."""
    matrix, lgpio, times = load_kit("bank").pi.matrix, Lgpio(), []
    assert matrix
    tables = [_levels(matrix, {LOOP, *closed}) for closed in scenes]
    with patch.dict(sys.modules, lgpio=lgpio), ExitStack() as cleanup:
        scanner = MatrixScanner(matrix, GroupLines(matrix, 0, cleanup), lambda duration: None)
        for number in range(scans):
            lgpio.columns_by_rows = tables[number % len(tables)]
            began = time.perf_counter_ns()
            edges = scanner.poll(number * SECOND)
            times.append((time.perf_counter_ns() - began) / 1e3)
    assert bool(edges) == (len(scenes) > 1)
    return median(times)


def _levels(matrix: Matrix, closed: Collection[str]) -> list[tuple[int, int]]:
    """What lgpio would read, for each way to drive the rows."""
    pulls = [sum(1 << x for x, cell in enumerate(row) if cell in closed) for row in matrix.cells]
    return [
        (0, ~reduce(or_, (low for y, low in enumerate(pulls) if not rows >> y & 1), 0))
        for rows in range(1 << len(pulls))
    ]
