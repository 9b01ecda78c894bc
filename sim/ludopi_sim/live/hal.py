"""A simulated HAL with a hand over it."""

from random import Random

from ludopi.core.game import GameSpec
from ludopi.core.hal import Hand, Signal
from ludopi.kit.kit import Kit
from ludopi.parts.base import Value
from ludopi.units import Micros
from ludopi_sim.hal import Contacts, SimHal
from ludopi_sim.live.hand import SimHand, Toy


class LiveHal(SimHal):
    def __init__(self, specs: list[GameSpec], random: Random) -> None:
        switches = [name for spec in specs for name in spec.switches]
        super().__init__(switches, [name for spec in specs for name in spec.outputs])
        contacts = Contacts(switches, noise=None)
        contacts.connect(0, self)
        self._toy = _toy_of(specs, contacts, random)
        self._hand = SimHand(contacts, self._toy, random)
        self._polled_at: Micros = 0

    @property
    def hand(self) -> Hand:
        return self._hand

    @property
    def poll_period(self) -> Micros:
        if self._unread:
            return 0
        return min(self._hand.deadline, self._toy.deadline) - self._polled_at

    def poll(self, now: Micros) -> list[Signal]:
        self._polled_at = now
        self._hand.tick(now)
        self._toy.tick(now)
        return super().poll(now)

    def write(self, name: str, value: Value) -> None:
        super().write(name, value)
        self._toy.drive(self._polled_at, name, value)


def open_sim(kit: Kit) -> LiveHal:
    return LiveHal(list(kit.specs.values()), Random())


def _toy_of(specs: list[GameSpec], contacts: Contacts, random: Random) -> Toy:
    for spec in specs:
        if spec.game == "cafard":
            from ludopi_sim.live.bug import RunningBug  # The bank starts sooner without it.

            return RunningBug(spec, contacts, random)
    return Toy()
