"""A kit's real hardware, as one HAL: the Pi's own pins, a Pico, or both."""

from collections.abc import Collection
from contextlib import ExitStack, closing

from ludopi import plugins
from ludopi.backends.needs import is_needed
from ludopi.hal import Hal, Signal, Value
from ludopi.kit.kit import Kit
from ludopi.units import Micros


class Hardware(Hal):
    def __init__(self, kit: Kit) -> None:
        """Only what holds a part of the kit's games is opened: a laptop has no Pi's pins."""
        self._hals: list[Hal] = []
        self._hal_of: dict[str, Hal] = {}
        with ExitStack() as cleanup:
            # The Pico comes last, since it goes dark if its heartbeat is slow to begin.
            for controller, wiring in (("pi", kit.pi), ("pico", kit.pico)):
                if is_needed(wiring, kit):
                    hal = cleanup.enter_context(
                        closing(plugins.load("controller", controller)(kit))
                    )
                    self._hals.append(hal)
                    self._hal_of |= dict.fromkeys(wiring.all_outputs, hal)
            self._cleanup = cleanup.pop_all()

    @property
    def poll_period(self) -> Micros:
        return min([hal.poll_period for hal in self._hals])

    @property
    def descriptors(self) -> tuple[int, ...]:
        return sum([hal.descriptors for hal in self._hals], ())

    def poll(self, now: Micros) -> list[Signal]:
        return [signal for hal in self._hals for signal in hal.poll(now)]

    def write(self, name: str, value: Value) -> None:
        self._hal_of[name].write(name, value)

    def flush(self) -> None:
        for hal in self._hals:
            hal.flush()

    def set_volume(self, share: float) -> None:
        for hal in self._hals:
            hal.set_volume(share)

    def close(self) -> None:
        self._cleanup.close()

    def parts_behind(self, part: str) -> Collection[str]:
        return [name for hal in self._hals for name in hal.parts_behind(part)]
