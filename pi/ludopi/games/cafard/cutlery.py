"""Rule C7: where each utensil should lie, and which one may move there without touching the bug."""

from collections.abc import Iterator, Mapping, Set
from dataclasses import dataclass

from ludopi.core.game import Answer
from ludopi.games.cafard import cues
from ludopi.games.cafard.board import VERTICAL, Kitchen, Utensil
from ludopi.games.cafard.events import Lift, Lower
from ludopi.games.cafard.parts import SERVO
from ludopi.parts.servo import LEFT, RIGHT, START, Servo, Swing

QUARTER = 90


@dataclass
class Hinge:
    utensil: Utensil
    positions: tuple[int, ...]
    aim: int = START
    rests_at: int | None = START  # None from the moment that it stirs, until it arrives.
    # Until then, it is somewhere among these. After a power cut on the way, that is anywhere.
    span: frozenset[int] = frozenset({LEFT, RIGHT})

    @property
    def sweep(self) -> frozenset[str]:
        return self.utensil.sweep_between(self._arc)

    def set_off(self) -> Swing:
        swing = Swing(SERVO[self.utensil.name], self.rests_at, self.aim)
        self.span, self.rests_at = self._arc, None
        return swing

    @property
    def _arc(self) -> frozenset[int]:
        return frozenset({self.aim, *(self.span if self.rests_at is None else {self.rests_at})})


class Cutlery:
    def __init__(self, kitchen: Kitchen, servos: Mapping[str, Servo]) -> None:
        self.swing: Swing | None = None
        self._moving: Hinge | None = None
        self.hinges = {
            name: Hinge(utensil, servos[SERVO[name]].positions)
            for name, utensil in kitchen.utensils.items()
        }

    @property
    def lies(self) -> dict[str, str]:
        """As ordered, whether or not they have got there."""
        return {name: hinge.utensil.lies_at(hinge.aim) for name, hinge in self.hinges.items()}

    @property
    def vertical(self) -> tuple[str, ...]:
        return tuple(name for name, way in self.lies.items() if way == VERTICAL)

    @property
    def unfinished(self) -> dict[str, Hinge]:
        return {name: hinge for name, hinge in self.hinges.items() if hinge.rests_at != hinge.aim}

    def best_turn(self, name: str, bug: str | None, risky: Set[str]) -> tuple[int, frozenset[str]]:
        """The aim and sweep of a quarter turn: one that spares the bug, and right if both do."""
        hinge = self.hinges[name]
        turns = [
            (aim, hinge.utensil.sweep_between({hinge.aim, aim}))
            for aim in (hinge.aim + QUARTER, hinge.aim - QUARTER)
            if aim in hinge.positions
        ]
        return min(turns, key=lambda turn: (bug in turn[1], not risky.isdisjoint(turn[1])))

    def order(self, name: str, aim: int) -> None:
        hinge = self.hinges[name]
        if hinge is self._moving and aim != hinge.aim:
            self.halt()
        hinge.aim = aim

    def tidy(self) -> None:
        for name in self.hinges:
            self.order(name, START)

    def steer(self, risky: Set[str], urgent: str | None) -> None:
        """Stop for the bug, and start whatever has a clear way: the urgent utensil first."""
        if self._moving and not risky.isdisjoint(self._moving.sweep):
            self.halt()
        if not self._moving and (hinge := next(self._free_to_move(risky, urgent), None)):
            self._moving, self.swing = hinge, hinge.set_off()

    def halt(self) -> None:
        self._moving = self.swing = None

    def arrive(self) -> None:
        if self._moving:
            self._moving.rests_at = self._moving.aim
        self.halt()

    def _free_to_move(self, risky: Set[str], urgent: str | None) -> Iterator[Hinge]:
        for _, hinge in sorted(self.unfinished.items(), key=lambda each: each[0] != urgent):
            if risky.isdisjoint(hinge.sweep):
                yield hinge


class Lifts:
    """Sweeps never overlap, so the bug is in the way of one utensil at most."""

    def __init__(self) -> None:
        self.asked_for: str | None = None  # Until that utensil is done.
        self.in_the_way_of: str | None = None
        self.is_off_table = True  # From power-on, or a lift that was asked for, until it is down.

    def update(self, sweeps: Mapping[str, Set[str]], bug: str | None, *, still: bool) -> Answer:
        """`sweeps` are those of the utensils that have yet to turn. A lifted bug is None."""
        self.is_off_table = bug is None and (self.is_off_table or self.asked_for is not None)
        before = self.in_the_way_of
        self.in_the_way_of = next((name for name in sweeps if still and bug in sweeps[name]), None)
        if self.in_the_way_of and self.in_the_way_of != before:
            self.asked_for = self.in_the_way_of
            yield Lift(self.asked_for)
            yield cues.LIFT
        elif self.asked_for and self.asked_for not in sweeps:
            self.asked_for = None
            if bug is None:
                yield Lower()
                yield cues.LOWER
