"""A quick Pico, for what doesn't depend on the chip: the firmware under MicroPython for Linux.

Its USB port is a pseudo-terminal, and its pins are those of stand_in/machine.py. In lockstep its
clock moves only by `tick`. Otherwise it runs by itself, and has MicroPython's prompt behind it.
"""

import os
import pty
import shutil
import subprocess
import threading
import time
import tty
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from ludopi.kit.kit import PicoWiring
from ludopi_bridge import flash
from tools.pico_rig.board import Pico, Wave

STAND_IN = Path(__file__).with_name("stand_in")
CI_INSTALLS_IN = Path.home() / ".cache/ludopi/micropython/bin"
MICROPYTHON = shutil.which("micropython") or shutil.which("micropython", path=CI_INSTALLS_IN)
HEAP = "190k"  # A Pico's. Objects are twice as large here, so this is on the strict side.


class LinuxPico(Pico):
    def __init__(self, folder: Path, wiring: PicoWiring, *, lockstep: bool) -> None:
        super().__init__(folder, wiring)
        self.flash_memory = folder / "flash"
        self.waves: dict[int, Wave] = {}
        self.has_watchdog = False
        self.watchdog_slack_ms = 2000
        self.on_change: Callable[[], None] = lambda: None
        self._lockstep = lockstep
        self._changed = threading.Condition()
        self._process: subprocess.Popen[bytes] | None = None
        for name, path in flash.files().items():
            (self.flash_memory / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(path, self.flash_memory / name)

    @property
    def is_plugged(self) -> bool:
        return self._process is not None

    def plug(self, device: str | None = None) -> None:
        """Onto a new pseudo-terminal, or onto a gadget's serial device."""
        if device:
            board_end = self._held = os.open(device, os.O_RDWR | os.O_NOCTTY)
        else:
            board_end, self._held = pty.openpty()  # Held, so that the board sees no hang-up.
        tty.setraw(self._held)
        (orders, self._orders), (reports, reporting) = os.pipe(), os.pipe()
        main = ["main.py"] if (self.flash_memory / "main.py").exists() else []
        self._process = subprocess.Popen(
            [str(MICROPYTHON), "-X", f"heapsize={HEAP}", *["-i"] * (not self._lockstep), *main],
            stdin=board_end,
            stdout=board_end,
            stderr=subprocess.DEVNULL,
            cwd=self.flash_memory,
            pass_fds=(orders, reporting),
            env={
                "MICROPYPATH": f":{STAND_IN}:.frozen",
                "RIG_ORDERS": str(orders),
                "RIG_REPORTS": str(reporting),
                "RIG_LOCKSTEP": str(int(self._lockstep)),
                "RIG_SLACK_MS": str(self.watchdog_slack_ms),
            },
        )
        for descriptor in {orders, reporting, board_end} - {self._held}:
            os.close(descriptor)
        self._reports = os.fdopen(reports)
        self._now = 0
        for switch in self._closed:
            self._order("join", *self._ends[switch], 1)
        if self._lockstep:
            self._listen()
        else:
            self._listener = threading.Thread(target=self._listen, daemon=True)
            self._listener.start()
        if not device:
            self.port.symlink_to(os.ttyname(self._held))

    def unplug(self) -> None:
        process, self._process = self._process, None
        if not process:
            return
        self.port.unlink(missing_ok=True)
        process.kill()
        process.wait()
        if not self._lockstep and self._listener is not threading.current_thread():
            self._listener.join()
        self._reports.close()
        os.close(self._orders)
        os.close(self._held)
        self.waves, self.has_watchdog = {}, False  # The pixels have a supply of their own.
        self._tell()

    def set_switch(self, switch: str, closed: bool) -> None:
        super().set_switch(switch, closed)
        self._order("join", *self._ends[switch], int(closed))

    def mishap(self, what: str) -> None:
        """With "fail", its next look at the pins raises. With "hang", its loop stops."""
        self._order(what)

    def tick(self, milliseconds: int) -> None:
        """Let that much time pass, and then the firmware's loop turn until it has nothing to do."""
        if self._process and self._process.poll() is None:
            self._now += milliseconds
            self._order("time", self._now)
            self._listen()

    def wave(self, output: str) -> Wave:
        return self.waves.get(self.wiring.outputs[output], Wave(0, 0))

    def wait_until(self, holds: Callable[[], object], seconds: float = 60) -> float:
        """Return when it came to hold, by time.monotonic."""
        with self._changed:
            if not self._changed.wait_for(holds, seconds):
                raise TimeoutError("the Pico never got there")
        return time.monotonic()

    def _order(self, *words: object) -> None:
        if self._process:
            with suppress(BrokenPipeError):
                os.write(self._orders, f"{' '.join(map(str, words))}\n".encode())

    def _listen(self) -> None:
        for line in self._reports:
            match line.split():
                case ["idle"]:
                    return
                case ["reset"]:
                    self.unplug()
                    self.plug()
                    self.resets += 1
                    self._tell()
                    return
                case ["pwm", pin, hertz, duty]:
                    self.waves[int(pin)] = Wave(int(hertz), float(duty))
                case ["pixels", _, data]:
                    self.pixels = bytes.fromhex(data)
                case ["watchdog"]:
                    self.has_watchdog = True
            self._tell()

    def _tell(self) -> None:
        self.on_change()
        with self._changed:
            self._changed.notify_all()
