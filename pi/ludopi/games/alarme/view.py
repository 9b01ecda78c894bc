"""The referee's part of the view."""

from typing import Any

from ludopi.games.alarme.city import FLOOR, City
from ludopi.games.alarme.parts import BURGLAR, HIDEOUT_COLOUR
from ludopi.games.alarme.position import HIDE, MOVE, RACE, WALK, Position, Routes, pieces_at_hand
from ludopi.games.alarme.referee import Referee, free_hideouts

SHOWN = (
    *("phase", "player", "die", "left", "opening", "burglars", "police", "sentences", "holder"),
    *("tries", "racers", "rang", "quiet", "winner"),
)
RANG_COST = 10  # More than a whole path of untrodden squares.


def view_of(referee: Referee) -> dict[str, Any]:
    position = referee.position
    fields = position.dump()
    walk = {"piece": position.piece, "path": fields["path"]}
    return {
        **{key: fields[key] for key in SHOWN},
        "actors": position.actors,
        "players": len(position.players),
        "chase": bool(position.holder),
        "lit": fields["lit"] if position.phase == RACE else [],
        "moves": _moves(referee.city, position) if position.phase == MOVE else {},
        "walk": walk if position.phase == WALK else None,
        "hideout": HIDEOUT_COLOUR[free_hideouts(position)[0]] if position.phase == HIDE else None,
        "can_undo": bool(referee.past),
    }


def _moves(city: City, position: Position) -> dict[str, Any]:
    known = dict.fromkeys((*position.quiet, *city.never_hot), 0)
    known |= dict.fromkeys(position.rang, RANG_COST)

    def risk(place: str) -> float:
        return known.get(place, city.places[place].kind == FLOOR)

    moves = {}
    for piece in pieces_at_hand(position):
        routes = Routes(city, position, piece)
        if first_steps := routes.first_steps():
            ends = routes.ends(risk if piece == BURGLAR else lambda place: 0)
            moves[piece] = {"next": first_steps, "ends": {e: list(p) for e, p in ends.items()}}
    return moves
