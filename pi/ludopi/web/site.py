"""What never changes while the daemon runs: the page's files, its words, the boards' pictures."""

from ludopi import registry
from ludopi.story import words_of
from ludopi.web.messages import Message
import json
import tomllib
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from ludopi.core.game import GameSpec
from ludopi.kit.kit import Kit, switch_map
from ludopi.story import LANGUAGES

PROTOCOL = 1
STATIC = Path(__file__).with_name("static")
TYPES = {
    ".html": "text/html; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".json": "application/json",
    ".svg": "image/svg+xml",
}


class File(NamedTuple):
    content_type: str
    content: bytes


class Site:
    """A game's own files are served as `GAME/NAME`. No other name is ever looked up on the disk."""

    def __init__(self, kit: Kit, *, simulated: bool) -> None:
        self.kit = kit
        self._simulated = simulated

    def files(self) -> dict[str, File]:
        contents = _read(STATIC, "")
        specs = self.kit.specs
        for game, spec in specs.items():
            contents |= _read(registry.folder_of(type(spec)) / "page", f"{game}/")
        catalogues = {
            language: {
                **words(language),
                "games": {game: words_of(spec, language).page for game, spec in specs.items()},
            }
            for language in LANGUAGES
        }
        contents["words.json"] = json.dumps(catalogues).encode()
        sprites = "".join(map(registry.sprites_of, [None, *map(type, specs.values())]))
        contents["sprites.svg"] = f'<svg xmlns="http://www.w3.org/2000/svg">{sprites}</svg>'.encode()
        files = {name: File(TYPES[Path(name).suffix], data) for name, data in contents.items()}
        return files | {"": files["index.html"]}

    def hello(self) -> Message:
        return {
            "type": "hello",
            "protocol": PROTOCOL,
            "simulated": self._simulated,
            "games": {game: _about(spec) for game, spec in self.kit.specs.items()},
            "map": switch_map(self.kit),
        }


def _read(folder: Path, prefix: str) -> dict[str, bytes]:
    return {prefix + path.name: path.read_bytes() for path in folder.iterdir() if path.suffix in TYPES}


def _about(spec: GameSpec) -> Message:
    return {
        "outputs": spec.outputs,
        "bot_variants": spec.bot_variants,
        "pictures": {name: picture._asdict() for name, picture in spec.pictures().items()},
        **spec.page_facts(),
    }


@cache
def words(language: str) -> dict[str, Any]:
    return tomllib.loads(
        (Path(__file__).with_name("words") / f"{language}.toml").read_text("utf-8")
    )
