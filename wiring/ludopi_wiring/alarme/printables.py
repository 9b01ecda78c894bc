"""What Alarme prints: the bank's box, its pawns and its shaker, the city, and the rules."""

from math import dist
from pathlib import Path

from ludopi.art import HALF, SQUARE, Picture, Point
from ludopi.games.alarme import parts
from ludopi.games.alarme.art import RIM
from ludopi.games.alarme.spec import AlarmeSpec
from ludopi.grid import position_of
from ludopi.kit.kit import Kit
from ludopi_wiring.printables import Printables
from ludopi_wiring.printables.box import (
    FOLD,
    Hole,
    Lid,
    Pawn,
    Shape,
    box_templates,
    net,
    pawn_template,
)
from ludopi_wiring.printables.drawing import Crop, Template, template_sheets
from ludopi_wiring.printables.rules import rules_sheet

WORDS = Path(__file__).with_name("words")
FIGURE = Shape(foot=0.86, top=0.7, height=0.9)
JERSEYS = ("#f9c4b2", "#b5e3c4", "#bcd8fa", "#fdeaa6")
BURGLARS = [Pawn(f"burglar-{n}", colour, FIGURE) for n, colour in enumerate(JERSEYS, 1)]
INGOT = Pawn("ingot", "#ffe27a", Shape(foot=0.92, top=0.7, height=0.76))
MAGNETIC_PAWNS = [*BURGLARS, INGOT]
POLICEMAN = Pawn("policeman", "#dfe5ee", FIGURE, has_magnet=False)
BESIDE = 62  # From a hideout's centre to its light, which a pawn must not hide.
ABOVE = 16  # From the siren's centre up to its light.


def printables(kit: Kit, spec: AlarmeSpec) -> Printables:
    sheets = [*template_sheets(spec, "bank", _bank(kit, spec))]
    if spec.city:
        sheets += template_sheets(spec, "city", [_city(kit, spec)])
    sheets.append(rules_sheet(spec, WORDS, {}, without=() if spec.city else ("city",)))
    return Printables(sheets, magnets=len(MAGNETIC_PAWNS))


def _bank(kit: Kit, spec: AlarmeSpec) -> list[Template]:
    pawns = [*MAGNETIC_PAWNS, *([POLICEMAN] * 2 if spec.bank.post else [])]
    casing = box_templates(kit, _lid(kit, spec), pitch=kit.build.square)
    return [*casing, pawn_template(pawns, kit.build), _shaker()]


def _shaker() -> Template:
    shape = Shape(foot=40, top=40, height=30)
    note = (
        f"{FOLD} Glue the tilt switch inside the foot, nearly level. "
        "Knot its lead inside the hole, so that a pull never reaches the solder."
    )
    return Template("Shaker", note, [net(shape, "siren", "#ffe27a", lead=4)])


def _city(kit: Kit, spec: AlarmeSpec) -> Template:
    city, square = spec.pictures()["city"], kit.build.square
    crop = Crop(RIM, RIM, city.width - 2 * RIM, city.height - 2 * RIM, square)
    note = "Glue it on card. The bank's box stands on the city, over the squares that it shows."
    return Template("City", note, [crop.draw(city)], pitch=square)


def _lid(kit: Kit, spec: AlarmeSpec) -> Lid:
    picture, crop = _face(spec, kit.build.square)
    spots = picture.spots
    x, y = spots[parts.ALARM_LIGHT]
    lights = {parts.ALARM_LIGHT: (x, y - ABOVE)} | {
        parts.LIGHT[colour]: _beside(spots[switch], picture, crop)
        for colour, switch in parts.HIDEOUT_SWITCH.items()
    }
    return Lid(
        face=crop.draw(picture),
        reeds={name: crop.place(spots[name]) for name in spec.switches if name != parts.TILT},
        holes={name: Hole(crop.place(spot), kit.build.light) for name, spot in lights.items()},
    )


def _face(spec: AlarmeSpec, square: float) -> tuple[Picture, Crop]:
    """The floor and one square around it. The box hides those of the city, so it shows them."""
    grid, (column, row) = spec.bank.grid, position_of(spec.bank.safe)

    def around(picture: Picture) -> Crop:
        x, y = picture.spots[parts.SAFE]
        left, top = x - HALF - (column + 1) * SQUARE, y - HALF - (grid.rows - row) * SQUARE
        return Crop(left, top, (grid.columns + 2) * SQUARE, (grid.rows + 2) * SQUARE, square)

    drawn = spec.pictures()
    city = drawn.get("city")
    face = city if city and around(city).holds(city.spots[parts.ALARM_LIGHT]) else drawn["bank"]
    return face, around(face)


def _beside(hideout: Point, picture: Picture, crop: Crop) -> Point:
    """The side of a hideout that is furthest from any other place."""
    x, y = hideout
    sides = (x - BESIDE, y), (x + BESIDE, y), (x, y - BESIDE), (x, y + BESIDE)
    others = [
        at for name, at in picture.spots.items() if at != hideout and name != parts.ALARM_LIGHT
    ]
    return max(filter(crop.holds, sides), key=lambda side: min(dist(side, at) for at in others))
