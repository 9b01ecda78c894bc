"""Read a scenario line by line. Every name is checked here, before anything runs."""

import dataclasses
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import cast

from ludopi import shelf
from ludopi.errors import BadInput, located
from ludopi.events import FAULT_REASONS, Fault, FaultReason, Recovered
from ludopi.games.command import ANYONE, Command
from ludopi.games.game import Box
from ludopi.hal import BACKEND_PARTS, Lag
from ludopi.kit.servos import POSITIONS
from ludopi.servo import Servo
from ludopi.settings import Assignment
from ludopi.text.spelling import choose, fold
from ludopi.text.values import parse_duration, parse_whole
from ludopi.units import HOUR
from ludopi_sim import steps
from ludopi_sim.expect_steps import read_expectation
from ludopi_sim.json_steps import read_command, read_saved
from ludopi_sim.lines import USAGE, Line
from ludopi_sim.options import Options, Setup, set_up
from ludopi_sim.steps import Step

LONGEST_WAIT = 1000 * HOUR
MOST_PLAYERS = 4
MOST_REMEMBERED = 256
NO_GAME = f"a scenario begins by naming its game. Write: {USAGE['game']}"


def read_game(lines: Iterator[Line], source: str, options: Options) -> Setup:
    for line in lines:
        with located(line.where):
            verb, rest = line.split()
            if verb == "game":
                game, options = _choose_game(rest, Path(source).parent, options)
                break
            if verb:
                raise BadInput(NO_GAME)
    else:
        raise BadInput(f"{source}:1: {NO_GAME}")
    return set_up(game, options)


def _choose_game(text: str, folder: Path, options: Options) -> tuple[type[Box], Options]:
    name, *board = re.split(r"(?i)\s+on\s+", text, maxsplit=1)
    game = shelf.box_type(name)
    if board and options.board is None:
        path = shelf.find_board(game, board[0], beside=folder)
        options = dataclasses.replace(options, board=str(path.absolute()))
    return game, options


class StepReader:
    """Reads the lines after `game`. `set` and `servo` take effect at once, and give no step."""

    def __init__(self, setup: Setup, options: Options) -> None:
        self._servos = dict(setup.servos)
        self.setup = setup._replace(servos=self._servos)
        self._box = box = setup.box
        self._set_flags = options.set_flags
        needs = {
            "shake": box.tilt_switch,
            "hot": box.hot_squares,
            "dice": box.faces,
            "lag": self._servos.keys() & box.parts,
        }
        self._own_verbs = {verb for verb, need in needs.items() if need}
        self._powered = False
        # A long scenario says the same few things again and again, and a contact must not wait.
        self._known: dict[str, Step] = {
            f"{verb} {switch}": steps.SetContacts((switch,), closed=verb == "close")
            for switch in box.switches
            for verb in ("close", "open")
        }

    def read(self, lines: Iterable[Line]) -> Iterator[tuple[Line, Step]]:
        for line in lines:
            if step := self._known.get(line.text) or self._learn(line):
                yield line, step

    def _learn(self, line: Line) -> Step | None:
        with located(line.where):
            step = self._step(*line.split())
        if step and not isinstance(step, steps.Restore | steps.Staging):  # Those can come too late.
            self._powered |= not isinstance(step, steps.BeforePowerOn)
            if len(self._known) >= MOST_REMEMBERED:
                self._known.clear()
            self._known[line.text] = step
        return step

    def _step(self, verb: str, rest: str) -> Step | None:
        match verb, rest.replace(",", " ").split():
            case "", _:
                return None
            case "game", _:
                raise BadInput("the game is already chosen. Remove this line.")
            case "set" | "servo" | "saved" | "midway" | "physics", _ if self._powered:
                what = "settings" if verb == "set" else verb
                raise BadInput(
                    f"{what} can't change once the table is on. "
                    "Move this line above the first expect, and the first step that takes time."
                )
            case "servo", [name, way]:
                positions = POSITIONS[choose("way", way, POSITIONS)]
                self._servos[choose("servo", name, self._servos)] = Servo(positions)
                return None
            case "saved", [_, *_]:
                return steps.Restore(read_saved(rest, self.setup))
            case "midway", []:
                return steps.Staging.MIDWAY
            case "physics", [word] if fold(word) == "off":
                return steps.Staging.NO_PHYSICS
            case "set", [_, *_]:
                self._set(rest)
                return None
            case "close" | "open", [_, *_] as names:
                return steps.SetContacts(tuple(map(self._switch, names)), verb == "close")
            case "wait", [_, *_]:
                return steps.Wait(parse_duration(rest, 0, LONGEST_WAIT))
            case "press", [name]:
                return steps.Press(self._switch(name))
            case "move", [start, end]:
                return steps.Move(self._switch(start), self._switch(end))
            case "shake" | "hot" | "dice" | "lag", _ if verb not in self._own_verbs:
                raise BadInput(f"{self._box.game} has no step {verb}. Remove this line.")
            case "shake", []:
                return steps.Shake()
            case "hot", [word] if fold(word) == "random":
                return steps.Hot(None)
            case "hot", [_, *_] as squares:
                return steps.Hot(frozenset(map(self._square, squares)))
            case "dice", [_, *_] as faces:
                return steps.Dice(tuple(choose("face", face, self._box.faces) for face in faces))
            case "lots", [_, *_] as numbers:
                return steps.Lots(tuple(parse_whole(number, 1, 10**6) for number in numbers))
            case "reboot", []:
                return steps.Reboot()
            case "fault", [part, why]:
                return Fault(self._part(part), cast(FaultReason, choose("why", why, FAULT_REASONS)))
            case "recover", [part]:
                return Recovered(self._part(part))
            case "lag", [name]:
                return Lag(choose("servo", name, self._servos))
            case "disk", [word]:
                return steps.Disk(choose("speed", word, [each.value for each in steps.Disk]))
            case "command", _ if rest.startswith("["):
                return read_command(rest)
            case "command", [player, order, *words] if player.isdigit():
                return self._command(order, words, parse_whole(player, 1, MOST_PLAYERS))
            case "command", [order, *words]:
                return self._command(order, words, ANYONE)
            case "mark", _:
                return steps.Mark(rest)
            case "expect", [_, *_]:
                if step := read_expectation(_join_pairs(rest).split(), self._box):
                    return step
        raise BadInput(f"{verb} has too many words, or too few. Write: {USAGE[verb]}")

    def _set(self, text: str) -> None:
        for pair in re.split(r"\s+(?=\S+=)", _join_pairs(text)):
            self.setup.settings.assign(Assignment.parse(pair))
        self.setup.settings.assign_flags(self._set_flags)  # They win.

    def _command(self, verb: str, words: list[str], player: int) -> Command:
        return Command(choose("command", verb, self._box.verbs), tuple(map(fold, words)), player)

    def _switch(self, name: str) -> str:
        return choose("switch", name, self._box.switches)

    def _part(self, name: str) -> str:
        return choose("part", name, (*BACKEND_PARTS, *self._box.switches))

    def _square(self, name: str) -> str:
        is_switch = fold(name) in self._box.switches
        square = name.partition(".")[2] if is_switch else name
        return choose("square", square, self._box.hot_squares)


def _join_pairs(text: str) -> str:
    """`a = b, c` becomes `a=b,c`. In `a= b=c`, a stays empty."""
    text = re.sub(r"\s*,\s*", ",", re.sub(r"\s+=", "=", text))
    return re.sub(r"=\s+(?!\S*=)", "=", text)
