"""`ludopi bridge status` and `ludopi bridge flash`."""

from argparse import Namespace
from collections.abc import Callable
from functools import partial

from ludopi.cli.parser import Commands, Parser
from ludopi.errors import Unavailable
from ludopi.kit.load import load_kit
from ludopi.text.spelling import fold, printable
from ludopi_bridge.flash import flash
from ludopi_bridge.ports import Absent, Found, Port, find_pico, no_pico, plugged_picos
from ludopi_bridge.probe import probe


def add_command(commands: Commands) -> None:
    actions = commands.add_parser("bridge", help="look after a Pico on USB").add_subcommands()
    _add(actions.add_parser("status", help="say what each Pico runs"), status)
    _add(actions.add_parser("flash", help="put ludopi's firmware on a Pico"), flash_command)


def _add(parser: Parser, command: Callable[[Namespace], int]) -> None:
    which = parser.add_mutually_exclusive_group()
    which.add_argument("--kit", metavar="FILE|NAME", help="the Pico that this kit names")
    which.add_argument("--serial", type=fold, metavar="NUMBER", help="the one with this number")
    which.add_argument("--port", metavar="DEVICE", help="whatever is on this port")
    parser.set_defaults(command=command)


def status(options: Namespace) -> int:
    port, serial_number = _wish(options)
    try:
        picos = [find_pico(port, serial_number)] if port or serial_number else plugged_picos()
        if not picos:
            raise Absent
        return max([_report(pico) for pico in picos])
    except Absent:
        raise no_pico(port, serial_number) from None


def flash_command(options: Namespace) -> int:
    port, serial_number = _wish(options)
    try:
        pico = find_pico(port, serial_number)
        Port(pico.device).close()  # A port that is busy or forbidden is told at once.
    except Absent:
        raise no_pico(port, serial_number) from None
    verdict = flash(partial(find_pico, port, pico.serial_number), partial(print, flush=True))
    print(printable(f"Done: {verdict}"))
    return 0


def _wish(options: Namespace) -> tuple[str | None, str | None]:
    if options.kit is None:
        return options.port, options.serial
    pico = load_kit(options.kit).pico
    return pico.port, pico.serial_number


def _report(pico: Found) -> int:
    try:
        verdict = probe(pico.device)
    except Unavailable as error:
        print(printable(f"{pico}: {error}"))
        return 1
    print(printable(f"{pico}: {verdict}"))
    return int(verdict.fault is not None)
