"""What a homemade game declares, checked, and turned into a GameSpec."""

import keyword
import re
from collections.abc import Collection, Mapping, Sequence, Set
from dataclasses import make_dataclass
from typing import ClassVar

from ludopi.core.events import FAULT_REASONS, SECRET_FIELDS, Event, Fault, Recovered
from ludopi.core.game import Chance, Game, GameSpec, Review
from ludopi.core.hal import BACKEND_PARTS
from ludopi.errors import BadInput, located
from ludopi.games.homemade.play import HomemadePlay
from ludopi.games.homemade.table_game import TableGame
from ludopi.parts.servo import Servo
from ludopi.settings import Settings
from ludopi.text.parse import quote
from ludopi.text.toml import Node

WORD, NAME = r"[a-z0-9][a-z0-9_-]*", r"[a-z][a-z0-9_]*"
# The steps that a story tells, the table's own events, and the keys of a JSON record.
TAKEN_EVENTS = {"close", "open", "press", "move", "reboot", "no", "fault", "recovered"}
TAKEN_FIELDS = {"t", "event", "game", "out", "mark", "name", "fields", "part", "why"}
TAKEN_FIELDS |= {*SECRET_FIELDS, *keyword.kwlist}


class Declaration:
    def __init__(self, game: str, rules: type[TableGame]) -> None:
        _words("the entry point", [game])
        self.buzzer = f"{game}.buzzer"
        switches = _words("switches", rules.switches, taken={"buzzer"})
        self.switches = {name: f"{game}.{name}" for name in switches}
        self.lights = {name: f"{game}.light.{name}" for name in _words("lights", rules.lights)}
        self.die = _words("die", rules.die)
        self.fields: dict[str, dict[str, tuple[str, ...] | None]] = {}  # None is for a number.
        for event in _words("events", _keys("events", rules.events), NAME, TAKEN_EVENTS):
            with located(f"the event {event}"):
                kinds = rules.events[event]
                self.fields[event] = {
                    field: None if kinds[field] is int else _words(field, kinds[field])
                    for field in _words("its fields", _keys("it", kinds), NAME, TAKEN_FIELDS)
                }
        self.events: dict[str, type[Event]] = {
            event: make_dataclass(event, list(fields), bases=(Event,), eq=False, repr=False)
            for event, fields in self.fields.items()
        }
        self.field_words = self._words_by_field()

    def _words_by_field(self) -> dict[str, list[str]]:
        kinds = [kind for fields in self.fields.values() for kind in fields.items()]
        known: dict[str, list[str]] = {}
        for field, words in kinds:
            if words is not None and (field, None) in kinds:
                raise BadInput(f"the field {field} holds words and numbers. Give it two names.")
            if words is not None:
                known[field] = list(dict.fromkeys([*known.get(field, ()), *words]))
        return known


def _keys(what: str, table: object) -> list[object]:
    if not isinstance(table, Mapping):
        raise BadInput(f'{what} must be a dict. Write events = {{"hit": {{"score": int}}}}.')
    return list(table)


def _words(
    what: str, words: object, pattern: str = WORD, taken: Collection[str] = ()
) -> tuple[str, ...]:
    """A set won't do: its order changes from run to run, and with it what a seed rolls."""
    if not isinstance(words, list | tuple):
        raise BadInput(f'{what} must be a tuple of words. Write it like ("red", "blue").')
    for word in words:
        if not (isinstance(word, str) and re.fullmatch(pattern, word)):
            raise BadInput(f"{what}: {word!r} won't do. Write text in a to z, digits and _.")
        if word in taken:
            raise BadInput(f"{what}: ludopi has its own use for {quote(word)}. Choose another.")
    return tuple(words)


NO_BOARD = "none"


class HomemadeSpec(GameSpec):
    default_board = board_name = NO_BOARD
    settings = ()
    homemade_rules: ClassVar[type[TableGame]]
    declared: ClassVar[Declaration]

    def __init__(self, board_file: Node) -> None:
        if board_file.children:
            raise board_file.error(f'{self.game} has no board. Choose the board "{NO_BOARD}".')
        declared = self.declared
        self.switches = tuple(declared.switches.values())
        self.outputs = (declared.buzzer, *declared.lights.values())
        self.faces = tuple(dict.fromkeys(declared.die))
        self.field_words = {
            **declared.field_words,
            "why": FAULT_REASONS,
            "part": (*self.switches, *self.outputs, *BACKEND_PARTS),
        }

    def problems(self) -> Sequence[str]:
        return ()

    def review(self) -> Review:
        return Review((), {}, [f"{self.game} has no board."])

    def new_game(self, settings: Settings, chance: Chance, servos: Mapping[str, Servo]) -> Game:
        return HomemadePlay(self.homemade_rules, self.declared, chance)

    def sketch(self, event: Event, closed: Set[str], *, reveal: bool) -> Sequence[str]:
        return ()


def spec_around(name: str, found: object) -> type[GameSpec]:
    if not (isinstance(found, type) and issubclass(found, TableGame)):
        raise BadInput(
            f"the entry point {name} names {found!r}. Name a subclass of ludopi.api.TableGame."
        )
    rules: type[TableGame] = found
    with located(f"{rules.__module__}:{rules.__qualname__}"):
        checked = Declaration(name, rules)

    class Own(HomemadeSpec):
        game = default_kit = name
        homemade_rules, declared = rules, checked
        events = (*checked.events.values(), Fault, Recovered)

    return Own
