"""What the reeds and the buttons mean over time: where the bug is, and what counts as a press."""

from collections.abc import Callable, Iterator, Sequence, Set
from typing import NamedTuple

from ludopi.core.events import Fault, Recovered
from ludopi.games.cafard.board import GRID
from ludopi.games.cafard.parts import CHEF, ROLL, switch_under
from ludopi.units import MS, NEVER, SECOND, Micros

CHATTER: Micros = 30 * MS  # A reed that the motor shakes open, or shut, is so for less.
LANDING: Micros = 100 * MS
LIFTED: Micros = 500 * MS
STUCK: Micros = 5 * SECOND
# A stuck reed is alone while the bug is in the air. Only a longer time alone clears its name.
CLEARED: Micros = 2 * SECOND


class Landing(NamedTuple):
    square: str


class BugTracker:
    def __init__(self, likeliest: Callable[[Sequence[str]], str]) -> None:
        """Of squares that are closed together, newest first, `likeliest` picks the bug's."""
        self.landed: str | None = None  # Its last landing, until it has been lifted for good.
        self.stuck: set[str] = set()
        self.muted: set[str] = set()  # For chatter.
        self.deadline: Micros = NEVER
        self._likeliest = likeliest
        self._held: list[str] = []  # Closed for longer than chatter lasts; the newest first.
        self._changed_at: Micros = 0
        self._flickering: dict[str, Micros] = {}  # Squares whose reed disagrees, and since when.
        self._trail: set[str] = set()  # Held since the last landing.
        self._suspect_since: dict[str, Micros] = {}

    @property
    def risky(self) -> Set[str]:
        """The squares that the bug may be on, or just above."""
        return self._trail | self._flickering.keys()

    @property
    def blind(self) -> Set[str]:
        """The squares that can't see the bug."""
        return self.stuck | self.muted

    @property
    def bug(self) -> str | None:
        """Where it seems to be, whether or not it has landed."""
        return next(iter(self._held), None)

    def holds(self, square: str) -> bool:
        return self.landed == square and square in self._held

    def find(self, now: Micros, closed: Set[str]) -> None:
        """At power-on. A bug that is found alone has landed already."""
        self.stuck &= closed
        self._held = sorted(closed - self.stuck)
        self._trail = set(self._held or GRID.squares)
        self._changed_at = now - LANDING if self._held else now
        self._suspect_all(now)
        self.deadline = now

    def look_again(self, now: Micros) -> None:
        """After a time unseen, the bug may be anywhere until it has landed, or been lifted."""
        self._trail, self._changed_at, self.deadline = set(GRID.squares), now, now
        self._flickering = dict.fromkeys(self._flickering, now)
        self._suspect_all(now)

    def on_input(self, now: Micros, square: str, *, closed: bool) -> None:
        if closed == (square in self._held or square in self.stuck):
            self._flickering.pop(square, None)
        else:
            self._flickering[square] = now
        self.deadline = now

    def tick(self, now: Micros) -> Iterator[Landing | Fault | Recovered]:
        if now < self.deadline:
            return
        for square, since in list(self._flickering.items()):
            if now >= since + CHATTER:
                yield from self._believe(square, since)
        if now >= self._blame_at:
            yield from self._blame(now)
        if now >= self._settles_at:
            yield from self._settle()
        flicker_ends = min(self._flickering.values(), default=NEVER) + CHATTER
        self.deadline = min(flicker_ends, self._blame_at, self._settles_at)

    @property
    def _settles_at(self) -> Micros:
        """When the bug will have landed, or been lifted, if nothing else stirs."""
        if self._flickering or len(self._held) > 1:
            return NEVER
        if not self._held:
            return self._changed_at + LIFTED if self._trail else NEVER
        is_news = self._held != [self.landed] or len(self._trail) > 1
        return self._changed_at + LANDING if is_news else NEVER

    @property
    def _blame_at(self) -> Micros:
        return min(self._suspect_since.values()) + STUCK if len(self._held) > 1 else NEVER

    def _believe(self, square: str, since: Micros) -> Iterator[Recovered]:
        del self._flickering[square]
        if square in self.stuck:
            self.stuck.remove(square)
            yield Recovered(switch_under(square))
            return
        if len(self._held) == 1 and since - self._changed_at >= CLEARED:
            self._suspect_since.clear()
        self._changed_at = since
        if square in self._held:
            self._forget(square)
            return
        self._held.insert(0, square)
        self._trail.add(square)
        if len(self._held) > 1:
            self._suspect_since = dict.fromkeys(self._held, since) | self._suspect_since

    def _blame(self, now: Micros) -> Iterator[Fault]:
        guilty = [square for square in self._held if now >= self._suspect_since[square] + STUCK]
        if guilty == self._held:
            guilty.remove(self._likeliest(self._held))
        for square in guilty:
            self._forget(square)
            self.stuck.add(square)
            yield Fault(switch_under(square), "stuck")
        self._suspect_all(now)

    def _settle(self) -> Iterator[Landing]:
        self._trail = set(self._held)
        before, self.landed = self.landed, next(iter(self._held), None)
        if self.landed and self.landed != before:
            yield Landing(self.landed)

    def _suspect_all(self, now: Micros) -> None:
        self._suspect_since = dict.fromkeys(self._held, now) if len(self._held) > 1 else {}

    def _forget(self, square: str) -> None:
        self._held.remove(square)
        self._suspect_since.pop(square, None)


PAIR = frozenset({ROLL, CHEF})
HOLD: Micros = 2 * SECOND
# In a race the two presses may overlap. A longer overlap is a hold that was given up.
LONGEST_OVERLAP: Micros = 700 * MS


class Buttons:
    def __init__(self) -> None:
        self.deadline: Micros = NEVER
        self._down: set[str] = set()
        self._fresh: set[str] = set()  # Those that will count as a press.

    @property
    def are_up(self) -> bool:
        return not self._down

    def find(self, now: Micros, down: Set[str]) -> None:
        self._down = set(PAIR & down)
        self.deadline = now + HOLD if self._down == PAIR else NEVER

    def is_pressed(self, now: Micros, button: str, *, down: bool) -> bool:
        """Take a change of this button, and say whether it makes a press."""
        if button not in PAIR:
            return down
        if down:
            self._down.add(button)
            self._fresh.add(button)
            self.deadline = now + HOLD if self._down == PAIR else NEVER
            return False
        if now - (self.deadline - HOLD) >= LONGEST_OVERLAP:
            self._fresh.clear()
        self.deadline = NEVER
        self._down.discard(button)
        pressed = button in self._fresh
        self._fresh.discard(button)
        return pressed

    def were_held(self, now: Micros) -> bool:
        if now < self.deadline:
            return False
        self.deadline = NEVER
        self._fresh.clear()
        return True
