"""A recording says what happened in a scenario's words, which no release changes."""

import json
import re
from collections.abc import Collection, Iterable, Iterator, Mapping

from ludopi.events import Fault, Recovered
from ludopi.games.command import ANYONE, Command
from ludopi.games.game import Box
from ludopi.hal import Edge, Lag, Signal
from ludopi.kit.servos import POSITIONS
from ludopi.servo import Servo
from ludopi.settings import Assignment
from ludopi.table.causes import Cause, PowerOn, Prompt
from ludopi.table.table import settings_of
from ludopi.text.spelling import fold

STOP = "stop"  # A scenario needs no step for it: it ends.
PLAIN_WORD = re.compile(r"[a-z0-9_.]{1,30}")
PLAIN_PLAYERS = range(5)
MOST_PLAIN_WORDS = 30


def setup_steps(
    box: Box, assignments: Iterable[Assignment], servos: Mapping[str, Servo]
) -> Iterator[str]:
    own = {setting.key for setting in settings_of(box)}
    for key, text in assignments:
        if fold(key) in own:
            yield " ".join(f"set {fold(key)}={text}".split())
    ways = {positions: way for way, positions in POSITIONS.items()}
    for name, servo in servos.items():
        if name in box.parts and servo.positions != Servo().positions:
            yield f"servo {name} {ways[servo.positions]}"


def start_steps(start: PowerOn) -> Iterator[str]:
    if start.saved is not None:
        yield f"saved {_as_json(start.saved)}"
    if start.quietly:
        yield "midway"
    yield from map(_signal_step, start.signals)


def step_for(cause: Cause, verbs: Collection[str]) -> str | None:
    """None, if time alone brings it about."""
    match cause:
        case Edge() | Fault() | Recovered() | Lag():
            return _signal_step(cause)
        case Command():
            return _command_step(cause, verbs)
        case Prompt.SAVED:
            return "disk sync"
        case Prompt.STOP:
            return STOP
    return None


def _signal_step(signal: Signal) -> str:
    if isinstance(signal, Edge):
        return f"{'close' if signal.closed else 'open'} {signal.switch}"
    if isinstance(signal, Fault):
        return f"fault {signal.part} {signal.why}"
    return f"{'lag' if isinstance(signal, Lag) else 'recover'} {signal.part}"


def _command_step(command: Command, verbs: Collection[str]) -> str:
    verb, words, player = command
    is_plain = len(words) <= MOST_PLAIN_WORDS and all(map(PLAIN_WORD.fullmatch, words))
    if is_plain and verb in verbs and player in PLAIN_PLAYERS:
        return " ".join(["command", *([] if player == ANYONE else [str(player)]), verb, *words])
    return f"command {_as_json(command)}"


def _as_json(value: object) -> str:
    return json.dumps(value).replace("#", r"\u0023")  # Or the rest would be a comment.
