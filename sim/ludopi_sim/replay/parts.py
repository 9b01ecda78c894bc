"""Read a recording. A line that is torn or damaged ends its part, and spoils no other."""

import json
import os
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from ludopi.errors import BadInput
from ludopi.files import KIB, read_text
from ludopi.recording.recorder import FORMAT
from ludopi.recording.scribe import Entry
from ludopi.recording.steps import STOP
from ludopi.units import HOUR, Micros

LARGEST_RECORDING = 8192 * KIB
LONGEST_TIME: Micros = 100_000 * HOUR
START_VERBS = ("set", "servo", "saved", "midway", "close", "open", "fault", "recover")
INPUT_VERBS = ("close", "open", "fault", "recover", "lag", "command", "disk", STOP)
DRAW_VERBS = ("hot", "dice", "lots")


@dataclass
class Part:
    where: str
    game: str
    date: str
    began_at: Micros
    start: list[str]
    board: str
    entries: list[tuple[str, Entry]] = field(default_factory=list)  # Each with its file and line.

    @property
    def length(self) -> Micros:
        length: Micros = self.entries[-1][1]["t"] if self.entries else 0
        return length

    @property
    def has_play(self) -> bool:
        return any(entry.get("in", STOP) != STOP or "crashed" in entry for _, entry in self.entries)


def read_parts(path: Path, warn: Callable[[str], None]) -> list[Part]:
    parts: list[Part] = []
    part: Part | None = None
    mend = "Name a file such as alarme.recording, from the state directory of `ludopi run`."
    for number, text in enumerate(_text_of(path).split("\n"), start=1):
        if not (text := text.strip()):
            continue
        where, line = f"{path}:{number}", _parse(text)
        if isinstance(format_number := line.get("format"), int) and format_number > FORMAT:
            part, mend = None, "It is from a newer ludopi: upgrade this one."
            if parts:
                warn(f"{where}: this part is from a newer ludopi, and is left out.")
        elif heading := _heading(where, line):
            parts.append(part := heading)
        elif part and _is_entry(line, earliest=part.length):
            part.entries.append((where, line))
        elif part:
            warn(f"{where}: this line is cut short or damaged, so its part ends before it.")
            part = None
    if not parts:
        raise BadInput(f"{path}: this is no recording that can be read. {mend}")
    return parts


def _text_of(path: Path) -> str:
    try:
        return read_text(path, LARGEST_RECORDING)
    except BadInput:
        is_readable = os.access(path, os.R_OK) and path.is_file()
        if not is_readable or path.stat().st_size > LARGEST_RECORDING:
            raise
        return path.read_bytes().decode(errors="replace")  # A power cut can leave zeros in it.


def _parse(text: str) -> Entry:
    try:
        line = json.loads(text) if text.startswith("{") else {}
    except (ValueError, RecursionError):
        return {}
    return dict(line)


def _heading(where: str, line: Entry) -> Part | None:
    match line:
        case {
            "format": 1,
            "game": str(game),
            "date": str(date),
            "t": int(began_at),
            "start": list(start),
            "board": str(board),
        } if _are_steps(start, START_VERBS) and game.isidentifier() and date.isprintable():
            return Part(where, game, date, min(max(began_at, 0), LONGEST_TIME), start, board)
    return None


def _is_entry(line: Entry, earliest: Micros) -> bool:
    match {"in": STOP, "draws": [], "events": []} | line:
        case {"t": int(moment), "in": step, "draws": list(draws), "events": list(events)}:
            return (
                earliest <= moment <= LONGEST_TIME
                and _are_steps([step], INPUT_VERBS)
                and _are_steps(draws, DRAW_VERBS)
                and all(isinstance(event, dict) and "event" in event for event in events)
            )
    return False


def _are_steps(texts: list[object], verbs: tuple[str, ...]) -> bool:
    return all(
        isinstance(text, str) and text.isprintable() and text.partition(" ")[0] in verbs
        for text in texts
    )
