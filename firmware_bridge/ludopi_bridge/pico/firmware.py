"""The board's loop. It speaks only in a session, and drives nothing outside one."""

import gc
import struct
import sys

import machine

from . import protocol
from .clock import Clock
from .outputs import Outputs
from .switches import Switches
from .usb import Usb

HEARTBEAT_LOST_MS = 400
WATCHDOG_MS = 450
SIZES = {kind: 1 + struct.calcsize(fields) for kind, fields in protocol.FIELDS.items()}  # No tail.


class Firmware:
    def __init__(self) -> None:
        self._leaving = False
        self._clock = Clock()
        self._usb = Usb()
        self._outputs = Outputs()
        self._switches: Switches | None = None  # Until the session is set up.
        self._watchdog: machine.WDT | None = None
        self._session = protocol.NO_SESSION
        self._command = 0  # The number of the last one.
        self._heard_at = self._now = 0
        self._report = bytearray()
        about = "MicroPython {}.{}.{}".format(*sys.implementation.version)
        self._ident = bytearray(bytes(SIZES[protocol.IDENT]) + about.encode())
        self._ident[0] = protocol.IDENT

    def run(self) -> None:
        try:
            while not self._leaving:
                self._turn()
                # It never sleeps in a session: the shortest sleep would delay a siren by 1 ms.
                if not (self._switches or self._usb.is_busy):
                    machine.idle()  # Until the next interrupt, or for a millisecond.
        finally:
            self._outputs.let_go(self._now)  # PWM would run on after a crash.

    def _turn(self) -> None:
        """It obeys one message at most."""
        if self._watchdog:
            self._watchdog.feed()
        self._now = now = self._clock.now()
        usb = self._usb
        if self._session and now - self._heard_at >= HEARTBEAT_LOST_MS:
            self._begin(protocol.NO_SESSION)
        if size := usb.receive():
            self._obey(usb.message, size)
        if self._switches and self._switches.scan():
            self._switches.write_bits(self._report, SIZES[protocol.REPORT])
            self._send_report()
        self._outputs.update(now)
        if usb.unsent:
            usb.flush()

    def _obey(self, message: bytearray, size: int) -> None:
        kind = message[0]
        if kind not in SIZES or size < SIZES[kind]:
            return
        self._heard_at = self._now
        if self._switches and (kind == protocol.SET or kind == protocol.BEAT):
            self._outputs.change(self._now, message, SIZES[kind], size)
            self._usb.confirm(message[2] | message[3] << 8)
            self._answer(message[1])
        elif kind == protocol.SETUP and self._session:
            if not self._switches:
                wiring = protocol.unpack_lists(bytes(message[SIZES[kind] : size]))
                self._set_up(message[2] | message[3] << 8, *wiring)
            self._answer(message[1])
        elif kind == protocol.HELLO:
            if (session := message[1] | message[2] << 8) != self._session:
                self._begin(session)
            self._identify()
        elif kind == protocol.LEAVE:
            self._leave()
        elif kind in (protocol.SETUP, protocol.SET, protocol.BEAT):
            self._identify()  # So the Pi learns that its session is over.

    def _begin(self, session: int) -> None:
        self._outputs.turn_off(self._now)
        self._session, self._switches = session, None

    def _set_up(self, settle_us: int, *wiring: bytes) -> None:
        singles, rows, columns, outputs = wiring
        # It can't be stopped, so it starts only now that there is something to guard.
        self._watchdog = self._watchdog or machine.WDT(timeout=WATCHDOG_MS)
        self._outputs.rewire(self._now, outputs)
        self._switches = switches = Switches(singles, rows, columns, settle_us)
        self._report = bytearray(SIZES[protocol.REPORT] + switches.bits_size)
        self._report[0] = protocol.REPORT
        switches.write_bits(self._report, SIZES[protocol.REPORT])

    def _leave(self) -> None:
        """Make way for an upload. Only a reset ends the watchdog, so then it takes two askings."""
        self._begin(protocol.NO_SESSION)
        if self._watchdog:
            machine.reset()
        self._leaving = True

    def _answer(self, command: int) -> None:
        self._command = command
        self._send_report()

    def _send_report(self) -> None:
        report, fields = self._report, protocol.FIELDS[protocol.REPORT]
        position, time = self._usb.position_after(report), self._now & protocol.WORD_MASK
        struct.pack_into(fields, report, 1, self._command, position, time)
        self._usb.send(report)
        self._usb.flush()

    def _identify(self) -> None:
        fields = protocol.FIELDS[protocol.IDENT]
        struct.pack_into(fields, self._ident, 1, self._session, protocol.VERSION)
        self._usb.send(self._ident)


def run() -> None:
    firmware = Firmware()
    gc.collect()  # What the compiler has left.
    firmware.run()
