"""A procedure's hold on the table, with no I/O: debounced switches in, guarded outputs out."""

from collections.abc import Iterable, Sequence

from ludopi.events import Fault
from ludopi.games.cue import Cue
from ludopi.games.game import Swing
from ludopi.hal import BRIDGE_MATRIX, MATRIX, Edge, Lag, Output, Signal
from ludopi.kit.kit import Kit
from ludopi.maker.prompts import Dialogue, Prompt
from ludopi.table.debounce import Debouncer
from ludopi.table.effects import Effects
from ludopi.table.guard import Guard
from ludopi.units import NEVER, Micros


class Panel:
    def __init__(self, kit: Kit, debounce: Micros) -> None:
        self.kit = kit  # The HAL is opened with this one.
        self.now: Micros = 0
        self.closed: frozenset[str] = frozenset()
        self.edges: list[Edge] = []  # Those of this step.
        self.lost: Fault | None = None  # The Pico, or the PCA9685s.
        self.standing: Sequence[Cue] = ()
        self.swing: Swing | None = None  # It becomes None on arrival.
        self._wake_at: Micros = NEVER
        self._debouncer = Debouncer(debounce)
        self._effects = Effects()
        self._guard = Guard(kit.outputs, kit.servos)

    @property
    def deadline(self) -> Micros:
        stages = (self._debouncer, self._effects, self._guard)
        return min(self._wake_at, *(stage.deadline for stage in stages))

    def feel(self, now: Micros, signals: Iterable[Signal]) -> None:
        self.now, self._wake_at = now, NEVER
        for signal in signals:
            if isinstance(signal, Edge):
                self._debouncer.feed(now, signal)
            elif isinstance(signal, Lag):
                self._guard.servos.wait_for(now, signal.part)
            elif isinstance(signal, Fault) and signal.part not in (MATRIX, BRIDGE_MATRIX):
                self.lost = signal
        self.edges = list(self._debouncer.settled(now))
        if self.edges:
            self.closed ^= {edge.switch for edge in self.edges}
        if self._guard.servos.has_just_finished(now, self.swing):
            self.swing = None

    def outputs(self) -> list[Output]:
        self._effects.hold(self.now, self.standing)
        return self._guard.changes(self.now, self._effects.values(self.now), self.swing)

    def play(self, cue: Cue) -> None:
        self._effects.play(self.now, [cue])

    def is_before(self, moment: Micros) -> bool:
        """If so, the next step comes no later than that moment."""
        if self.now < moment:
            self._wake_at = min(self._wake_at, moment)
        return self.now < moment

    def pause(self, duration: Micros, prompt: Prompt) -> Dialogue[None]:
        end = self.now + duration
        while self.is_before(end):
            yield prompt

    def turn(self, servo: str, angle: float, prompt: Prompt) -> Dialogue[None]:
        self.swing = Swing(servo, None, angle)
        while self.swing:
            yield prompt
