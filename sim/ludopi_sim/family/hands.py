"""The players' hands on the simulated table, and the chef's, which hammers away meanwhile."""

from collections.abc import Callable, Sequence, Set
from random import Random
from typing import Protocol

from ludopi.games.cafard.kitchen import GRID
from ludopi.games.cafard.parts import BUTTON, CHEF, switch_under
from ludopi.units import MS, Micros
from ludopi_sim import steps
from ludopi_sim.lines import Line

CHEF_HOLDS: Micros = 90 * MS


class Playable(Protocol):
    """A simulation, or whatever else carries out steps."""

    @property
    def closed(self) -> Set[str]: ...

    def do(self, line: Line, step: steps.Step) -> None: ...


class Hands:
    def __init__(
        self, simulation: Playable, random: Random, chef_races: Callable[[], bool]
    ) -> None:
        self.elapsed: Micros = 0
        self._simulation = simulation
        self._random = random
        self._chef_races = chef_races
        self._chef_acts_at: Micros = 0
        self._chef_is_pressing = False

    @property
    def bug(self) -> str | None:
        """The square that it is on."""
        closed = self._simulation.closed
        return next((square for square in GRID.squares if switch_under(square) in closed), None)

    def wait(self, shortest_ms: int, longest_ms: int) -> None:
        end = self.elapsed + self._random.randint(shortest_ms * MS, longest_ms * MS)
        while self._chef_acts_at <= end:
            self._wait_until(self._chef_acts_at)
            if not self._chef_acts():
                self._chef_acts_at = end + 1
        self._wait_until(end)

    def press(self, button: str) -> None:
        self._set(BUTTON[button], closed=True)
        self.wait(40, 250)
        self._set(BUTTON[button], closed=False)
        self.wait(40, 120)

    def lift(self) -> None:
        if square := self.bug:
            self._set(switch_under(square), closed=False)

    def put(self, square: str) -> None:
        self.lift()
        self.wait(60, 400)
        self._set(switch_under(square), closed=True)
        self.wait(150, 400)

    def slide(self, way: Sequence[str]) -> None:
        """It closes two reeds at once on the way, and may close one twice."""
        for square in way:
            behind = self.bug
            self._set(switch_under(square), closed=True)
            self.wait(10, 90)
            if behind:
                self._set(switch_under(behind), closed=False)
            self.wait(10, 160)
            if self._random.random() < 0.5:
                self._set(switch_under(square), closed=False)
                self.wait(5, 60)
                self._set(switch_under(square), closed=True)
        self.wait(150, 400)

    def rattle(self) -> None:
        """What the motor does to reeds: the bug's opens for a moment, and others close."""
        for _ in range(self._random.randint(1, 6)):
            square = self._random.choice([self.bug, None]) or self._random.choice(GRID.squares)
            lasts = self._random.randint(5 * MS, 22 * MS)
            self._do(steps.Glitch(switch_under(square), lasts))
            self.elapsed += lasts
            self.wait(35, 80)

    def pull_plug(self) -> None:
        self._do(steps.Reboot())

    def _chef_acts(self) -> bool:
        if self._chef_is_pressing:
            self._set(BUTTON[CHEF], closed=False)
            self._chef_acts_at = self.elapsed + self._random.randint(700 * MS, 2200 * MS)
        elif self._chef_races():
            self._set(BUTTON[CHEF], closed=True)
            self._chef_acts_at = self.elapsed + CHEF_HOLDS
        else:
            return False
        self._chef_is_pressing = not self._chef_is_pressing
        return True

    def _wait_until(self, moment: Micros) -> None:
        if moment > self.elapsed:
            self._do(steps.Wait(moment - self.elapsed))
            self.elapsed = moment

    def _set(self, switch: str, *, closed: bool) -> None:
        self._do(steps.SetContacts((switch,), closed))

    def _do(self, step: steps.Step) -> None:
        self._simulation.do(Line("the family", ""), step)
