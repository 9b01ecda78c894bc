"""One game, from the deal to the win: all that the rules remember."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ludopi.core.events import FAULT_REASONS, FaultReason
from ludopi.core.game import DIFFICULTIES, NORMAL, Chance, Saved
from ludopi.errors import UnusableSave
from ludopi.games.cafard.board import GRID, Kitchen, Menu
from ludopi.games.cafard.cutlery import Cutlery
from ludopi.games.cafard.parts import (
    BUTTONS,
    CHEF_FACES,
    FEWEST_PLAYERS,
    FOODS,
    HOLE,
    HUNT,
    PLAYERS,
    STEPS,
    VARIANTS,
)

STEP, MEAL, UTENSIL, PASS = MOVES = ("step", "meal", "utensil", "pass")


class Lineup(NamedTuple):
    players: int
    variant: str


class Move(NamedTuple):
    """One that can be taken back, with the match as it was just before."""

    kind: str
    player: int
    score: int
    square: str
    rolls: int
    chef_rolls: int
    face: str | None
    steps: int
    may_turn: bool
    utensil: str | None  # If one turned,
    aim: int  # from here.


@dataclass
class Match:
    variant: str
    menus: tuple[Menu, ...]  # In the hunt, a menu is one food: the player's trap.
    scores: list[int]  # Foods eaten, or bugs trapped.
    player: int  # From 1.
    square: str  # The bug's last good one.
    begun: bool = False
    won: bool = False
    difficulty: str = NORMAL
    chef_face: str | None = None  # The last one.
    # The turn:
    rolls: int = 0
    chef_rolls: int = 0  # In the simultaneous variant, only those that showed the chef.
    # The roll:
    face: str | None = None
    steps: int = 0
    may_turn: bool = False
    waiting_utensil: str | None = None  # Its button was pressed, and the bug is in its way.
    moves: list[Move] = field(default_factory=list)  # Those that can still be taken back.
    # The hunt:
    loose: bool = False

    @classmethod
    def deal(cls, kitchen: Kitchen, lineup: Lineup, first: int | None, chance: Chance) -> "Match":
        """C1 and H1. If the chosen first player isn't at the table, it goes by lot."""
        players = range(1, lineup.players + 1)
        if first is None or first not in players:
            (first,) = chance.lots(players, 1)
        if lineup.variant == HUNT:
            menus: list[Menu] = [(trap,) for trap in FOODS[: lineup.players]]
        else:
            arrow, *others = kitchen.menus
            menus = chance.lots(others, lineup.players - 1)
            menus.insert(first - 1, arrow)
        return cls(lineup.variant, tuple(menus), [0] * len(menus), first, kitchen.places[HOLE])

    @property
    def lineup(self) -> Lineup:
        return Lineup(len(self.menus), self.variant)

    @property
    def next_player(self) -> int:
        return self.player % len(self.menus) + 1

    @property
    def wants(self) -> str:
        """The player's next food, or the hole. In the hunt, the player's trap."""
        courses = (*self.menus[self.player - 1], HOLE)
        return courses[0 if self.variant == HUNT else self.scores[self.player - 1]]

    @property
    def is_spent(self) -> bool:
        """Whether nothing is left of the roll."""
        return not (self.steps or self.may_turn)

    def remember(self, kind: str, utensil: str | None = None, aim: int = 0) -> None:
        turn = self.player, self.scores[self.player - 1], self.square, self.rolls, self.chef_rolls
        self.moves.append(Move(kind, *turn, self.face, self.steps, self.may_turn, utensil, aim))

    def take_back(self) -> Move:
        move = self.moves.pop()
        if move.player != self.player:  # Within a turn, the chef's count stands.
            self.player, self.rolls, self.chef_rolls = move.player, move.rolls, move.chef_rolls
        self.scores[self.player - 1], self.square = move.score, move.square
        self.face, self.steps, self.may_turn = move.face, move.steps, move.may_turn
        return move

    def drop_roll(self) -> None:
        self.face, self.steps, self.may_turn, self.waiting_utensil = None, 0, False, None

    def pass_turn(self) -> None:
        self.drop_roll()
        self.player, self.rolls, self.chef_rolls = self.next_player, 0, 0


