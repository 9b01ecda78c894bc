"""The last word on every output: nothing above can drive a part past its limits."""

from collections.abc import Collection, Mapping

from ludopi.core.hal import Output
from ludopi.parts import kinds
from ludopi.parts.base import Value
from ludopi.parts.servo import Servo, Servos, Swing
from ludopi.units import NEVER, Micros


class Guard:
    def __init__(self, outputs: Collection[str], servos: Mapping[str, Servo]) -> None:
        self.deadline: Micros = NEVER
        self.servos = Servos(servos)
        self._limits = {name: kinds.of(name).new_limit() for name in outputs}
        self._driven = self._off = kinds.all_off(outputs)
        self._wanted: Mapping[str, Value] = {}

    def is_at_rest(self, now: Micros) -> bool:
        """Whether nothing that it has driven can still hold anything back."""
        limits = self._limits.values()
        return self.servos.is_at_rest(now) and all(limit.is_at_rest(now) for limit in limits)

    def changes(
        self,
        now: Micros,
        wanted: Mapping[str, Value],
        swing: Swing | None = None,
        *,
        alarm: bool = False,
    ) -> list[Output]:
        """The writes that bring the outputs as near to what is wanted as is safe."""
        allowed, deadline = self._off.copy(), NEVER
        for name in {**self._wanted, **wanted}:
            if limit := self._limits.get(name):
                allowed[name] = limit.allow(now, wanted.get(name, allowed[name]), alarm=alarm)
                if limit.deadline < deadline:
                    deadline = limit.deadline
        allowed |= self.servos.angles(now, swing)
        self.deadline = min(deadline, self.servos.deadline)
        before, self._driven, self._wanted = self._driven, allowed, wanted
        return [Output(name, value) for name, value in allowed.items() if value != before[name]]
