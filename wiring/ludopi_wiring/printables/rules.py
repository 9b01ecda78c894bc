"""A game's rules, lights and sounds for the family: one page in each language."""

import re
import tomllib
from collections.abc import Collection, Iterable, Mapping
from html import escape
from typing import Any

from ludopi.art import tag
from ludopi.story import LANGUAGES
from ludopi_wiring.folder import Sheet
from ludopi_wiring.printables.drawing import HERE, document

CASTS = {
    "alarme": ("burglar-1", "burglar-2", "ingot", "burglar-3", "burglar-4", "policeman"),
    "cafard": ("cheese", "bread", "bug", "fish", "chocolate", "chef"),
}


def rules_sheet(game: str, figures: Mapping[str, int], without: Collection[str] = ()) -> Sheet:
    """`figures` go into the sentences, and `without` names sections to leave out."""
    catalogues = {
        language: tomllib.loads((HERE / f"words/{language}.toml").read_text(encoding="utf-8"))
        for language in LANGUAGES
    }
    pages = (
        tag("article", _Page(figures).write(game, words, without), lang=language)
        for language, words in catalogues.items()
    )
    title = f"{catalogues['en'][game]['title']}: rules, lights and sounds, in English and French"
    content = document(title, "rules", "\n".join(pages), page="margin: 11mm")
    return Sheet(f"{game}-rules.html", title, content)


class _Page:
    def __init__(self, figures: Mapping[str, int]) -> None:
        self._figures = figures

    def write(self, game: str, catalogue: Mapping[str, Any], without: Collection[str]) -> str:
        words = catalogue[game]
        cast = "".join(map(_icon, CASTS[game]))
        sections = (
            self._section(section)
            for key, section in words["sections"].items()
            if key not in without
        )
        rows = (self._row("td", cells) for cells in words["signals"].values())
        return "\n".join(
            [
                tag("header", self._say("h1", words["title"]) + cast),
                self._say("p", words["aim"], class_="aim"),
                tag("div", "\n".join(sections), class_="rules"),
                tag("table", "\n".join([self._row("th", words["signals_head"]), *rows])),
                self._say("footer", catalogue["safety"]),
            ]
        )

    def _section(self, section: Mapping[str, Any]) -> str:
        rules = (self._say("li", rule, data_rule=key) for key, rule in section["rules"].items())
        return self._say("h2", section["title"]) + tag("ol", "\n".join(rules))

    def _row(self, kind: str, cells: Iterable[str]) -> str:
        return tag("tr", "".join(self._say(kind, cell) for cell in cells))

    def _say(self, element: str, text: str, **attributes: object) -> str:
        unbroken = re.sub(r" ([:;!?])", "\N{NO-BREAK SPACE}\\1", escape(text, quote=False))
        return tag(element, re.sub(r"\{([\w-]+)\}", self._fill, unbroken), **attributes)

    def _fill(self, blank: re.Match[str]) -> str:
        return str(self._figures[blank[1]]) if blank[1] in self._figures else _icon(blank[1])


def _icon(name: str) -> str:
    return tag("svg", tag("use", href=f"#{name}"), class_="icon")