class SavedKitchen(NamedTuple):
    match: Match
    configured: Lineup  # What the settings said at the deal.
    angles: dict[str, tuple[int, int | None]]  # By utensil: its aim, and where it rests.
    stuck: frozenset[str]
    dead: frozenset[str]
    buttons: Mapping[str, FaultReason]  # The broken ones.
    unchecked: frozenset[str]  # Utensils.

    def dump(self, kitchen: Kitchen) -> Saved:
        """The keys are the file's format, so they are written out."""
        match, (players, variant) = self.match, self.configured
        moves = [
            {"kind": move.kind, "score": move.score, **_dump_turn(move)}
            | {"utensil": move.utensil, "aim": move.aim}
            for move in match.moves
        ]
        rare = {
            "dead": sorted(self.dead),
            "buttons": dict(self.buttons),
            "unchecked": sorted(self.unchecked),
        }
        return {
            "board": kitchen.plan,
            "match": {
                "variant": match.variant,
                "menus": match.menus,
                "scores": list(match.scores),
                "begun": match.begun,
                "won": match.won,
                "difficulty": match.difficulty,
                "chef_face": match.chef_face,
                **_dump_turn(match),
                "waiting_utensil": match.waiting_utensil,
                "moves": moves,
                "loose": match.loose,
            },
            "configured": {"players": players, "variant": variant},
            "angles": self.angles,
            "stuck": sorted(self.stuck),
            **{key: value for key, value in rare.items() if value},
        }

    @classmethod
    def load(cls, saved: Saved, kitchen: Kitchen, cutlery: Cutlery) -> "SavedKitchen":
        if saved.get("board", kitchen.plan) != kitchen.plan:
            raise UnusableSave("is for another board")
        try:
            memory = cls._parse(saved)
            sound = memory._fits(kitchen)
        except (AttributeError, KeyError, TypeError, ValueError):
            sound = False
        if not sound:
            raise UnusableSave("is damaged")
        turns = [(move.utensil, (move.aim,)) for move in memory.match.moves if move.utensil]
        for name, angles in (*memory.angles.items(), *turns):
            if not {*angles} <= {*cutlery.hinges[name].positions, None}:
                raise UnusableSave(f"has {name} where this kit's servo can't go")
        return memory

    @classmethod
    def _parse(cls, saved: Any) -> "SavedKitchen":
        match = Match(**saved["match"])
        match.menus, match.scores = tuple(map(tuple, match.menus)), list(map(int, match.scores))
        match.moves = [Move(**move) for move in saved["match"].get("moves", ())]
        angles = {name: (int(aim), at) for name, (aim, at) in saved["angles"].items()}
        return cls(
            match,
            Lineup(**saved["configured"]),
            angles,
            stuck=frozenset(saved["stuck"]),
            dead=frozenset(saved.get("dead", ())),
            buttons=dict(saved.get("buttons", {})),
            unchecked=frozenset(saved.get("unchecked", ())),
        )

    def _fits(self, kitchen: Kitchen) -> bool:
        match = self.match
        courses = 1 if match.variant == HUNT else len(FOODS)
        return (
            match.variant in VARIANTS
            and FEWEST_PLAYERS <= len(match.menus) == len(match.scores) <= len(PLAYERS)
            and all(len(menu) == courses and {*menu} <= {*FOODS} for menu in match.menus)
            and (match.variant == HUNT or {*match.scores} <= {*range(courses + 1)})
            and match.difficulty in DIFFICULTIES
            and match.chef_face in (*CHEF_FACES, None)
            and self._is_a_turn(match, kitchen)
            and all(self._is_a_turn(m, kitchen) and _is_a_move(m, kitchen) for m in match.moves)
            and match.waiting_utensil in (*kitchen.utensils, None)
            and self.angles.keys() == kitchen.utensils.keys()
            and all(at is None or isinstance(at, int) for _, at in self.angles.values())
            and self.stuck | self.dead <= {*GRID.squares}
            and all(name in BUTTONS and why in FAULT_REASONS for name, why in self.buttons.items())
        )

    def _is_a_turn(self, turn: Match | Move, kitchen: Kitchen) -> bool:
        return (
            turn.player in PLAYERS[: len(self.match.menus)]
            and turn.square in kitchen.floor
            and turn.face in (*STEPS, None)
            and turn.steps in range(max(STEPS.values()) + 1)
            and min(turn.rolls, turn.chef_rolls) >= 0
        )


def _dump_turn(turn: Match | Move) -> dict[str, object]:
    return {
        "player": turn.player,
        "square": turn.square,
        "rolls": turn.rolls,
        "chef_rolls": turn.chef_rolls,
        "face": turn.face,
        "steps": turn.steps,
        "may_turn": turn.may_turn,
    }


def _is_a_move(move: Move, kitchen: Kitchen) -> bool:
    return (
        move.kind in MOVES
        and move.score in range(len(FOODS) + 1)
        and move.utensil in (*kitchen.utensils, None)
        and isinstance(move.aim, int)
    )
