"""From the board's readings to the HAL's signals."""

from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

from ludopi.backends.cable import Cable
from ludopi.hal import BRIDGE_MATRIX, Edge, Signal
from ludopi.kit.kit import EMPTY, LOOP, Wiring
from ludopi.units import MS, NEVER, Micros
from ludopi_bridge.pico.protocol import WORD_MASK
from ludopi_bridge.session import Reading

LONGEST_REPLAY: Micros = 50 * MS  # Of one contact: enough for any debounce that a game can bear.


class Pending(NamedTuple):
    due: Micros
    reading: Reading


class Inputs:
    def __init__(self, wiring: Wiring, names: Sequence[str]) -> None:
        self._names = names
        self._singles = frozenset(wiring.switches)
        self._on_board = [False] * len(names)
        self._queue: deque[Pending] = deque()
        self._closed: set[str] = set()
        self._told: set[str] = set()
        self._has_loop = LOOP in names
        self._cable = Cable(BRIDGE_MATRIX)

    @property
    def deadline(self) -> Micros:
        return min(self._cable.deadline, self._queue[0].due if self._queue else NEVER)

    def take(self, now: Micros, reading: Reading) -> None:
        """Edges of one switch that arrive together keep their spacing, or a press would be lost."""
        if reading.closed == self._on_board[reading.switch]:
            return
        self._on_board[reading.switch] = reading.closed
        due = now
        for before in self._queue:
            if before.reading.switch == reading.switch:
                apart = ((reading.board_time - before.reading.board_time) & WORD_MASK) * MS
                due = before.due + min(apart, LONGEST_REPLAY)
        self._queue.append(Pending(min(due, now + 4 * LONGEST_REPLAY), reading))

    def signals(self, now: Micros) -> list[Signal]:
        while self._queue and self._queue[0].due <= now:
            _, (switch, closed, _) = self._queue.popleft()
            (self._closed.add if closed else self._closed.discard)(self._names[switch])
        signals = self._cable.watch(now, plugged=LOOP in self._closed or not self._has_loop)
        changed = (self._closed ^ self._told) - {LOOP, EMPTY}
        if not self._cable.is_sound:
            changed &= self._singles
        self._told ^= changed
        return signals + [Edge(name, name in self._closed) for name in sorted(changed)]
