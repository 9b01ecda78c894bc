"""The one interface to hardware, real or simulated: named inputs, named outputs, faults."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Sequence, Set
from enum import Enum
from typing import NamedTuple, TypeAlias

from ludopi.events import Event, Fault, Recovered
from ludopi.units import NEVER, Micros

Value: TypeAlias = float | None
OFF, RELEASED = 0, None

# What a fault names when more than one switch or output is lost.
BACKEND_PARTS = ("matrix", "pca9685", "bridge", "bridge.matrix")
MATRIX, PCA9685, BRIDGE, BRIDGE_MATRIX = BACKEND_PARTS


class Edge(NamedTuple):
    switch: str
    closed: bool


class Output(NamedTuple):
    name: str
    value: Value


class Lag(NamedTuple):
    """This servo's angle has not reached it yet. It is told again and again, until it has."""

    part: str


Signal: TypeAlias = Edge | Fault | Recovered | Lag


class OutputKind(Enum):
    BUZZER = "buzzer"  # Hz
    LIGHT = "light"  # 0 to 1
    MOTOR = "motor"  # 0 to 1
    SERVO = "servo"  # Degrees clockwise, or RELEASED

    @classmethod
    def of(cls, name: str) -> "OutputKind":
        """An output's name says what it is: `bank.buzzer`, `bank.light.red`."""
        return cls(name.split(".")[1])

    def among(self, outputs: Iterable[str]) -> list[str]:
        return [name for name in outputs if OutputKind.of(name) is self]


def off_value(output: str) -> Value:
    """A servo at 0 degrees is still driven."""
    return RELEASED if OutputKind.of(output) is OutputKind.SERVO else OFF


def all_off(outputs: Iterable[str]) -> dict[str, Value]:
    return {name: off_value(name) for name in outputs}


class Hand(ABC):
    """What works the switches of a simulated table. Real ones have only real hands."""

    @property
    @abstractmethod
    def pieces(self) -> Set[str]:
        """The switches that a piece stands on."""

    @abstractmethod
    def move(self, now: Micros, off: Collection[str], on: Collection[str]) -> None: ...

    @abstractmethod
    def press(self, now: Micros, switch: str) -> None: ...

    @abstractmethod
    def shake(self, now: Micros, switch: str) -> None: ...

    @abstractmethod
    def hear(self, event: Event) -> None:
        """It sets the table up for the game that is announced."""


class Hal(ABC):
    """A backend, opened with every output off. tests/test_hal_contract.py holds it to this."""

    @property
    def poll_period(self) -> Micros:
        """How long after the last poll it needs the next."""
        return NEVER

    @property
    def descriptors(self) -> tuple[int, ...]:
        """It needs one sooner if any of these files can be read."""
        return ()

    @property
    def hand(self) -> Hand | None:
        return None

    @abstractmethod
    def poll(self, now: Micros) -> Sequence[Signal]:
        """What has changed since the last poll, raw and without waiting.

        The first poll gives an edge for each switch that is closed.
        """

    @abstractmethod
    def write(self, name: str, value: Value) -> None:
        """Drive an output, by the next `flush` at the latest. An unknown name is a KeyError."""

    def flush(self) -> None:  # noqa: B027  # Most backends write at once.
        """The writes so far belong together, and should wait no longer."""

    @abstractmethod
    def close(self) -> None:
        """Turn every output off and let the hardware go. Closing twice is harmless."""

    def set_volume(self, share: float) -> None:  # noqa: B027  # A backend may have no say in it.
        """How loud its buzzers are from now on, from 0 (silent) to 1."""

    def parts_behind(self, part: str) -> Collection[str]:
        """The switches and outputs that are lost when this part has a fault."""
        return (part,)
