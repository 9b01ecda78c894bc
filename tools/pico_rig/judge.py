"""Hold what was on an emulated Pico's pins against what the daemon says that it wrote."""

from bisect import bisect
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from ludopi.core.hal import Output
from ludopi.kit.kit import Kit
from ludopi.parts import kinds
from ludopi.units import MS
from tools.pico_rig.emulated import EmulatedPico

# A value may show for this long after the next was written. It covers two frames that are lost.
MAY_LINGER = 100 * MS
CLOCKS_DIFFER = 5 * MS
SERVO_WITHIN = 5  # µs


class Shown(NamedTuple):
    at: float
    output: str
    level: float
    error: float  # From the nearest value that was wanted then.

    @property
    def is_wrong(self) -> bool:
        match kinds.of(self.output):
            case kinds.SERVO:
                return self.error > SERVO_WITHIN
            case kinds.BUZZER:
                return self.error > 0.005 * self.level
        return self.error > 0.03  # A WS2812 has few steps of brightness.


def all_shown(pico: EmulatedPico, kit: Kit, writes: Sequence[tuple[float, Output]]) -> list[Shown]:
    """Every pulse, and every light of every frame."""
    shown = []
    for name in kit.pico.all_outputs:
        own = [(at, output.value) for at, output in writes if output.name == name]
        times = [at for at, _ in own]
        servo = kit.servos.get(name)
        wanted = [0, *(0 if v is None else servo.pulse(v) if servo else v for _, v in own)]
        for at, level in _levels(pico, name):
            first, last = bisect(times, at - MAY_LINGER), bisect(times, at + CLOCKS_DIFFER)
            error = min(abs(level - value) for value in wanted[first : last + 1])
            shown.append(Shown(at, name, level, error))
    return shown


def _levels(pico: EmulatedPico, output: str) -> Iterator[tuple[float, float]]:
    if output not in pico.pins:
        yield from ((at, pico.pixel_level(output, pixels)) for at, pixels in pico.chain.frames)
        return
    pulses = pico.pins[output].pulses
    match kinds.of(output):
        case kinds.SERVO:
            yield from ((pulse.start, pulse.width) for pulse in pulses)
        case kinds.BUZZER:  # Between two notes, one period is of neither.
            for before, pulse in pairwise(pulses):
                if abs(pulse.period - before.period) < 1 and pulse.period <= 10 * MS:
                    yield pulse.start, 1e6 / pulse.period
        case _:  # At full power there is one long pulse, which must begin and end in time.
            for start, width, _ in pulses:
                for at in (start, start + width) if width > MS else (start,):
                    yield at, min(width / MS, 1)
