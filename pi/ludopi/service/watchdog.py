"""Tell systemd that the table is ready, and then that its loop still turns: see sd_notify(3)."""

import os
import socket

from ludopi.core.daemon import Daemon, Listener
from ludopi.units import NEVER, SECOND, Micros

BEATS_A_PERIOD = 3
RETRY_AFTER: Micros = SECOND // 2


class Watchdog(Listener):
    def __init__(self, address: str) -> None:
        self._address = "\0" + address[1:] if address.startswith("@") else address
        self._socket = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)
        self._socket.setblocking(False)
        self._beat = _period() // BEATS_A_PERIOD or NEVER
        self._news = b"READY=1"
        self.deadline = 0

    def step(self, now: Micros, daemon: Daemon) -> None:
        try:
            self._socket.sendto(self._news, self._address)
        except OSError:  # While a Pi boots, systemd's queue can be full.
            self.deadline = now + min(self._beat, RETRY_AFTER)
        else:
            self._news = b"WATCHDOG=1"
            self.deadline = now + self._beat

    def close(self) -> None:
        self._socket.close()


def _period() -> Micros:
    """It is 0 if systemd watches no process, or another."""
    period, me = os.environ.get("WATCHDOG_USEC", ""), str(os.getpid())
    return int(period) if period.isdecimal() and os.environ.get("WATCHDOG_PID", me) == me else 0
