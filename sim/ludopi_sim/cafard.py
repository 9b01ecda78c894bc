"""Panic Cafard's physics: cutlery that takes time to turn, and a bug that runs and can be hit."""

from collections.abc import Iterable, Set
from random import Random

from ludopi.core.events import Event, Fault, Recovered
from ludopi.core.game import GameSpec
from ludopi.core.hal import Output
from ludopi.games.cafard.board import GRID, LIES, Border, Kitchen, Utensil
from ludopi.games.cafard.events import Dealt, Resumed
from ludopi.games.cafard.parts import HUNT, MOTOR, SERVO, switch_under
from ludopi.games.cafard.spec import CafardSpec
from ludopi.parts.servo import LEFT, RIGHT, START
from ludopi.units import MS, NEVER, Micros
from ludopi_sim.hal import SimHal
from ludopi_sim.world import Damage, World

DEGREES_PER_MICRO = 60 / (100 * MS)
# A hand can put the bug in the way of a utensil that is turning, and nothing stops in no time.
REACTION_DEGREES = 10
STRAIGHT_WITHIN = 10  # Degrees. Further than this from any position, it bars both ways.


class TurningUtensil:
    def __init__(self, utensil: Utensil) -> None:
        self.name = utensil.name
        self.bars: frozenset[Border] = utensil.bars[utensil.starts]
        self._utensil = utensil
        self._angle: float | None = START
        self._sent_to: float | None = None
        self._degrees_over: dict[str, float] = {}  # How far it has turned over the bug, by square.

    def find_lying(self, way: str) -> None:
        """An earlier run left it so. Its first pulse will tell at which angle."""
        self._angle, self.bars = None, self._utensil.bars[way]

    def send_to(self, angle: float | None) -> None:
        self._sent_to = angle
        if self._angle is None:
            self._angle = angle

    def turn_for(self, duration: Micros, occupied: Set[str]) -> str | None:
        """Move at full speed towards where it was sent. Return the square that it hit, if any."""
        if self._sent_to is None or self._angle is None or not duration:
            return None
        reach, before = duration * DEGREES_PER_MICRO, self._angle
        self._angle = after = min(max(self._sent_to, before - reach), before + reach)
        self.bars = self._bars_at(after)
        swept = self._utensil.sweep_between((before, after))
        self._degrees_over = {
            square: self._degrees_over.get(square, 0) + abs(after - before) * (square in swept)
            for square in sorted(occupied)
        }
        hits = (square for square, far in self._degrees_over.items() if far > REACTION_DEGREES)
        return next(hits, None)

    def _bars_at(self, angle: float) -> frozenset[Border]:
        for position in (LEFT, START, RIGHT):
            if abs(angle - position) <= STRAIGHT_WITHIN:
                return self._utensil.bars[self._utensil.lies_at(position)]
        return frozenset().union(*(self._utensil.bars[way] for way in LIES))


SHORTEST_STAY, LONGEST_STAY = 400 * MS, 800 * MS  # Over one reed.
BETWEEN_REEDS: Micros = 40 * MS
TURNING_BACK = 0.2  # How likely, against any other open way.
REEDS = {switch_under(square): square for square in GRID.squares}


def squares_over(switches: Iterable[str]) -> set[str]:
    return {REEDS[switch] for switch in switches if switch in REEDS}


