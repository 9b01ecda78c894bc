"""The types that MicroPython's viper compiler knows by name, for mypy. No such module exists."""

from array import array
from typing import TypeAlias

ptr8: TypeAlias = bytearray
ptr16: TypeAlias = array[int]
uint: TypeAlias = int

def ptr32(words: array[int]) -> array[int]: ...
