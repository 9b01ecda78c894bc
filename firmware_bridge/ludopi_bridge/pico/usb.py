"""Messages over the serial port, without ever waiting for it."""

import select
import sys

import micropython

from . import frames, protocol

TYPE_CHECKING = False
if TYPE_CHECKING:
    from viper import ptr8

MOST_READ = 64  # In one turn of the loop, so that the switches are never left for long.
MOST_UNSENT = 1024
PORT_HOLDS = 256  # One byte more would stall a write for 500 ms, if the host doesn't read.


class Usb:
    def __init__(self) -> None:
        self.message = bytearray(protocol.LONGEST_FRAME // 2)  # The last one received.
        self.is_busy = False  # More may be waiting to be read.
        self._position = 0  # How many bytes it has been given to send, modulo 65,536.

        readable, writable = select.poll(), select.poll()
        readable.register(sys.stdin.buffer, select.POLLIN)
        writable.register(sys.stdout.buffer, select.POLLOUT)
        self._readable, self._writable = readable.ipoll, writable.ipoll  # type: ignore[attr-defined]
        self._read_into = sys.stdin.buffer.readinto  # type: ignore[union-attr]
        self._write = sys.stdout.buffer.write

        self._byte = bytearray(1)
        self._digits = bytearray(protocol.LONGEST_FRAME)
        self._count = -1  # Of digits since the last "#". Outside a frame, -1.
        self._frames = bytearray(MOST_UNSENT)
        self._end = self.unsent = 0  # Where the frames end, and how many bytes before that wait.
        self._confirmed = self._unconfirmed = 0

    def receive(self) -> int:
        """Read on. If that has put a new `message` in place, return its size."""
        self.is_busy = any(self._readable(0))
        count = self._read_digits() if self.is_busy else 0
        return count and frames.decode(self._digits, count, self.message)

    def position_after(self, message: bytearray) -> int:
        return (self._position + frames.frame_size(message)) & protocol.WORD_MASK

    def send(self, message: bytearray) -> None:
        """If the host doesn't read, messages are dropped. The next report makes up for them."""
        size = frames.frame_size(message)
        if self._end + size <= MOST_UNSENT:
            frames.encode(message, self._frames, self._end)
            self._position = self.position_after(message)
            self._end += size
            self.unsent += size
            self._unconfirmed += size

    def confirm(self, position: int) -> None:
        """The host has read this far, so the port has that much room again."""
        if position != self._confirmed:
            self._confirmed = position
            self._unconfirmed = (self._position - position) & protocol.WORD_MASK

    def flush(self) -> None:
        """In one block if it is sure to fit. Otherwise a poll vouches for one byte at a time."""
        while self.unsent:
            if not any(self._writable(0)):
                return
            size = self.unsent if self._unconfirmed <= PORT_HOLDS else 1
            self._write(self._frames, self._end - self.unsent, size)  # type: ignore[call-overload]
            self.unsent -= size
        self._end = 0

    @micropython.viper
    def _read_digits(self) -> int:
        """Up to the end of a frame, and then return how many it has.

        Byte by byte: a longer read would wait for a byte that is lost, with the outputs left on.
        """
        readable, read_into, byte = self._readable, self._read_into, self._byte
        digits, most = ptr8(self._digits), int(protocol.LONGEST_FRAME) - 1
        count, whole, has_any = int(self._count), 0, any
        for _ in range(int(MOST_READ)):
            if not (has_any(readable(0)) and read_into(byte)):
                break
            character = ptr8(byte)[0]
            if character == 0x23:  # "#"
                count = 0
            elif character == 0x0D or character == 0x0A:
                count, whole = -1, count
                if whole > 0:
                    break
            elif count >= 0 and count + 1 < most:
                digits[count] = character
                count += 1
            else:
                count = -1
        self._count = count
        return whole if whole > 0 else 0
