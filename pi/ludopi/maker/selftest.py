"""The self-test from end to end, with no I/O: the live map, the outputs, and the walk."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from ludopi.games.game import Box
from ludopi.hal import OutputKind
from ludopi.kit.kit import Kit
from ludopi.maker.diagnosis import Evidence, output_faults, short_circuits, switch_faults
from ludopi.maker.findings import Finding, Kind, finding
from ludopi.maker.outputs import try_outputs
from ludopi.maker.panel import Panel
from ludopi.maker.places import Places, every_wire_against_every_other
from ludopi.maker.prompts import ENTER, Dialogue, GivenUp, Prompt, Task
from ludopi.maker.walk import CameOff, Walk, walking_order
from ludopi.units import MS, Micros

HELD_FOR: Micros = 15 * MS  # Longer than any bounce, and shorter than any touch.
SETTLING: Micros = 300 * MS
PROBES = 3
WELCOME = (
    "This map is live: try a magnet on it. Then take every piece and magnet off the table, "
    "the ingot and the bug too."
)


class SelfTest:
    def __init__(self, kit: Kit, boxes: Sequence[Box]) -> None:
        kit = replace(kit, boxes={box.game: box for box in boxes})
        scanned, self._meanings = every_wire_against_every_other(kit)
        self.panel = Panel(scanned, HELD_FOR)
        self._places = places = Places(kit)
        self._seen = Evidence()
        self._walk = Walk(self.panel, places, self._meanings, self._seen)
        self._boxes = boxes
        self._tilts = {box.tilt_switch for box in self._boxes}
        self._outputs = [name for box in self._boxes for name in box.outputs]
        self._switches = [name for box in self._boxes for name in walking_order(box)]
        self._boards = [board for board in places.matrices if self._in_matrix(board)]
        self._walkable = list(self._switches)
        self._given_up: list[Finding] = []

    @property
    def parts(self) -> int:
        return len(self._switches) + len(self._outputs)

    @property
    def untested(self) -> int:
        return self.parts - len(self._seen.closed_by) - len(self._seen.answered)

    def findings(self) -> list[Finding]:
        """So far. A tilt switch may rest closed, so only a shake can show it to be stuck."""
        seen = self._seen
        judged = [s for s in self._walkable if s in seen.closed_by or s not in self._tilts]
        return [
            *self._given_up,
            *output_faults(self._places, seen.answered),
            *switch_faults(self._places, seen, judged),
        ]

    def run(self) -> Dialogue[None]:
        yield from self._live_map()
        yield from try_outputs(self.panel, self._places, self._outputs, self._seen.answered)
        self._walk.buzzers = dict(self._working_buzzers())
        try:
            with suppress(GivenUp):
                for board in self._boards:
                    yield from self._try_cable(board)
                yield from self._walk.over(self._walkable)
            yield from self.panel.pause(SETTLING, Prompt(Task.WAIT, "Done"))
            self._walk.watch()
        except CameOff as cable:
            self._given_up.append(finding(self._places, Kind.LOOSE_CABLE, f"{cable.board}.matrix"))

    def _live_map(self) -> Dialogue[None]:
        yield from self.panel.pause(SETTLING, Prompt(Task.WAIT, "Self-test"))
        prompt = Prompt(Task.CLEAR_THE_BOARD, "Self-test", WELCOME, {ENTER: "the table is clear"})
        while (yield replace(prompt, note=self._what_is_closed())) != ENTER:
            pass
        self._seen.at_rest = self._walk.closed
        for board in self._boards:
            self._give_up(board, short_circuits(self._places, board, self._seen.at_rest))

    def _what_is_closed(self) -> str:
        closed = [switch for switch in self._switches if switch in self.panel.closed]
        remarks = [f"Closed: {', '.join(closed) or 'nothing'}."]
        for board in self._boards:
            loop = self._places.contacts.get(f"{board}.loop")
            if loop and str(loop) not in self.panel.closed:
                matrix = self._places.of[f"{board}.matrix"].name
                remarks.append(f"The loop cell of {matrix} reads open: is its cable on?")
        return " ".join(remarks)

    def _try_cable(self, board: str) -> Dialogue[None]:
        """Spare the maker a whole walk over a matrix that is not plugged in."""
        places = self._places
        if any(places.matrix_of(contact) == board for contact in self._seen.at_rest):
            return
        probes: list[str] = []
        for switch in self._in_matrix(board):  # No two share a wire, which might be broken.
            if all({*places.contacts[switch]}.isdisjoint(places.contacts[each]) for each in probes):
                probes.append(switch)
        if len(probes) == 1:  # Its silence might be one dead reed. The walk will tell.
            return
        matrix = f"{board}.matrix"
        title = f"The cable of {places.of[matrix].name}"
        if not (yield from self._walk.any_answers(probes[:PROBES], title)):
            self._give_up(board, [finding(places, Kind.CABLE_OFF, matrix)])

    def _give_up(self, board: str, findings: Sequence[Finding]) -> None:
        if findings:
            self._given_up += findings
            lost = self._in_matrix(board)
            self._walkable = [switch for switch in self._walkable if switch not in lost]

    def _in_matrix(self, board: str) -> list[str]:
        places = self._places
        return [s for s in self._switches if places.matrix_of(places.contacts[s]) == board]

    def _working_buzzers(self) -> Iterator[tuple[str, str]]:
        for box in self._boxes:
            for buzzer in OutputKind.BUZZER.among(box.outputs):
                if self._seen.answered.get(buzzer, buzzer) == buzzer:
                    yield from ((switch, buzzer) for switch in box.switches)
