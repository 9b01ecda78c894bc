"""Messages to frames and back, in place. The Pi's end does the same in its codec.py.

Viper compiles a function to machine code that checks no index, so its caller sees to the room.
"""

import micropython

TYPE_CHECKING = False
if TYPE_CHECKING:
    from viper import ptr8, uint

CRC_SIZE = 4
_crc = bytearray(CRC_SIZE)


def frame_size(message: bytearray) -> int:
    return 1 + 2 * (len(message) + CRC_SIZE) + 2


def encode(message: bytearray, frames: bytearray, at: int) -> None:
    """Write the message's frame into `frames`, from that index on."""
    _compute_crc(message, len(message), _crc)
    frames[at] = 0x23  # "#"
    at = _to_hex(message, len(message), frames, at + 1)
    at = _to_hex(_crc, CRC_SIZE, frames, at)
    frames[at], frames[at + 1] = 0x0D, 0x0A


def decode(digits: bytearray, count: int, message: bytearray) -> int:
    """Fill `message` from what followed a `#`. Return its size, or 0 if it is damaged."""
    size = count >> 1
    if count & 1 or size <= CRC_SIZE or not _from_hex(digits, count, message):
        return 0
    _compute_crc(message, size, _crc)
    # All bytes that end in their own CRC-32 have this one.
    return size - CRC_SIZE if _crc == b"\x1c\xdf\x44\x21" else 0


@micropython.viper
def _compute_crc(data: ptr8, size: int, result: ptr8) -> object:
    """Into `result`, since a number of 32 bits would be allocated."""
    crc, polynomial = uint(0xFFFFFFFF), uint(0xEDB88320)
    for index in range(size):
        crc ^= data[index]
        for _ in range(8):
            crc = crc >> 1 ^ polynomial if crc & 1 else crc >> 1
    for index in range(4):
        result[index] = crc >> 8 * index ^ 0xFF
    return None


@micropython.viper
def _to_hex(data: ptr8, size: int, digits: ptr8, at: int) -> int:
    """Return where the digits end."""
    for index in range(2 * size):
        value = (data[index >> 1] if index & 1 else data[index >> 1] >> 4) & 0xF
        digits[at] = value + (0x30 if value < 10 else 0x61 - 10)  # "0", "a"
        at += 1
    return at


@micropython.viper
def _from_hex(digits: ptr8, count: int, data: ptr8) -> bool:
    for index in range(count):
        digit = digits[index]
        if digit >= 0x30 and digit <= 0x39:  # "0" to "9"
            value = digit - 0x30
        elif digit | 0x20 >= 0x61 and digit | 0x20 <= 0x66:  # "a" to "f", in either case
            value = (digit | 0x20) - 0x61 + 10
        else:
            return False
        data[index >> 1] = data[index >> 1] << 4 | value  # A byte keeps the last two digits.
    return True
