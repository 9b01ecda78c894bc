"""A Pico with the real rp2 port of MicroPython, on an emulated RP2040. `make pico` builds it.

Its time, in µs, passes only in `run`, so no figure depends on this machine's load. Its USB port is
a pseudo-terminal. Its outputs are known only by the edges on its pins.
"""

import json
import os
import pty
import shutil
import subprocess
import tty
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from ludopi.kit.kit import PicoWiring
from ludopi.parts import kinds
from ludopi.units import MS
from tools.pico_rig.board import Pico, Wave
from tools.pico_rig.pins import PixelPin, PwmPin

BUILT = Path.home() / ".cache/ludopi/rp2040"
BLANK = BUILT / "micropython.bin"  # The flash memory of a Pico that has only MicroPython.
EMULATOR = Path(__file__).with_name("emulator")
IS_BUILT = BLANK.exists() and (EMULATOR / "node_modules").exists() and bool(shutil.which("node"))
LONGEST_PERIODS = {kinds.SERVO: 20 * MS, kinds.BUZZER: 10 * MS}  # Others: 1 ms.
ENUMERATES_WITHIN = 2000 * MS


class Turn(NamedTuple):
    """Of the firmware's loop: from one feeding of the watchdog to the next."""

    length: float
    garbage: int  # Objects.


class EmulatedPico(Pico):
    def __init__(self, folder: Path, wiring: PicoWiring, image: Path) -> None:
        super().__init__(folder, wiring)
        self.flash_memory = Path(shutil.copy(image, folder / "flash.bin"))  # Saved by `unplug`.
        self.now = 0.0
        self.slowness = 1  # How many times longer each instruction takes.
        self.host_delay = 10  # For which USB leaves each of its packets unread.
        self.line: Callable[[bytes], bytes] = bytes  # What becomes of bytes, either way.
        self.from_host = bytearray()
        self.turns: list[Turn] = []
        self.chain = PixelPin()
        self.pins = {
            name: PwmPin(LONGEST_PERIODS.get(kinds.of(name), MS)) for name in wiring.outputs
        }
        self._by_number: dict[int, PwmPin | PixelPin] = {
            wiring.outputs[name]: pin for name, pin in self.pins.items()
        }
        if wiring.chain:
            self._by_number[wiring.chain.pin] = self.chain
        self._node: subprocess.Popen[str] | None = None
        self._terminal: int | None = None
        self._powered_at = 0.0
        self._last_feed: tuple[float, int] | None = None

    def plug(self) -> None:
        """It returns as soon as its port is there."""
        pins = map(str, self._by_number)
        command = ["node", str(EMULATOR / "main.js"), str(BUILT), str(self.flash_memory), *pins]
        pipe = subprocess.PIPE
        self._node = subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True)
        while not self._terminal:
            assert self.now - self._powered_at < ENUMERATES_WITHIN
            self.tick(5)

    def unplug(self) -> None:
        node, self._node = self._node, None
        if node:
            node.communicate()
            self._go_dark()

    def tick(self, milliseconds: int) -> None:
        self.run(self.now + milliseconds * MS)

    def wave(self, output: str) -> Wave:
        return self.pins[output].wave(self.now)

    def run(self, until: float, *, until_it_speaks: bool = False, deaf: bool = False) -> bool:
        """Return whether its port has news. While `deaf`, what the host has written waits."""
        has_news = False
        while self.now < until and not (has_news and until_it_speaks):
            seen = self._order(
                nanoseconds=max((until - self.now) * 1000, 1),
                untilItSpeaks=until_it_speaks,
                slowness=self.slowness,
                hostDelay=self.host_delay,
                received=(b"" if deaf else self._read_port()).hex(),
                closed=[self._ends[switch] for switch in self._closed],
            )
            self._take(seen)
            has_news |= bool(seen["sent"] or seen["hasReset"])
        return has_news

    def _order(self, **order: object) -> Any:
        assert self._node
        assert self._node.stdout
        print(json.dumps(order), file=self._node.stdin, flush=True)
        return json.loads(self._node.stdout.readline())

    def _take(self, seen: Any) -> None:
        self.now = self._powered_at + seen["now"] / 1000
        for at, pin, is_high in seen["edges"]:
            self._by_number[pin].edge(self._powered_at + at / 1000, is_high)
        self.chain.latch(self.now)
        if self.chain.frames:
            self.pixels = self.chain.frames[-1].pixels
        for at, objects in seen["feeds"]:
            if last := self._last_feed:
                self.turns.append(Turn((at - last[0]) / 1000, objects - last[1]))
            self._last_feed = at, objects
        if seen["isOnUsb"] and not self._terminal:
            self._terminal, host_end = pty.openpty()
            tty.setraw(host_end)
            os.set_blocking(self._terminal, False)
            self.port.symlink_to(os.ttyname(host_end))
            os.close(host_end)  # Or the doctor would find the port in use.
        if seen["sent"] and self._terminal:
            with suppress(BlockingIOError):
                os.write(self._terminal, self.line(bytes.fromhex(seen["sent"])))
        if seen["hasReset"]:
            self.resets += 1
            self._go_dark()

    def _read_port(self) -> bytes:
        data = b""
        with suppress(OSError):  # There is no more, or nobody has the port open.
            while self._terminal:
                data += os.read(self._terminal, 4096)
        self.from_host += data
        return self.line(data)

    def _go_dark(self) -> None:
        """It leaves USB, and lets its pins go. The pixels have a supply of their own."""
        self._powered_at, self._last_feed = self.now, None
        for pin in self.pins.values():
            if pin.is_high:
                pin.edge(self.now, False)
        self.port.unlink(missing_ok=True)
        if self._terminal:
            os.close(self._terminal)
        self._terminal = None
