"""Read a kit's [build] table: the sizes of the thing itself, in millimetres."""

from typing import NamedTuple

from ludopi.text.parse import parse_quantity
from ludopi.text.toml import Node

MICROMETRES = {"cm": 10_000, "mm": 1000}


class Dimensions(NamedTuple):
    """The servo's defaults are an SG90's."""

    square: float = 30
    floor: float = 2  # The thickness of a box's top,
    wall: float = 3  # and of all that is cut from stiff board.
    depth: float = 40  # Inside a box.
    reed: float = 14  # The length of its glass.
    magnet_width: float = 10
    magnet_height: float = 3
    light: float = 5  # The hole for one.
    button: float = 12
    servo_length: float = 23
    servo_width: float = 12.5
    servo_height: float = 27  # Of its case, without the shaft.
    servo_neck: float = 11  # From under its tabs to the top of its case.
    servo_shaft: float = 6  # From the nearer end of its case.
    servo_screws: float = 28  # From one to the other.


RANGES = {
    "square": (25, 60),
    "floor": (1, 5),
    "wall": (1, 6),
    "depth": (30, 100),
    "reed": (5, 30),
    "magnet_width": (3, 24),
    "magnet_height": (1, 6),
    "light": (3, 10),
    "button": (5, 16),
    "servo_length": (15, 30),
    "servo_width": (7, 16),
    "servo_height": (15, 40),
    "servo_neck": (5, 20),
    "servo_shaft": (3, 15),
    "servo_screws": (18, 38),
}


class Fit(NamedTuple):
    """One size that may be no more than a share of another."""

    inner: str
    share: float
    outer: str
    otherwise: str


FITS = (
    Fit("reed", 0.6, "square", "a reed would reach out of its square"),
    Fit("magnet_width", 0.4, "square", "the magnet would not fit inside a pawn"),
    Fit("servo_height", 1, "depth", "a servo would not fit in the box"),
    Fit("servo_neck", 0.8, "servo_height", "a servo would not reach through its mount"),
    Fit("servo_shaft", 0.5, "servo_length", "the shaft is nearer to the servo's other end"),
    Fit("servo_length", 0.9, "servo_screws", "a servo's screws would have nothing to bite"),
)


def read_dimensions(table: Node) -> Dimensions:
    stated = table.allow(*Dimensions._fields).children
    sizes = Dimensions(**{key: _read_size(node, *RANGES[key]) for key, node in stated.items()})
    for inner, share, outer, otherwise in FITS:
        size, room = getattr(sizes, inner), getattr(sizes, outer)
        if size > (most := round(share * room, 4)):
            node = stated.get(inner) or stated[outer]
            raise node.error(
                f"{node.key}: with {inner} at {size:g}mm and {outer} at {room:g}mm, {otherwise}. "
                f"Make {inner} {most:g}mm or less, or {outer} larger."
            )
    return sizes


def _read_size(node: Node, least: int, most: int) -> float:
    millimetre = MICROMETRES["mm"]
    limits = least * millimetre, most * millimetre
    return node.read(lambda text: parse_quantity(text, MICROMETRES, *limits)) / millimetre
