"""`ludopi wiring build`."""

from argparse import Namespace
from pathlib import Path

from ludopi.backends.libraries import PIP
from ludopi.cli.terminal import Commands, warn
from ludopi.errors import Unavailable
from ludopi.kit.load import load_kit
from ludopi.text.parse import printable, quote


def add_command(commands: Commands) -> None:
    actions = commands.add_parser("wiring", help="draw a kit, to build it").add_subcommands()
    parser = actions.add_parser(
        "build", help="make a kit's drawings, parts list and sheets to print, on one page"
    )
    parser.add_argument("kit", metavar="FILE|NAME")
    parser.add_argument(
        "--out", type=Path, metavar="DIR", help="the folder to write to (default: NAME-pack)"
    )
    parser.set_defaults(command=build)


def build(options: Namespace) -> int:
    kit = load_kit(options.kit)
    for warning in kit.warnings:
        warn(warning)
    try:
        from ludopi_wiring.folder import write_pack
        from ludopi_wiring.pack import Pack
    except ImportError as error:
        raise Unavailable(
            f"a drawing library is missing ({error}). WireViz and schemdraw come with the extra "
            f"`wiring`: in ludopi's folder, run `{PIP} install '.[wiring]'`."
        ) from None
    pack = Pack(kit)
    folder, page = options.out or Path(f"{Path(options.kit).stem}-pack"), pack.page()
    write_pack(folder, [*pack.sheets, page])
    print(printable(f"The pack for {quote(kit.name)} is ready. Open {folder / page.name}"))
    return 0
