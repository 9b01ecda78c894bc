"""The steps of a scenario, once they are read and checked."""

from collections.abc import Mapping
from enum import Enum, auto
from typing import NamedTuple, TypeAlias

from ludopi.events import Fault, Recovered
from ludopi.games.command import Command
from ludopi.games.game import Saved
from ludopi.hal import Lag
from ludopi.units import Micros


class SetContacts(NamedTuple):
    switches: tuple[str, ...]
    closed: bool


class Wait(NamedTuple):
    duration: Micros


class Press(NamedTuple):
    switch: str


class Move(NamedTuple):
    start: str
    end: str


class Glitch(NamedTuple):
    """A contact lies for a while, with no hand on it. No scenario line gives this step."""

    switch: str
    duration: Micros


class Shake:
    pass


class Hot(NamedTuple):
    layout: frozenset[str] | None  # None: draw at random again.


class Dice(NamedTuple):
    faces: tuple[str, ...]


class Lots(NamedTuple):
    numbers: tuple[int, ...]


class Disk(Enum):
    SLOW = "slow"
    SYNC = "sync"
    FAST = "fast"


class Restore(NamedTuple):
    saved: Saved


class Staging(Enum):
    MIDWAY = auto()
    NO_PHYSICS = auto()


class Reboot:
    pass


class Mark(NamedTuple):
    text: str


class ExpectEvent(NamedTuple):
    event: str
    fields: Mapping[str, tuple[str, ...]]  # A single value is a list of one.
    absent: bool


class ExpectOutput(NamedTuple):
    output: str
    value: float | bool  # True: on, at any value. False: off.


Mishap: TypeAlias = Fault | Recovered | Lag | Disk
# The others switch the table on.
BeforePowerOn: TypeAlias = SetContacts | Hot | Dice | Lots | Mark | Mishap | Restore | Staging
Expect: TypeAlias = ExpectEvent | ExpectOutput
Step: TypeAlias = BeforePowerOn | Wait | Press | Move | Glitch | Shake | Reboot | Command | Expect
