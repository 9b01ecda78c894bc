"""The simulated HAL: switches that may bounce, and outputs that only remember their value."""

import heapq
from collections.abc import Iterable, Sequence
from random import Random
from typing import NamedTuple

from ludopi.core.hal import Edge, Hal, Signal
from ludopi.parts.base import Value
from ludopi.parts.kinds import all_off
from ludopi.units import MS, NEVER, Micros

LONGEST_GLITCH: Micros = 1 * MS
MOST_BOUNCES = 3
MEAN_TIME_BETWEEN_SPIKES: Micros = 100 * MS
# Glitches this far apart can't add up to a longer one, nor hold up a real change for long.
QUIET_AFTER_GLITCH: Micros = 20 * MS


class Glitch(NamedTuple):
    at: Micros
    switch: str
    lying: bool  # From then on, the contact reads the opposite of the truth.


class Noise:
    """With no source of randomness, it stays silent."""

    def __init__(self, now: Micros, switches: Sequence[str], random: Random | None) -> None:
        self._switches = switches
        self._random = random
        self._glitches: list[Glitch] = []
        self._quiet_until: dict[str, Micros] = {}
        self._next_spike = now + _gap(random) if random else NEVER
        self.deadline = self._next_spike

    def bounce(self, now: Micros, switch: str) -> None:
        if random := self._random:
            flips = 2 * random.randint(1, MOST_BOUNCES)
            self._glitches = [glitch for glitch in self._glitches if glitch.switch != switch]
            heapq.heapify(self._glitches)
            self.flip(now, switch, sorted(random.sample(range(1, LONGEST_GLITCH + 1), flips)))

    def due(self, now: Micros) -> list[Glitch]:
        if (random := self._random) and now >= self._next_spike:
            self._next_spike = now + _gap(random)
            switch = random.choice(self._switches)
            if now >= self._quiet_until.get(switch, 0):
                self.flip(now, switch, (0, random.randint(1, LONGEST_GLITCH)))
        glitches = []
        while self._glitches and self._glitches[0].at <= now:
            glitches.append(heapq.heappop(self._glitches))
        self._set_deadline()
        return glitches

    def flip(self, now: Micros, switch: str, delays: Sequence[Micros]) -> None:
        self._quiet_until[switch] = now + QUIET_AFTER_GLITCH
        for n, delay in enumerate(delays):
            heapq.heappush(self._glitches, Glitch(now + delay, switch, lying=n % 2 == 0))
        self._set_deadline()

    def _set_deadline(self) -> None:
        self.deadline = min(self._next_spike, self._glitches[0].at if self._glitches else NEVER)


def _gap(random: Random) -> Micros:
    return random.randint(1, 2 * MEAN_TIME_BETWEEN_SPIKES)


class SimHal(Hal):
    def __init__(self, switches: Iterable[str], outputs: Iterable[str]) -> None:
        self.outputs = all_off(outputs)
        self._closed = dict.fromkeys(switches, False)
        self._unread: list[Signal] = []

    def set_switch(self, switch: str, *, closed: bool) -> None:
        if closed != self._closed[switch]:
            self._closed[switch] = closed
            self._unread.append(Edge(switch, closed))

    def poll(self, now: Micros) -> list[Signal]:
        signals, self._unread = self._unread, []
        return signals

    def write(self, name: str, value: Value) -> None:
        if name not in self.outputs:
            raise KeyError(name)
        self.outputs[name] = value

    def close(self) -> None:
        self.outputs = all_off(self.outputs)


class Contacts:
    def __init__(self, switches: Sequence[str], noise: Random | None) -> None:
        self.closed: set[str] = set()
        self._switches = switches
        self._noise_source = noise
        self.noise = Noise(0, switches, None)
        self._hal = SimHal(switches, outputs=())  # Until power-on, nothing listens.

    def connect(self, now: Micros, hal: SimHal) -> None:
        self._hal = hal
        self.noise = Noise(now, self._switches, self._noise_source)
        for switch in self._switches:
            hal.set_switch(switch, closed=switch in self.closed)

    def set(self, now: Micros, switch: str, *, closed: bool) -> None:
        if closed != (switch in self.closed):
            self.closed ^= {switch}
            self._hal.set_switch(switch, closed=closed)
            self.noise.bounce(now, switch)

    def tick(self, now: Micros) -> None:
        for _, switch, lying in self.noise.due(now):
            self._hal.set_switch(switch, closed=(switch in self.closed) != lying)
