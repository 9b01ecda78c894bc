"""From raw contacts to inputs: mute chatter, ignore bounce, and recognise a shake."""

from collections.abc import Iterable, Iterator, Set
from typing import NamedTuple

from ludopi.core.events import Fault, Recovered
from ludopi.core.game import Input, Tilt
from ludopi.core.hal import Edge, Signal
from ludopi.settings import Settings, duration_setting, whole_setting
from ludopi.units import MINUTE, MS, NEVER, SECOND, Micros


class PauseRule(NamedTuple):
    pause: Micros
    within: Micros


# A switch must pause that long within that time. No hand beats the first, and the guard stops the
# motor sooner. A child who hammers a button tires, or looks up, before the others.
PAUSE_RULES = (
    PauseRule(50 * MS, 30 * SECOND),
    PauseRule(500 * MS, 2 * MINUTE),
    PauseRule(3 * SECOND, 10 * MINUTE),
)
SHORTEST_REST, LONGEST_REST = 500 * MS, MINUTE


class Chatter:
    """A muted switch reads open."""

    def __init__(self) -> None:
        self.deadline: Micros = NEVER
        self._closed: set[str] = set()
        self._changed_at: dict[str, Micros] = {}
        self._paused_at: dict[str, list[Micros]] = {}  # For each limit.
        self._muted_until: dict[str, Micros] = {}
        self._rests: dict[str, Micros] = {}  # Twice as long after each relapse.

    @property
    def closed(self) -> set[str]:
        return self._closed - self._muted_until.keys()

    def start(self, signals: Iterable[Signal]) -> None:
        self._closed = {each.switch for each in signals if isinstance(each, Edge) and each.closed}

    def filter(self, now: Micros, signal: Signal) -> list[Signal]:
        """What a table should be told of this signal."""
        if not isinstance(signal, Edge):
            self._changed_at.pop(signal.part, None)
            return [signal]
        switch, closed = signal
        if closed == (switch in self._closed):
            return []
        self._closed ^= {switch}
        if switch in self._muted_until:
            self._mute(now, switch)
            return []
        if limit := self._limit_passed(now, switch):
            rest = max(limit.pause, SHORTEST_REST, 2 * self._rests.get(switch, 0))
            self._rests[switch] = min(rest, LONGEST_REST)
            self._mute(now, switch)
            return [Fault(switch, "chatter"), *([] if closed else [signal])]
        return [signal]

    def rested(self, now: Micros) -> list[Signal]:
        signals: list[Signal] = []
        for switch, until in list(self._muted_until.items()):
            if now >= until:
                del self._muted_until[switch]
                signals += self.filter(now, Recovered(switch))
                if switch in self._closed:
                    self._closed.remove(switch)
                    signals += self.filter(now, Edge(switch, closed=True))
        self.deadline = min(self._muted_until.values(), default=NEVER)
        return signals

    def _limit_passed(self, now: Micros, switch: str) -> PauseRule | None:
        pause = now - self._changed_at.get(switch, -NEVER)
        self._changed_at[switch] = now
        if pause >= PAUSE_RULES[-1].pause:
            self._paused_at[switch] = [now] * len(PAUSE_RULES)
            return None
        paused_at = self._paused_at[switch]
        for number, limit in enumerate(PAUSE_RULES):
            if pause >= limit.pause:
                paused_at[number] = now
            elif now - paused_at[number] >= limit.within:
                return limit
        return None

    def _mute(self, now: Micros, switch: str) -> None:
        self._muted_until[switch] = now + self._rests[switch]
        self.deadline = min(self._muted_until.values())


DEBOUNCE = duration_setting("input.debounce", 4 * MS, 0, SECOND)


class Debouncer:
    """It delays and never discards, so a switch's last state always gets through."""

    def __init__(self, hold: Micros) -> None:
        self.deadline: Micros = NEVER
        self._hold = hold
        self._closed: set[str] = set()
        self._changes_at: dict[str, Micros] = {}  # Soonest first, since all wait equally long.

    def start(self, closed: Set[str]) -> None:
        self._closed = set(closed)

    def is_waiting_for(self, switch: str) -> bool:
        return switch in self._changes_at

    def takes_at_once(self, edge: Edge) -> bool:
        """With no hold, a change has settled as it comes, and needs no `feed`."""
        if self._hold or edge.closed == (edge.switch in self._closed):
            return False
        self._closed ^= {edge.switch}
        return True

    def feed(self, now: Micros, edge: Edge) -> None:
        if edge.closed == (edge.switch in self._closed):
            self._changes_at.pop(edge.switch, None)
        else:
            self._changes_at.setdefault(edge.switch, now + self._hold)
        self.deadline = next(iter(self._changes_at.values()), NEVER)

    def settled(self, now: Micros) -> Iterator[Edge]:
        while self.deadline <= now:
            switch = next(iter(self._changes_at))
            del self._changes_at[switch]
            self.deadline = next(iter(self._changes_at.values()), NEVER)
            self._closed ^= {switch}
            yield Edge(switch, switch in self._closed)


CHANGES = whole_setting("shake.changes", 8, 1, 1000)
BURSTS = whole_setting("shake.bursts", 3, 1, 100)
BURST = duration_setting("shake.burst", 300 * MS, MS, 10 * SECOND)
PAUSE = duration_setting("shake.pause", 500 * MS, MS, 10 * SECOND)
LIMIT = duration_setting("shake.limit", 20 * SECOND, SECOND, 10 * MINUTE)
SHAKE_SETTINGS = (CHANGES, BURSTS, BURST, PAUSE, LIMIT)


class ShakeDetector:
    def __init__(self, switch: str, settings: Settings) -> None:
        self.switch = switch
        self.deadline: Micros = NEVER
        self._settings = settings
        self._began_at: Micros = 0
        self._burst_ends_at: Micros = 0
        self._changes = self._bursts = 0
        self._faulty = self._muted = False

    def change(self, now: Micros) -> Iterator[Input]:
        if self._muted:
            return
        self.deadline = now + self._settings[PAUSE]
        if self._faulty:
            return
        self._changes += 1
        if self._changes == 1:
            self._began_at = now
            self._begin_burst(now)
            yield Tilt.TOUCHED
        elif now - self._began_at >= self._settings[LIMIT]:
            yield from self._give_up()
        elif now > self._burst_ends_at:
            self._begin_burst(now)
            yield Tilt.RATTLING

    def tick(self, now: Micros) -> Iterator[Input]:
        if now < self.deadline:
            return
        if self._faulty:
            yield Recovered(self.switch)
        elif self._changes >= self._settings[CHANGES] and self._bursts >= self._settings[BURSTS]:
            yield Tilt.SHAKEN
        else:
            yield Tilt.SETTLED
        self.deadline = NEVER
        self._changes = self._bursts = 0
        self._faulty = False

    def mute(self, now: Micros, *, muted: bool) -> Iterator[Input]:
        """The daemon has muted the switch, or heard it rest. Its chatter is still one fault."""
        self._muted = muted
        if muted:
            self.deadline = NEVER
            yield from self._give_up()
        elif self._faulty:
            self.deadline = now

    def _give_up(self) -> Iterator[Input]:
        if not self._faulty:
            self._faulty = True
            yield Tilt.SETTLED
            yield Fault(self.switch, "chatter")

    def _begin_burst(self, now: Micros) -> None:
        self._bursts += 1
        self._burst_ends_at = now + self._settings[BURST]
