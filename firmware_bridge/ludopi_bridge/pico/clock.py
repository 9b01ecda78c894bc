"""Time that only goes forward. The Pico's own ticks wrap every 12 days."""

from time import sleep_us, ticks_diff, ticks_ms, ticks_us  # type: ignore[attr-defined]

__all__ = ["Clock", "sleep_us", "ticks_diff", "ticks_us"]


class Clock:
    def __init__(self) -> None:
        self._ticks: int = ticks_ms()
        self._now = 0

    def now(self) -> int:
        before, self._ticks = self._ticks, ticks_ms()
        self._now += ticks_diff(self._ticks, before)
        return self._now
