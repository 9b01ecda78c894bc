"""The last word on every output: nothing above can drive a part past its limits."""

from collections.abc import Collection, Mapping, Set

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
        self._order = {name: place for place, name in enumerate(outputs)}.__getitem__
        self._off, self._driven = kinds.all_off(outputs), kinds.all_off(outputs)
        self._in_use: Set[str] = frozenset()  # All others are off already.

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
        allowed, deadline = {}, NEVER
        for name in (*wanted, *self._in_use):
            if name not in allowed and (limit := self._limits.get(name)):
                allowed[name] = limit.allow(now, wanted.get(name, self._off[name]), alarm=alarm)
                if limit.deadline < deadline:
                    deadline = limit.deadline
        self._in_use = wanted.keys()
        if swing or self.servos.swing:
            allowed |= (angles := self.servos.angles(now, swing))
            self._in_use |= angles.keys()
            deadline = min(deadline, self.servos.deadline)
        self.deadline, driven, writes = deadline, self._driven, []
        for name in sorted(allowed, key=self._order) if len(allowed) > 1 else allowed:
            if (value := allowed[name]) != driven[name]:
                driven[name] = value
                writes.append(Output(name, value))
        return writes
