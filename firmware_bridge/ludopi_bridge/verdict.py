"""What a Pico runs, going by its answer to a HELLO, and what to do about that."""

import re
from typing import NamedTuple

from ludopi.events import FaultReason
from ludopi_bridge.codec import Message
from ludopi_bridge.pico import protocol

# Before it, `machine.idle()` waits with no time limit, so the loop turns only on USB traffic.
OLDEST_MICROPYTHON = (1, 24)
MICROPYTHON = re.compile(r"MicroPython (\d+)\.(\d+)\.\d+")
# A line for its prompt. The answer is what the firmware calls itself.
ASK_MICROPYTHON = "import sys; print('MicroPython {}.{}.{}'.format(*sys.implementation.version))"
DOWNLOAD = "https://micropython.org/download/RPI_PICO/"


class Verdict(NamedTuple):
    fault: FaultReason | None
    version: int | None = None  # Of ludopi's firmware.
    about: str = ""

    def __str__(self) -> str:
        mend = "Run `ludopi bridge flash`."
        if complaint := too_old(self.about):
            return complaint
        match self.fault:
            case None:
                return f"ready, with firmware {self.version} on {self.about}."
            case "no_firmware":
                return f"it has {self.about or 'MicroPython'}, but not ludopi's firmware. {mend}"
            case "silent":
                return f"it doesn't answer: another program may be running on it. {mend}"
        age = "old" if self.fault == "old_firmware" else "new"
        ours = protocol.VERSION
        return f"its firmware {self.version} is too {age}: this ludopi has {ours}. {mend}"


def judge(answer: Message) -> Verdict:
    if answer.kind == protocol.HELLO:  # MicroPython's prompt only echoes it.
        return Verdict("no_firmware")
    version, about = answer.fields[1], answer.tail.decode(errors="replace")
    if version < protocol.VERSION or too_old(about):
        return Verdict("old_firmware", version, about)
    return Verdict("new_firmware" if version > protocol.VERSION else None, version, about)


def too_old(about: str) -> str | None:
    """The complaint, if this text names a MicroPython that the firmware can't run on."""
    found = MICROPYTHON.search(about)
    if not found or (int(found[1]), int(found[2])) >= OLDEST_MICROPYTHON:
        return None
    major, minor = OLDEST_MICROPYTHON
    return (
        f"its {found[0]} is too old: ludopi needs {major}.{minor} or later. "
        f"Install the newest from {DOWNLOAD}, and then run `ludopi bridge flash`."
    )
