"""The installed `ludopi`, in a process of its own, on an emulated Pico's clock.

They take turns: the program runs until it would wait, and then the chip does. The processor time
that the program has used passes on the chip before what it wrote arrives.
"""

import mmap
import os
import select
import socket
import struct
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from ludopi.units import NEVER
from tools.pico_rig.emulated import EmulatedPico

LUDOPI = Path(sys.executable).with_name("ludopi")
LOCKSTEP = Path(__file__).with_name("lockstep")
PATIENCE = 60  # Real seconds, for a program that neither waits nor ends.


@dataclass
class Wait:
    caller: socket.socket  # The program, or a child of it.
    busy_until: float
    until: int
    has_news: bool = False


class Program:
    def __init__(
        self,
        pico: EmulatedPico,
        process: "subprocess.Popen[bytes]",
        door: socket.socket,
        clock: mmap.mmap,
    ) -> None:
        assert process.stdout
        self.process = process
        self.lines: list[tuple[float, str]] = []  # Of both its streams, and when each came.
        self.has_ended = False
        self._pico, self._door, self._clock = pico, door, clock
        self._output, self._unread = process.stdout.fileno(), b""
        self._wait: Wait | None = None

    def run(self, until: float) -> None:
        """By the chip's time. It returns sooner if the program ends."""
        pico = self._pico
        while pico.now < until and (wait := self._wait or self._next_wait()):
            self._wait = wait
            wait.has_news |= pico.run(min(wait.busy_until, until), deaf=True)
            if not wait.has_news:
                wait.has_news = pico.run(min(wait.until, until), until_it_speaks=True)
            if pico.now >= wait.busy_until and (wait.has_news or pico.now >= wait.until):
                self._clock[:] = struct.pack("q", int(pico.now))
                wait.caller.close()
                self._wait = None

    def finish(self) -> tuple[int, str]:
        """Its exit status, and all that it printed."""
        self.run(NEVER)
        return self.process.wait(PATIENCE), "\n".join(line for _, line in self.lines)

    def _next_wait(self) -> Wait | None:
        while not self.has_ended:
            ready, _, _ = select.select([self._output, self._door.fileno()], [], [], PATIENCE)
            if not ready:
                raise TimeoutError("the program neither waits nor ends")
            if self._output not in ready:
                caller, _ = self._door.accept()
                worked, until = struct.unpack("qq", caller.recv(16))
                return Wait(caller, self._pico.now + worked, until)
            data = os.read(self._output, 1 << 16)
            *lines, self._unread = (self._unread + data).split(b"\n")
            self.lines += [(self._pico.now, line.decode()) for line in lines]
            self.has_ended = not data
        return None


@contextmanager
def running_on(
    pico: EmulatedPico, *arguments: str | Path, program: Path = LUDOPI
) -> Iterator[Program]:
    with (
        TemporaryDirectory() as folder,
        socket.socket(socket.AF_UNIX) as door,
        Path(folder, "clock").open("w+b", buffering=0) as file,
    ):
        file.write(struct.pack("q", int(pico.now)))
        door.bind(f"{folder}/socket")
        door.listen()
        environment = os.environ | {"PYTHONPATH": str(LOCKSTEP), "LOCKSTEP": folder}
        with (
            mmap.mmap(file.fileno(), 8) as clock,
            subprocess.Popen(
                [program, *arguments],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                env=environment,
            ) as process,
        ):
            try:
                yield Program(pico, process, door, clock)
            finally:
                process.kill()
