"""The guard's limits, kept by the board itself, whatever the Pi asks."""

MARGIN_MS = 50  # For a slow turn of the loop.
LONGEST_SOUND_MS, SHORTEST_SILENCE_MS = 10_000 - MARGIN_MS, 200
MOST_MOTOR_MS, MOTOR_WINDOW_MS = 20_000 - MARGIN_MS, 30_000
LONGEST_HOLD_MS = 1_500 - MARGIN_MS
MOST_RUNS = 32


class Limit:
    def allows(self, now: int, wanted: bool) -> bool:
        """It is asked again and again while the part is wanted, and once more after that."""
        raise NotImplementedError


class BuzzerLimit(Limit):
    def __init__(self) -> None:
        self._sounding = False
        self._began_at = self._rested_at = 0

    def allows(self, now: int, wanted: bool) -> bool:
        if self._sounding:
            self._rested_at = now + SHORTEST_SILENCE_MS
        elif now >= self._rested_at:
            self._began_at = now
        self._sounding = wanted and now - self._began_at < LONGEST_SOUND_MS
        return self._sounding


class MotorLimit(Limit):
    def __init__(self) -> None:
        self._running = False
        self._times: list[int] = []  # The start and the end of each run, the oldest first.

    def allows(self, now: int, wanted: bool) -> bool:
        times, window = self._times, now - MOTOR_WINDOW_MS
        if self._running:
            times[-1] = now
        while times and times[1] < window:
            del times[0], times[0]
        ran_for = min(times[0] - window, 0) if times else 0  # Less what came before the window.
        for start in range(0, len(times), 2):
            ran_for += times[start + 1] - times[start]
        allowed = wanted and ran_for < MOST_MOTOR_MS
        if allowed and not self._running:
            times.append(now)
            times.append(now)
        if len(times) > 2 * MOST_RUNS:  # Forget the oldest pause, which errs on the safe side.
            del times[1], times[1]
        self._running = allowed
        return allowed


class ServoLimit(Limit):
    def __init__(self) -> None:
        self._began_at: int | None = None

    def allows(self, now: int, wanted: bool) -> bool:
        if not wanted:
            self._began_at = None
            return False
        if self._began_at is None:
            self._began_at = now
        return now - self._began_at < LONGEST_HOLD_MS
