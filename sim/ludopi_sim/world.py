"""What the parts can take. The figures are kept apart from the guard's, which they check."""

from collections import deque
from collections.abc import Iterable

from ludopi.core.events import Event
from ludopi.core.hal import OFF, Output
from ludopi.errors import CheckFailed
from ludopi.parts import kinds
from ludopi.units import MS, NEVER, SECOND, Micros
from ludopi_sim.scenario import Setup


class Damage(CheckFailed, AssertionError):
    """What would harm a real table, and so fails the run."""

    def __init__(self, now: Micros, what: str) -> None:
        super().__init__(f"at {now / SECOND:.3f} s, {what}")


LONGEST_SOUND, SHORTEST_SILENCE = 10 * SECOND, 200 * MS
MOST_MOTOR_TIME, MOTOR_WINDOW = 20 * SECOND, 30 * SECOND
LONGEST_SERVO_HOLD = 1500 * MS

# In mA. A servo that starts from rest draws as much as a stalled one, for a moment.
SERVO_STARTING, SERVO_MOVING, MOTOR, BUZZER, LIGHT = 650, 250, 60, 30, 10


class Ratings:
    def __init__(self, outputs: Iterable[str], supply: int) -> None:
        self._supply = supply
        self._kinds = {name: kinds.of(name) for name in outputs}
        self._milliamps: dict[str, float] = {}
        self._on_since: dict[str, Micros] = {}  # Lights aside, which can stay on for ever.
        self._last_sound: dict[str, tuple[Micros, Micros]] = {}
        self._motor_runs: deque[tuple[Micros, Micros]] = deque()

    def drive(self, now: Micros, output: Output) -> None:
        name, value = output
        kind, was_on = self._kinds[name], name in self._milliamps
        if value is None or (value == OFF and kind is not kinds.SERVO):
            self._milliamps.pop(name, None)
            if name in self._on_since:
                self._switched_off(now, name, self._on_since.pop(name))
            return
        if not was_on and kind is not kinds.LIGHT:
            self._switched_on(now, name)
        self._milliamps[name] = _draw(kind, value, starting=not was_on)
        if (drawn := sum(self._milliamps.values())) > self._supply:
            raise Damage(
                now,
                f"{name} overdraws the supply: the parts take {drawn:.0f} mA, and it gives "
                f"{self._supply}. Use a stronger one, and put it in the kit's [power].",
            )

    def check(self, now: Micros) -> None:
        for name, since in self._on_since.items():
            match self._kinds[name]:
                case kinds.BUZZER if now - since > LONGEST_SOUND:
                    raise Damage(now, f"{name} has sounded for over 10 s without a rest.")
                case kinds.SERVO if now - since > LONGEST_SERVO_HOLD:
                    raise Damage(now, f"{name} has been held for over 1.5 s.")
                case kinds.MOTOR if self._motor_time(now, since) > MOST_MOTOR_TIME:
                    raise Damage(now, f"{name} has run for over 20 s of the last 30.")

    def _switched_on(self, now: Micros, name: str) -> None:
        servos = kinds.SERVO.among([*self._on_since, name])
        if len(servos) > 1:
            raise Damage(now, f"{' and '.join(servos)} move at once.")
        began, ended = self._last_sound.get(name, (now, now))
        self._on_since[name] = began if now - ended < SHORTEST_SILENCE else now

    def _switched_off(self, now: Micros, name: str, since: Micros) -> None:
        if self._kinds[name] is kinds.BUZZER:
            self._last_sound[name] = since, now
        elif self._kinds[name] is kinds.MOTOR:
            self._motor_runs.append((since, now))

    def _motor_time(self, now: Micros, running_since: Micros) -> Micros:
        window = now - MOTOR_WINDOW
        while self._motor_runs and self._motor_runs[0][1] <= window:
            self._motor_runs.popleft()
        runs = (*self._motor_runs, (running_since, now))
        return sum(end - max(start, window) for start, end in runs)


def _draw(kind: OutputKind, value: float, *, starting: bool) -> float:
    match kind:
        case kinds.SERVO:
            return SERVO_STARTING if starting else SERVO_MOVING
        case kinds.BUZZER:
            return BUZZER
        case kinds.MOTOR:
            return MOTOR * value
        case kinds.LIGHT:
            return LIGHT * value


class World:
    """It is told everything in order of time, and raises Damage as soon as there is any."""

    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        self._ratings = Ratings(setup.spec.outputs, setup.supply)

    @property
    def deadline(self) -> Micros:
        return NEVER

    def drive(self, now: Micros, output: Output) -> None:
        self._ratings.drive(now, output)

    def hear(self, event: Event) -> None:
        """Take note of what the table has announced."""

    def on_touch(self, now: Micros, switch: str, *, closed: bool) -> None:
        """A hand is about to set this contact."""

    def run_to(self, now: Micros) -> None:
        """Let time pass, up to the deadline at most. This comes before all else at that time."""
        self._ratings.check(now)

    def lose_power(self) -> None:
        """A real Pi takes long enough to come back for every part to rest."""
        self._ratings = Ratings(self._setup.spec.outputs, self._setup.supply)
