"""All that the players can see of the bank and the city."""

from typing import Any, Literal, TypedDict

from ludopi.games.alarme.city import FLOOR, City
from ludopi.games.alarme.parts import BURGLAR, HIDEOUT_COLOUR
from ludopi.games.alarme.position import HIDE, MOVE, RACE, WALK, Position, Routes, pieces_at_hand
from ludopi.games.alarme.referee import Referee, free_hideouts

RANG_COST = 10  # More than a whole path of untrodden squares.


class BankView(TypedDict):
    """With no referee."""

    mode: Literal["table"]
    actors: list[int]
    difficulty: str
    under_way: bool
    armed: bool
    siren: bool
    rung: str | None
    chase: bool
    lit: list[str]


class Moves(TypedDict):
    next: list[str]
    ends: dict[str, list[str]]  # The path to each.


class Walk(TypedDict):
    piece: str | None
    path: list[str]


class RefereeView(TypedDict):
    actors: list[int]
    players: int
    phase: str
    player: int
    die: int | None
    left: int
    opening: list[int | None]
    burglars: list[str]
    police: list[str]
    sentences: list[str]
    holder: int | None
    tries: int
    racers: list[int]
    rang: list[str]
    quiet: list[str]
    winner: int | None
    chase: bool
    lit: list[str]
    moves: dict[str, Moves]  # By piece.
    walk: Walk | None
    hideout: str | None
    can_undo: bool
    undoer: int | None
    can_unroll: bool


class CityView(RefereeView):
    """With a referee."""

    mode: Literal["refereed"]
    difficulty: str
    under_way: bool
    armed: bool
    siren: bool
    rung: str | None
    restart: bool


def view_of(referee: Referee) -> dict[str, Any]:
    """The referee's part."""
    position = referee.position.copy()  # A view must not change once it has been given out.
    phase = position.phase
    view = RefereeView(
        actors=position.actors,
        players=len(position.players),
        phase=phase,
        player=position.player,
        die=position.die,
        left=position.left,
        opening=position.opening,
        burglars=position.burglars,
        police=position.police,
        sentences=position.sentences,
        holder=position.holder,
        tries=position.tries,
        racers=position.racers,
        rang=position.rang,
        quiet=position.quiet,
        winner=position.winner,
        chase=bool(position.holder),
        lit=position.lit if phase == RACE else [],
        moves=_moves(referee.city, position) if phase == MOVE else {},
        walk=Walk(piece=position.piece, path=position.path) if phase == WALK else None,
        hideout=HIDEOUT_COLOUR[free_hideouts(position)[0]] if phase == HIDE else None,
        can_undo=bool(referee.past),
        undoer=referee.past[-1].player if referee.past else None,
        can_unroll=referee.can_unroll,
    )
    return dict(view)


def _moves(city: City, position: Position) -> dict[str, Moves]:
    known = dict.fromkeys((*position.quiet, *city.never_hot), 0)
    known |= dict.fromkeys(position.rang, RANG_COST)

    def risk(place: str) -> float:
        return known.get(place, city.places[place].kind == FLOOR)

    moves = {}
    for piece in pieces_at_hand(position):
        routes = Routes(city, position, piece)
        if first_steps := routes.first_steps():
            ends = routes.ends(risk if piece == BURGLAR else lambda place: 0)
            moves[piece] = Moves(next=first_steps, ends={e: list(p) for e, p in ends.items()})
    return moves
