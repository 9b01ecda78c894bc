"""The part of a build pack that is printed, cut and glued: boards, templates and rules."""

from collections.abc import Iterator

from ludopi.core.game import GameSpec
from ludopi.games.alarme.spec import AlarmeSpec
from ludopi.games.cafard.parts import CHEF_COUNT
from ludopi.games.cafard.spec import CafardSpec
from ludopi.kit.kit import Kit
from ludopi_wiring.alarme.printables import MAGNETIC_PAWNS, bank_templates, city_templates
from ludopi_wiring.cafard.printables import BUG, kitchen_templates
from ludopi_wiring.folder import Sheet
from ludopi_wiring.printables.drawing import PAPERS, Template, lay_out
from ludopi_wiring.printables.rules import rules_sheet


def printables(kit: Kit) -> list[Sheet]:
    """A game from another package has none."""
    return [sheet for spec in kit.specs.values() for sheet in _sheets(kit, spec)]


def magnets(kit: Kit) -> int:
    """How many the pawns need."""
    pawns = {AlarmeSpec.game: MAGNETIC_PAWNS, CafardSpec.game: [BUG]}
    return sum(len(pawns.get(game, ())) for game in kit.specs)


def _sheets(kit: Kit, spec: GameSpec) -> Iterator[Sheet]:
    if isinstance(spec, AlarmeSpec):
        yield from _on_each_paper("bank", spec, bank_templates(kit, spec))
        if spec.city:
            yield from _on_each_paper("city", spec, city_templates(kit, spec))
        yield rules_sheet(spec.game, {}, without=() if spec.city else ("city",))
    elif isinstance(spec, CafardSpec):
        yield from _on_each_paper("kitchen", spec, kitchen_templates(kit, spec))
        yield rules_sheet(spec.game, {"chefs": kit.settings()[CHEF_COUNT]})


def _on_each_paper(thing: str, spec: GameSpec, templates: list[Template]) -> Iterator[Sheet]:
    for paper in PAPERS:
        title = f"The {thing} at true size, on {paper.name}"
        content = lay_out(templates, paper, title, source=spec.board_name)
        yield Sheet(f"{thing}-{paper.name.lower()}.html", title, content)
