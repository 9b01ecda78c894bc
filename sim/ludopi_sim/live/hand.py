"""The hand that works the simulated switches for a page or a bot."""

from collections import deque
from collections.abc import Collection, Iterable, Set
from random import Random

from ludopi.core.events import Event
from ludopi.core.hal import Hand
from ludopi.parts.base import Value
from ludopi.units import NEVER, Micros
from ludopi_sim import hand
from ludopi_sim.hal import Contacts


class Toy:
    """What moves on the table by itself. In the bank, that is nothing."""

    @property
    def deadline(self) -> Micros:
        return NEVER

    def tick(self, now: Micros) -> None:
        pass

    def drive(self, now: Micros, output: str, value: Value) -> None:
        pass

    def hear(self, event: Event) -> None:
        pass

    def on_touch(self, now: Micros, switch: str, *, closed: bool) -> None:
        pass


class SimHand(Hand):
    def __init__(self, contacts: Contacts, toy: Toy, random: Random) -> None:
        self._contacts = contacts
        self._toy = toy
        self._random = random
        # By switch: when its next touch is due, and the touches to come.
        self._gestures: dict[str, tuple[Micros, deque[hand.Touch]]] = {}

    @property
    def pieces(self) -> Set[str]:
        return self._contacts.closed - self._gestures.keys()

    @property
    def deadline(self) -> Micros:
        return min((due for due, _ in self._gestures.values()), default=NEVER)

    def move(self, now: Micros, off: Collection[str], on: Collection[str]) -> None:
        for switch in sorted({*off} - {*on}):
            self._set(now, switch, closed=False)
        for switch in sorted(on):
            self._set(now, switch, closed=True)

    def press(self, now: Micros, switch: str) -> None:
        self._begin(now, switch, hand.press(switch))

    def shake(self, now: Micros, switch: str) -> None:
        self._begin(now, switch, hand.shake(switch, True, self._random))

    def hear(self, event: Event) -> None:
        self._toy.hear(event)

    def tick(self, now: Micros) -> None:
        """A touch that comes late still lasts its time, or it would be taken for a bounce."""
        for switch, (due, touches) in list(self._gestures.items()):
            if now >= due:
                _, closed, then = touches.popleft()
                self._set(now, switch, closed=closed)
                self._gestures[switch] = now + then, touches
            if not touches:
                del self._gestures[switch]

    def _begin(self, now: Micros, switch: str, touches: Iterable[hand.Touch]) -> None:
        if switch not in self._gestures:  # Otherwise it is at it already.
            self._gestures[switch] = now, deque(touches)

    def _set(self, now: Micros, switch: str, *, closed: bool) -> None:
        self._toy.on_touch(now, switch, closed=closed)
        self._contacts.set(now, switch, closed=closed)
