"""`ludopi page link`."""

import re
from argparse import Namespace
from pathlib import Path

from ludopi.cli.terminal import Commands
from ludopi.errors import BadInput, Unavailable, UnusableSave
from ludopi.store import save_file
from ludopi.store.directory import default_state
from ludopi.text.parse import quote
from ludopi.web.access import Link


def add_command(commands: Commands) -> None:
    actions = commands.add_parser("page", help="the page's secret link").add_subcommands()
    parser = actions.add_parser("link", help="show the link of `run --lan`, and its QR code")
    parser.add_argument(
        "--state", type=Path, metavar="DIR", help="the daemon's (default: the user's)"
    )
    parser.add_argument(
        "--host", metavar="ADDRESS", help="this machine's address, if NAME.local isn't found"
    )
    parser.add_argument(
        "--label", type=Path, metavar="FILE.svg", help="write a label to print and stick on the box"
    )
    parser.set_defaults(command=show_link)


def show_link(options: Namespace) -> int:
    from ludopi.web.label import label, qr_as_text

    if options.host and not re.fullmatch(r"[\w.-]+|\[[0-9a-fA-F:]+\]", options.host, re.ASCII):
        raise BadInput(f"--host: {quote(options.host)} is no address. Write it like 192.168.1.20.")
    link = _read_link(options.state or default_state())
    address = link.address(options.host)
    print(f"{address}\n{qr_as_text(address)}")
    if options.label:
        if options.label.suffix.lower() != ".svg":
            raise BadInput(f"{options.label}: the label is an SVG file. End its name with .svg.")
        try:
            options.label.write_text(label(address), "utf-8")
        except OSError as error:
            raise BadInput(f"{options.label}: {error.strerror}. Name another file.") from None
    return 0


def _read_link(state: Path) -> Link:
    path = state / "link.json"
    try:
        return Link.load(save_file.decode(path.read_bytes()))
    except PermissionError:
        raise Unavailable(f"{path} is another user's secret. Run this with sudo.") from None
    except (OSError, UnusableSave):
        raise Unavailable(
            f"{state} holds no link. Start ludopi once with --lan, or give its --state."
        ) from None