class WanderingBug:
    def __init__(self, kitchen: Kitchen, hal: SimHal, random: Random) -> None:
        self.deadline: Micros = NEVER
        self._kitchen = kitchen
        self._hal = hal
        self._random = random
        self._running = self._between_reeds = False
        self._came_from: str | None = None
        self._ran_to: str | None = None  # Since a hand last touched it.

    def set_running(self, now: Micros, running: bool) -> None:
        was_running, self._running = self._running, running
        if running != was_running and not self._between_reeds:
            self._stay(now)

    def on_touch(self, now: Micros, switch: str, *, closed: bool) -> None:
        """A scenario can't know where it has run. A hand that puts it down has caught it first."""
        if not (square := REEDS.get(switch)):
            return
        if closed and self._ran_to and self._ran_to != square:
            self._set_reed(self._ran_to, closed=False)
        if closed or square == self._ran_to:
            self._ran_to, self._between_reeds = None, False
            self._stay(now)

    def go_on(self, now: Micros, occupied: Set[str], utensils: Iterable[TurningUtensil]) -> None:
        if self._between_reeds and self._ran_to:
            self._between_reeds = False
            self._set_reed(self._ran_to, closed=True)
        elif square := self._ran_to or (next(iter(occupied)) if len(occupied) == 1 else None):
            barred = frozenset().union(*(utensil.bars for utensil in utensils))
            exits = self._kitchen.exits[square]
            if ways := [way for way, border in exits.items() if border not in barred]:
                self._leave(now, square, ways)
                return
        self._stay(now)

    def _leave(self, now: Micros, square: str, ways: list[str]) -> None:
        weights = [TURNING_BACK if way == self._came_from else 1 for way in ways]
        self._came_from, (self._ran_to,) = square, self._random.choices(ways, weights)
        self._between_reeds, self.deadline = True, now + BETWEEN_REEDS
        self._set_reed(square, closed=False)

    def _stay(self, now: Micros) -> None:
        self.deadline = NEVER
        if self._running:
            self.deadline = now + self._random.randint(SHORTEST_STAY, LONGEST_STAY)

    def _set_reed(self, square: str, *, closed: bool) -> None:
        self._hal.set_switch(switch_under(square), closed=closed)


class KitchenWorld(World):
    def __init__(self, spec: GameSpec, hal: SimHal, random: Random, supply: int | None) -> None:
        super().__init__(spec, hal, random, supply)
        assert isinstance(spec, CafardSpec)
        kitchen = spec.kitchen
        self._utensils = {SERVO[name]: TurningUtensil(u) for name, u in kitchen.utensils.items()}
        self._turning: dict[str, TurningUtensil] = {}
        self._bug = WanderingBug(kitchen, hal, random)
        self._variant: str | None = None
        # A scenario can't say which closed reed has no bug over it, so the table's word is taken.
        self._stuck: set[str] = set()

    def on_output(self, output: Output) -> None:
        super().on_output(output)
        name, value = output
        if name == MOTOR:
            self._bug.set_running(self.now, bool(value) and self._variant == HUNT)
            self.deadline = self._bug.deadline
        elif utensil := self._utensils.get(name):
            utensil.send_to(value)
            self._turning[name] = utensil
            if value is None:
                del self._turning[name]

    def on_event(self, event: Event) -> None:
        match event:
            case Fault(part, "stuck" | "chatter"):
                self._stuck.add(part)
            case Recovered(part):
                self._stuck.discard(part)
            case Dealt(variant=variant):
                self._variant = variant
            case Resumed(variant=variant, vertical=vertical, stuck=stuck):
                if self._variant is None:  # An earlier run left the table so, under --state.
                    for utensil in self._utensils.values():
                        utensil.find_lying(LIES[utensil.name in vertical])
                self._variant, self._stuck = variant, set(map(switch_under, stuck))

    def on_touch(self, now: Micros, switch: str, *, closed: bool) -> None:
        super().on_touch(now, switch, closed=closed)
        self._bug.on_touch(now, switch, closed=closed)
        self.deadline = self._bug.deadline

    def run_to(self, now: Micros) -> None:
        duration = max(now - self.now, 0)
        super().run_to(now)
        for utensil in self._turning.values():
            if (square := utensil.turn_for(duration, self._occupied)) and self.supply:
                raise Damage(now, f"utensil {utensil.name} hit the bug on {square}.")
        if now >= self._bug.deadline:
            self._bug.go_on(now, self._occupied, self._utensils.values())
            self.deadline = self._bug.deadline

    @property
    def _occupied(self) -> set[str]:
        return squares_over(self.hal.closed - self._stuck)
