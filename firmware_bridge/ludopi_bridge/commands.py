"""What the board is still to be told, and what it has not answered yet. There is no I/O here.

The link keeps its order. So a command is lost only once a later one has been answered, and a slow
board is never sent one twice.
"""

import struct
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ludopi.units import MS, NEVER, Micros
from ludopi_bridge import codec
from ludopi_bridge.pico import protocol
from ludopi_bridge.plan import Plan

BEAT_EVERY: Micros = 100 * MS
LEAST_PATIENCE: Micros = 10 * MS
MOST_UNANSWERED = 8  # Then no more beats are sent. Two SETs may come on top.


class Change(NamedTuple):
    output: int
    value: int
    since: Micros  # The output has been behind what is wanted of it from then on.


class Command(NamedTuple):
    number: int
    sent_at: Micros
    changes: Sequence[Change]  # A beat has none.
    for_lights: bool | None


class Commands:
    def __init__(self, now: Micros, plan: Plan) -> None:
        self._plan = plan
        self._number = 0
        self._waiting: dict[tuple[int, bool], Change] = {}
        self._unanswered: list[Command] = []
        self._patience = LEAST_PATIENCE
        self._beat_at = now

    @property
    def deadline(self) -> Micros:
        return self._beat_at if len(self._unanswered) < MOST_UNANSWERED else NEVER

    @property
    def unconfirmed(self) -> list[Change]:
        sent = (change for command in self._unanswered for change in command.changes)
        return [*sent, *self._waiting.values()]

    def want(self, change: Change) -> None:
        """It takes the place of an older value. But a release stays, since it ends a swing."""
        output, value, since = change
        is_release = not value and output in self._plan.servo_numbers
        if older := self._waiting.pop((output, False), None):
            since = older.since
        self._waiting[output, is_release] = Change(output, value, since)

    def beat_by(self, moment: Micros) -> None:
        self._beat_at = min(self._beat_at, moment)

    def answered(self, now: Micros, number: int) -> None:
        numbers = [command.number for command in self._unanswered]
        if number not in numbers:
            return
        count = numbers.index(number) + 1
        *lost, command = self._unanswered[:count]
        del self._unanswered[:count]
        if lost:
            newer, self._waiting = self._waiting.values(), {}
            for change in (*(change for each in lost for change in each.changes), *newer):
                self.want(change)
        self._patience = min(max(2 * (now - command.sent_at), LEAST_PATIENCE), BEAT_EVERY)
        if not self._unanswered:
            self._beat_at = command.sent_at + BEAT_EVERY

    def frames(self, now: Micros, position: int) -> Iterator[bytes]:
        """Those that are due. Lights have a SET of their own, so nothing waits for its answer."""
        for for_lights in (False, True) if self._waiting else ():
            if all(command.for_lights != for_lights for command in self._unanswered):
                keys = [key for key in self._waiting if self._is_light(key[0]) == for_lights]
                if changes := [self._waiting.pop(key) for key in keys]:
                    yield self._frame(now, position, changes, for_lights)
        if now >= self.deadline:
            if self._unanswered:
                self._patience = min(2 * self._patience, BEAT_EVERY)
            yield self._frame(now, position, (), None)

    def _is_light(self, output: int) -> bool:
        return output in self._plan.light_numbers

    def _frame(
        self, now: Micros, position: int, changes: Sequence[Change], for_lights: bool | None
    ) -> bytes:
        self._number = (self._number + 1) & protocol.NUMBER_MASK
        self._unanswered.append(Command(self._number, now, changes, for_lights))
        self._beat_at = now + self._patience
        tail = b"".join(struct.pack(protocol.CHANGE, each.output, each.value) for each in changes)
        kind = protocol.SET if changes else protocol.BEAT
        return codec.encode(kind, self._number, position, tail=tail)
