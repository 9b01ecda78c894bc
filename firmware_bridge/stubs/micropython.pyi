"""What the firmware uses of MicroPython's own module, for mypy."""

from collections.abc import Callable
from typing import TypeVar

_F = TypeVar("_F", bound=Callable[..., object])

def native(function: _F) -> _F: ...
def viper(function: _F) -> _F: ...
def kbd_intr(character: int) -> None: ...
