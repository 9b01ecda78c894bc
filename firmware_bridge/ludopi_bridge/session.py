"""The Pi's side of the protocol, with no I/O: bytes and the time go in, and bytes come out."""

from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from ludopi.events import FaultReason
from ludopi.units import MS, NEVER, Micros
from ludopi_bridge import codec
from ludopi_bridge.commands import Change, Commands
from ludopi_bridge.pico import protocol
from ludopi_bridge.plan import Plan
from ludopi_bridge.verdict import judge

HELLO_EVERY: Micros = 250 * MS
SETUP_EVERY: Micros = 75 * MS
SILENT_AFTER: Micros = 500 * MS
BOOTS_WITHIN: Micros = 3000 * MS  # Its port appears before it has compiled its firmware.
ASK_AGAIN_AFTER: Micros = 10 * MS  # A change of the switches, in case the next report is lost.
# The guard holds a swing's last angle for longer, so a swing that is late never passes for done.
LAGS_AFTER: Micros = 40 * MS


class Stage(Enum):
    GREETING = auto()
    SETTING_UP = auto()
    READY = auto()


class Broken(Exception):
    """The session is over."""

    def __init__(self, why: FaultReason) -> None:
        self.why = why


class Reading(NamedTuple):
    switch: int
    closed: bool
    board_time: int  # ms


class Session:
    def __init__(self, now: Micros, number: int, plan: Plan) -> None:
        self.stage = Stage.GREETING
        self._number = number
        self._plan = plan
        self._decoder = codec.Decoder()
        self._commands = Commands(now, plan)
        self._heard_at = self._ask_at = self._lag_told_at = now
        self._position = 0  # In what the board has sent.
        self._closed = 0  # A bit for each switch.

    @property
    def deadline(self) -> Micros:
        if self.stage is not Stage.READY:
            return self._ask_at
        lags_at = min(self._lag_deadlines().values(), default=NEVER)
        return min(self._commands.deadline, lags_at, self._heard_at + SILENT_AFTER)

    @property
    def is_settled(self) -> bool:
        return self.stage is Stage.READY and not self._commands.unconfirmed

    def set(self, now: Micros, output: int, value: int) -> None:
        self._commands.want(Change(output, value, now))

    def receive(self, now: Micros, data: bytes) -> Iterator[Reading]:
        for message in self._decoder.feed(data):
            if self.stage is Stage.GREETING:
                self._greet(now, message)
            elif message.kind == protocol.IDENT and message.fields[0] != self._number:
                raise Broken("reset")
            elif message.kind == protocol.REPORT:
                yield from self._take_report(now, message)
        if now - self._heard_at >= (BOOTS_WITHIN if self.stage is Stage.GREETING else SILENT_AFTER):
            raise Broken("silent")

    def due_frames(self, now: Micros) -> bytes:
        """They count as sent."""
        if self.stage is Stage.READY:
            return b"".join(self._commands.frames(now, self._position))
        if now < self._ask_at:
            return b""
        if self.stage is Stage.GREETING:
            self._ask_at = now + HELLO_EVERY
            return codec.encode(protocol.HELLO, self._number)
        self._ask_at = now + SETUP_EVERY
        return codec.encode(protocol.SETUP, 0, self._plan.settle, tail=self._plan.wiring)

    def lagging_servos(self, now: Micros) -> list[int]:
        """Those whose angle is late. Each is named again as long as that lasts."""
        lagging = [servo for servo, moment in self._lag_deadlines().items() if now >= moment]
        if lagging:
            self._lag_told_at = now
        return lagging

    def _lag_deadlines(self) -> dict[int, Micros]:
        return {
            output: max(since, self._lag_told_at) + LAGS_AFTER
            for output, value, since in reversed(self._commands.unconfirmed)  # The oldest counts.
            if value and output in self._plan.servo_numbers
        }

    def _greet(self, now: Micros, message: codec.Message) -> None:
        """Whatever else comes is left over from an earlier session."""
        if message.kind in (protocol.HELLO, protocol.IDENT) and message.fields[0] == self._number:
            if why := judge(message).fault:
                raise Broken(why)
            self.stage, self._heard_at, self._ask_at = Stage.SETTING_UP, now, now

    def _take_report(self, now: Micros, report: codec.Message) -> Iterator[Reading]:
        command, self._position, time = report.fields
        self._heard_at = now
        self._commands.answered(now, command)
        before, self._closed = self._closed, int.from_bytes(report.tail, "little")
        changed = before ^ self._closed if self.stage is Stage.READY else -1
        self.stage = Stage.READY
        if changed:
            self._commands.beat_by(now + ASK_AGAIN_AFTER)
            for switch in range(len(self._plan.switches)):
                if changed >> switch & 1:
                    yield Reading(switch, bool(self._closed >> switch & 1), time)
