"""What to buy for a kit. The advice is in buying.toml."""

import csv
import io
import tomllib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ludopi.kit.kit import LOOP, Kit
from ludopi.kit.pins import PI, PICO
from ludopi.kit.power import ENABLE_PULL_UP, five_volts
from ludopi.parts import kinds
from ludopi.text.parse import printable
from ludopi_wiring.circuits import (
    DATA_RESISTOR,
    DECOUPLING,
    DIODE,
    LEVEL_SHIFTER,
    PULL_DOWN,
    RESERVOIR,
    TRANSISTOR,
    Contact,
    amps,
    circuits,
    ohms,
)
from ludopi_wiring.printables import magnets

ADVICE = Path(__file__).with_name("buying.toml")
COLUMNS = ("quantity", "part", "value", "for", "what to look for")
MOST_NAMED = 4


class Need(NamedTuple):
    part: str  # A table of buying.toml.
    value: str
    purpose: str
    quantity: int = 1


class Line(NamedTuple):
    quantity: int
    part: str
    value: str
    purpose: str
    advice: str


def parts_list(kit: Kit) -> list[Line]:
    catalogue = tomllib.loads(ADVICE.read_text("utf-8"))
    alike: dict[tuple[str, str], list[Need]] = defaultdict(list)
    for need in (*_boards(kit), *_switches(kit), *_outputs(kit), *_supply(kit), *_materials(kit)):
        alike[need.part, need.value].append(need)
    return [
        Line(
            sum(need.quantity for need in needs),
            entry["name"],
            value,
            _in_brief([need.purpose for need in needs]),
            entry["look_for"],
        )
        for part, entry in catalogue.items()
        for (needed, value), needs in alike.items()
        if needed == part
    ]


def as_csv(lines: Sequence[Line]) -> str:
    """With the BOM that Excel needs to read it as UTF-8."""
    text = io.StringIO()
    rows = [COLUMNS, *([_no_formula(str(cell)) for cell in line] for line in lines)]
    csv.writer(text, lineterminator="\n", quoting=csv.QUOTE_ALL).writerows(rows)
    return "\N{BYTE ORDER MARK}" + text.getvalue()


def _no_formula(cell: str) -> str:
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell


def _in_brief(purposes: Sequence[str]) -> str:
    named = sorted(map(printable, set(purposes)))
    if len(named) <= MOST_NAMED:
        return ", ".join(named)
    return f"{', '.join(named[: MOST_NAMED - 1])} and {len(named) - MOST_NAMED + 1} more"


def _boards(kit: Kit) -> Iterator[Need]:
    yield Need("pi" if PI in kit.wirings else "computer", "", "ludopi")
    if PICO in kit.wirings:
        yield Need("pico", "", "the bridge")
    for header in kit.wirings:
        wires = sum(len(each.signals) + len(each.power) for each in circuits(kit, header))
        yield Need("jumper", "", f"the {header.name}'s leads", wires)
        yield Need("breadboard", "", f"the {header.name}'s small parts")
    for expander in kit.pi.expanders:
        yield Need("expander", "", f"address {expander.address:#x}")
    if kit.pi.expanders and kit.pi.output_enable is not None:
        yield Need("resistor", ohms(ENABLE_PULL_UP), "OE's pull-up")


def _switches(kit: Kit) -> Iterator[Need]:
    sizes = {
        Contact.REED: f"{kit.build.reed:g} mm glass",
        Contact.BUTTON: f"{kit.build.button:g} mm hole",
    }
    for name in kit.switches:
        contact = Contact.of(kit, name)
        yield Need(contact.name.lower(), sizes.get(contact, ""), name)
    yield Need("wire", "", "the switches")
    for header, wiring in kit.wirings.items():
        if (matrix := wiring.matrix) and matrix.diodes:
            cells = len(matrix.switches) + sum(row.count(LOOP) for row in matrix.cells)
            yield Need("diode", DIODE, f"the {header.name}'s matrix", cells)


def _outputs(kit: Kit) -> Iterator[Need]:
    pixels = kit.pico.chain.colours if kit.pico.chain else {}
    for name in kit.outputs:
        load, kind = kit.loads[name], kinds.of(name)
        if name in pixels:
            yield Need("pixel", "", name)
            continue
        if kind is kinds.LIGHT:
            yield Need("light", f"{kit.build.light:g} mm", name)
        elif kind is kinds.BUZZER and not load.transistor:
            yield Need("piezo", "", name)
        else:
            yield Need(kind.value, f"{load.current} mA at most", name)
        if load.resistor:
            yield Need("resistor", ohms(load.resistor), name)
        if load.transistor:
            yield Need("transistor", TRANSISTOR, name)
            yield Need("resistor", ohms(PULL_DOWN), name)
            yield Need("diode", DIODE, name)
    if pixels:
        yield Need("level_shifter", LEVEL_SHIFTER, "the WS2812s")
        yield Need("resistor", ohms(DATA_RESISTOR), "the WS2812s")
        yield Need("ceramic", DECOUPLING, "the level shifter")


def _supply(kit: Kit) -> Iterator[Need]:
    if not (source := five_volts(kit)).draws:
        return
    yield Need("electrolytic", RESERVOIR, source.name)
    if kit.has_own_supply:
        kinds = {f"the {kinds.of(name).value}s": None for name in source.draws}
        yield Need("supply", f"5 V, {amps(kit.supply)}", " and ".join(kinds))


def _materials(kit: Kit) -> Iterator[Need]:
    if count := magnets(kit):
        size = kit.build
        yield Need("magnet", f"{size.magnet_width:g} x {size.magnet_height:g} mm", "pawns", count)
        yield Need("board", f"{size.floor:g} mm thick", "floors")
        yield Need("board", f"{size.wall:g} mm thick", "walls and mounts")
        yield Need("card", "", "pawns")
