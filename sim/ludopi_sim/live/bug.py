"""The hunt's bug on a live table, where a late step is no damage and must not end the game."""

from random import Random

from ludopi.core.events import Event
from ludopi.core.game import GameSpec
from ludopi.games.cafard.board import LIES
from ludopi.games.cafard.events import Dealt, Resumed
from ludopi.games.cafard.parts import HUNT, MOTOR, SERVO
from ludopi.games.cafard.spec import CafardSpec
from ludopi.parts.base import Value
from ludopi.units import SECOND, Micros
from ludopi_sim.cafard import TurningUtensil, WanderingBug, squares_over
from ludopi_sim.hal import Contacts
from ludopi_sim.live.hand import Toy


class RunningBug(Toy):
    def __init__(self, spec: GameSpec, contacts: Contacts, random: Random) -> None:
        assert isinstance(spec, CafardSpec)
        self._contacts = contacts
        self._bug = WanderingBug(spec.kitchen, contacts, random)
        self._utensils = {
            SERVO[name]: TurningUtensil(utensil) for name, utensil in spec.kitchen.utensils.items()
        }
        self._on_bristles = False

    @property
    def deadline(self) -> Micros:
        return self._bug.deadline

    def tick(self, now: Micros) -> None:
        if now >= self._bug.deadline:
            occupied = squares_over(self._contacts.closed)
            self._bug.go_on(now, occupied, self._utensils.values())

    def drive(self, now: Micros, output: str, value: Value) -> None:
        if output == MOTOR:
            self._bug.set_running(now, bool(value) and self._on_bristles)
        elif utensil := self._utensils.get(output):
            utensil.send_to(value)
            utensil.turn_for(SECOND, occupied=set())

    def hear(self, event: Event) -> None:
        if isinstance(event, Dealt | Resumed):
            self._on_bristles = event.variant == HUNT
        if isinstance(event, Resumed):
            for utensil in self._utensils.values():
                utensil.find_lying(LIES[utensil.name in event.vertical])

    def on_touch(self, now: Micros, switch: str, *, closed: bool) -> None:
        self._bug.on_touch(now, switch, closed=closed)
