"""Joins a procedure to a table and a maker, real or simulated."""

from collections.abc import Callable
from contextlib import closing
from typing import Protocol

from ludopi.errors import Unavailable
from ludopi.events import Fault
from ludopi.hal import BRIDGE, Hal
from ludopi.kit.kit import Kit
from ludopi.maker.panel import Panel
from ludopi.maker.prompts import QUIT, Dialogue, Key, Prompt
from ludopi.units import Micros


class Lost(Unavailable):
    """The procedure can't go on, but what it has found still holds."""


class Workbench(Protocol):
    def open(self, kit: Kit) -> Hal: ...

    def now(self) -> Micros: ...

    def wait(self, prompt: Prompt, until: Micros) -> Key | None:
        """Until then at the latest, or until the HAL or the maker has something to say."""


class Simulated(Workbench, Protocol):
    confession: str  # What was really wrong with the table.


def conduct(
    dialogue: Dialogue[None],
    panel: Panel,
    bench: Workbench,
    show: Callable[[Prompt], None] = lambda prompt: None,
) -> bool:
    """Return whether the maker went to the end. Every way out closes the HAL: all goes off."""
    with closing(bench.open(panel.kit)) as hal:
        key = None
        while key != QUIT:
            now = bench.now()
            panel.feel(now, hal.poll(now))
            if panel.lost:
                raise Lost(_explain(panel.lost))
            try:
                prompt = dialogue.send(key)
            except StopIteration:
                return True
            for output in panel.outputs():
                hal.write(*output)
            hal.flush()
            show(prompt)
            key = bench.wait(prompt, min(panel.deadline, now + hal.poll_period))
    return False


def _explain(fault: Fault) -> str:
    if fault.why.endswith("firmware"):
        return "The Pico lacks this ludopi's firmware. Run `ludopi bridge flash`."
    if fault == Fault(BRIDGE, "unplugged"):
        return (
            "Cable off: the Pico is not on USB. Plug it in, with a cable that carries data. "
            "To go on without it, name a game that it has no part of, with --game."
        )
    return (
        f"{'The Pico' if fault.part == BRIDGE else 'A PCA9685'} stopped answering, or was reset. "
        "Check its wires. If a servo was moving, its supply may have dipped: give it its own 5 V."
    )
