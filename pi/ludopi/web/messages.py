"""Read what a page sends, trusting none of it: a move, or what the family has chosen."""

import json
import re
import tomllib
import unicodedata
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from enum import StrEnum
from functools import cache
from pathlib import Path
from typing import Any, Literal, NamedTuple, TypeAlias, TypedDict

from ludopi.core.daemon import Store
from ludopi.core.game import ANYONE, LEVELS, PLAYER_COUNTS, Command, GameSpec, Saved
from ludopi.errors import UnusableSave

Message: TypeAlias = Mapping[str, object]
LARGEST = 2048  # Bytes.
MOST_WORDS = 16


class Why(StrEnum):
    MALFORMED = "malformed"
    TOO_LARGE = "too_large"
    TOO_FAST = "too_fast"
    NOT_SIMULATED = "not_simulated"
    OUT_OF_TURN = "out_of_turn"
    BOTS_TURN = "bots_turn"
    PAUSED = "paused"


class Rejection(TypedDict):
    type: Literal["refused"]
    why: str
    detail: str


class BadMessage(Exception):
    def __init__(self, why: Why, detail: str = "") -> None:
        self.message = Rejection(type="refused", why=why.value, detail=detail)


class Press(NamedTuple):
    switch: str


class Move(NamedTuple):
    off: tuple[str, ...]
    on: tuple[str, ...]


class Shake(NamedTuple):
    switch: str


class Hint:
    pass


Action: TypeAlias = Command | Press | Move | Shake | Hint


class Play(NamedTuple):
    game: str
    player: int
    action: Action


class Choose(NamedTuple):
    changes: Mapping[str, object]


def parse(data: str | bytes, specs: Mapping[str, GameSpec]) -> Play | Choose:
    if len(data.encode() if isinstance(data, str) else data) > LARGEST:
        raise BadMessage(Why.TOO_LARGE, f"a message may have {LARGEST} bytes")
    try:
        message = json.loads(data)
    except (ValueError, RecursionError):
        raise BadMessage(Why.MALFORMED, "this is not JSON") from None
    match message:
        case {"type": "family", **changes}:
            return Choose({str(key): value for key, value in changes.items()})
        case {"type": str(), "game": str(game)} if game in specs:
            player = message.get("player", ANYONE)
            if type(player) is not int or not ANYONE <= player <= max(PLAYER_COUNTS):
                raise BadMessage(Why.MALFORMED, "player must be a seat's number")
            return Play(game, player, _action(message, specs[game], player))
    raise BadMessage(Why.MALFORMED, f"send an object with a type, and a game: {', '.join(specs)}")


def _action(message: Mapping[str, object], spec: GameSpec, player: int) -> Action:
    match message:
        case {"type": "command", "verb": str(verb)} if verb in spec.verbs:
            return Command(verb, _words(message.get("words", [])), player)
        case {"type": "press", "switch": switch}:
            return Press(*_switches([switch], spec))
        case {"type": "move", "off": off, "on": on}:
            return Move(_switches(off, spec), _switches(on, spec))
        case {"type": "shake"} if spec.tilt_switch:
            return Shake(spec.tilt_switch)
        case {"type": "hint"}:
            return Hint()
    raise BadMessage(Why.MALFORMED, f"{spec.game} has no such type or verb, or a field is missing")


def _words(words: object) -> tuple[str, ...]:
    if not isinstance(words, list) or len(words) > MOST_WORDS or not all(map(_is_word, words)):
        raise BadMessage(Why.MALFORMED, f"words must be a list of {MOST_WORDS} plain words at most")
    return tuple(words)


def _is_word(word: object) -> bool:
    """A command must come out of a recording as a scenario's line, unchanged."""
    return isinstance(word, str) and re.fullmatch(r"[a-z0-9._]{1,32}", word) is not None


def _switches(names: object, spec: GameSpec) -> tuple[str, ...]:
    if not isinstance(names, list) or not all(name in spec.switches for name in names):
        raise BadMessage(Why.MALFORMED, f"name switches of {spec.game}")
    return tuple(names)


SAVED_AS = "page/family"
SEATS = max(PLAYER_COUNTS)
LONGEST_NAME = 20
FULL_VOLUME = 100
NOT_TEXT = ("Cc", "Cs", "Zl", "Zp")  # Control characters, lone surrogates and line breaks.


@dataclass(frozen=True)
class Family:
    """What a family chooses on the page, apart from what a game keeps in its own save."""

    game: str = ""  # The one on show.
    names: tuple[str, ...] = ("",) * SEATS
    bots: tuple[str | None, ...] = (None,) * SEATS  # By seat: a level, or None for a person.
    volume: int = FULL_VOLUME
    real_dice: bool = False

    def changed(self, changes: Mapping[str, object]) -> "Family":
        """A ValueError names the first key that won't do."""
        family = self
        for key, value in changes.items():
            match key, value:
                case "game", str(game) if game == _tidy(game):
                    family = replace(family, game=game)
                case "names", [str(), str(), str(), str()] as names:
                    family = replace(family, names=tuple(_tidy(str(name)) for name in names))
                case "bots", [_, _, _, _] as bots if all(bot in (None, *LEVELS) for bot in bots):
                    family = replace(family, bots=tuple(str(bot) if bot else None for bot in bots))
                case "volume", int(volume) if 0 <= volume <= FULL_VOLUME:
                    family = replace(family, volume=int(volume))
                case "real_dice", bool(real_dice):
                    family = replace(family, real_dice=real_dice)
                case _:
                    raise ValueError(key)
        return family

    def dump(self) -> Saved:
        return asdict(self)


def load_family(store: Store) -> Family:
    found = [Family()]

    def restore(saved: Saved) -> None:
        try:
            found.append(Family().changed(saved))
        except ValueError:
            raise UnusableSave("is damaged") from None

    store.resume(SAVED_AS, restore)
    return found[-1]


def _tidy(name: str) -> str:
    words = unicodedata.normalize("NFC", name).split()
    text = "".join(c for c in " ".join(words) if unicodedata.category(c) not in NOT_TEXT)
    return text[:LONGEST_NAME]


@cache
def words(language: str) -> dict[str, Any]:
    path = Path(__file__).with_name("words") / f"{language}.toml"
    return tomllib.loads(path.read_text("utf-8"))
