"""A scenario's lines: where each is, how long it may be, and its verb."""

import re
from collections.abc import Iterable, Iterator

from ludopi.errors import BadInput, located
from ludopi.store import save_file
from ludopi.text.spelling import choose

LONGEST_LINE = 2000
HOLDS_JSON = ("saved {", "command [")

USAGE = {
    "game": "game alarme, or game cafard",
    "set": "set KEY=VALUE",
    "close": "close SWITCH...",
    "open": "open SWITCH...",
    "wait": "wait DURATION",
    "press": "press SWITCH",
    "move": "move FROM TO",
    "shake": "shake",
    "hot": "hot SQUARE..., or hot random",
    "dice": "dice FACE...",
    "lots": "lots NUMBER...",
    "reboot": "reboot",
    "fault": "fault PART WHY",
    "recover": "recover PART",
    "lag": "lag SERVO",
    "disk": "disk slow|sync|fast",
    "servo": "servo OUTPUT both|left|right",
    "saved": "saved JSON",
    "midway": "midway",
    "physics": "physics off",
    "command": "command [PLAYER] VERB [WORD]...",
    "mark": "mark TEXT",
    "expect": "expect [no] EVENT [FIELD=VALUE]..., or expect OUTPUT on|off|VALUE",
}


class Line:
    __slots__ = ("_number", "_source", "text")

    def __init__(self, source: str, text: str, number: int | None = None) -> None:
        self._source, self.text, self._number = source, text, number

    @property
    def where(self) -> str:
        return f"{self._source}:{self._number}" if self._number else self._source

    def split(self) -> tuple[str, str]:
        """Its verb and the rest. Both are empty if it is blank, or only a comment."""
        _refuse_if_long(self.text)
        verb, *rest = self.text.partition("#")[0].split(maxsplit=1) or [""]
        return verb and choose("step", verb, USAGE), "".join(rest).strip()

    def __str__(self) -> str:
        return " ".join(self.split()).strip()


def numbered(texts: Iterable[str], source: str) -> Iterator[Line]:
    for number, text in enumerate(texts, start=1):
        if text:
            yield Line(source, text, number)


def lines_in(text: str, source: str) -> Iterator[Line]:
    """A line that is too long is refused at once, however many come before it."""
    number, counted = 1, 0
    for long in re.finditer(rf"\n([^\n]{{{LONGEST_LINE + 1},}})", "\n" + text):
        number, counted = number + text.count("\n", counted, long.start()), long.start()
        with located(f"{source}:{number}"):
            _refuse_if_long(long[1])
    return numbered(text.split("\n"), source)


def _refuse_if_long(text: str) -> None:
    longest = save_file.LARGEST if text.startswith(HOLDS_JSON) else LONGEST_LINE
    if len(text) > longest:
        raise BadInput(f"this line is over {longest} characters. Split it.")
