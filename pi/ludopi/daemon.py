"""Joins tables, one for each game, to a HAL and a store. Whoever runs it brings the clock.

A table meets each of its deadlines exactly, and takes one signal at a time. So its inputs and their
times are all that a replay needs, however late the real daemon woke.
"""

from collections.abc import Callable, Mapping, Sequence

from ludopi.clock import RealClock
from ludopi.events import Event
from ludopi.games.command import Command
from ludopi.games.game import Game, Saved
from ludopi.hal import Edge, Hal, Output, Signal
from ludopi.store.store import Store
from ludopi.table.causes import Cause, PowerOn, Prompt
from ludopi.table.chatter import Chatter
from ludopi.table.table import Reaction, Table
from ludopi.table.witness import Witness
from ludopi.units import MS, NEVER, Micros

Report = Callable[[Micros, str, Output | Event], None]  # When, in which game, and what.

DISK_POLL: Micros = 5 * MS  # While a servo waits for its save.


class Companion:
    """Runs in the daemon's loop, after the tables, so it must never wait."""

    deadline: Micros = NEVER
    descriptors: tuple[int, ...] = ()  # If one of these can be read, its step comes sooner.

    def hear(self, now: Micros, game: str, signals: Sequence[Signal], reaction: Reaction) -> None:
        """A table has been given these signals, and its outputs are written."""

    def step(self, now: Micros, daemon: "Daemon") -> None:
        """Its deadline has come."""

    def close(self) -> None:
        pass


class Daemon:
    def __init__(
        self,
        tables: Sequence[Table],
        hal: Hal,
        store: Store,
        report: Report,
        companions: Sequence[Companion] = (),
        witnesses: Mapping[str, Witness] | None = None,  # By game.
    ) -> None:
        self._tables = tables
        self._companions = companions
        self._witnesses = witnesses or {}
        self._hal = hal
        self._store = store
        self._report = report
        self._chatter = Chatter()
        self._saved: dict[str, Saved] = {}
        self._held_swings: dict[Table, Callable[[], bool]] = {}  # Whether each may go.
        self.deadline: Micros = 0

    def start(self, now: Micros, *, quietly: bool = False) -> None:
        for table in self._tables:
            if self._store.resume(table.name, table.game.restore):
                self._saved[table.name] = table.game.save()
        signals = self._hal.poll(now)
        self._chatter.start(signals)
        for table in self._tables:
            own = [signal for signal in signals if self._concerns(table, signal)]
            self._feed(now, table, PowerOn(own, self._saved.get(table.name), quietly), own)
        self._catch_up(now)

    def step(self, now: Micros) -> None:
        for signal in self._hal.poll(now):
            # A reading comes before whatever is due. Otherwise a spike, followed by a late poll,
            # would pass for a contact that held.
            moment = min(now, self.deadline - 1)
            self._hand_over(moment, self._chatter.sift(moment, signal))
        if now >= self.deadline or self._held_swings:
            self._catch_up(now)
        if now >= self._chatter.deadline:
            self._hand_over(now, self._chatter.rested(now))

    def obey(self, now: Micros, game: str, command: Command) -> Sequence[Event]:
        self._catch_up(now)
        reaction = self._feed(now, self._table(game), command)
        self._catch_up(now)
        return reaction.events

    def game(self, name: str) -> Game:
        return self._table(name).game

    def stop(self, now: Micros) -> None:
        for table in self._tables:
            self._feed(now, table, Prompt.STOP)

    def serve(self, clock: RealClock) -> None:
        """Run until the clock raises Stopped, or something fails. Either way, go dark."""
        powered_at, now = clock.now(), 0
        try:
            self.start(now)
            while True:
                wake_at = min(self.deadline, now + self._hal.poll_period)
                descriptors = self._hal.descriptors
                for companion in self._companions:
                    wake_at = min(wake_at, companion.deadline)
                    descriptors += companion.descriptors
                readable = clock.wait(powered_at + wake_at, *descriptors)
                now = clock.now() - powered_at
                if now > self.deadline:  # Time waits for a late daemon, so no servo has to rush.
                    powered_at, now = powered_at + now - self.deadline, self.deadline
                self.step(now)
                for companion in self._companions:
                    if now >= companion.deadline or (readable and companion.descriptors):
                        companion.step(now, self)
        finally:
            self.stop(max(now, min(clock.now() - powered_at, self.deadline - 1)))

    def _table(self, game: str) -> Table:
        return next(table for table in self._tables if table.name == game)

    def _concerns(self, table: Table, signal: Signal) -> bool:
        if isinstance(signal, Edge):
            return signal.switch in table.parts
        return not table.parts.isdisjoint((signal.part, *self._hal.parts_behind(signal.part)))

    def _hand_over(self, now: Micros, signals: Sequence[Signal]) -> None:
        for signal in signals:
            for table in self._tables:
                if self._concerns(table, signal):
                    self._feed(now, table, signal, (signal,))
                    self._run_until(now, table)
        self._set_deadline(now)

    def _catch_up(self, now: Micros) -> None:
        for table in self._tables:
            self._run_until(now, table)
        self._set_deadline(now)

    def _run_until(self, now: Micros, table: Table) -> None:
        while True:
            if table.deadline <= now:
                self._feed(table.deadline, table, Prompt.DUE)
            elif table in self._held_swings and self._held_swings[table]():
                del self._held_swings[table]
                self._feed(now, table, Prompt.SAVED)
            else:
                return

    def _set_deadline(self, now: Micros) -> None:
        self.deadline = self._chatter.deadline
        for table in self._tables:
            if table.deadline < self.deadline:
                self.deadline = table.deadline
        if self._held_swings:
            self.deadline = min(self.deadline, now + DISK_POLL)

    def _feed(
        self, now: Micros, table: Table, cause: Cause, signals: Sequence[Signal] = ()
    ) -> Reaction:
        if witness := self._witnesses.get(table.name):
            witness.foresee(now, table, cause)
        reaction = table.react(now, cause)
        if reaction.outputs:  # The alarm comes first.
            for output in reaction.outputs:
                self._hal.write(*output)
            self._hal.flush()
        if reaction.worth_saving:
            self._save(table, before_swing=reaction.holds_swing)
        if witness:
            witness.hear(now, table, cause, reaction)
        for output in reaction.outputs:
            self._report(now, table.name, output)
        for event in reaction.events:
            self._report(now, table.name, event)
        for companion in self._companions:
            companion.hear(now, table.name, signals, reaction)
        return reaction

    def _save(self, table: Table, *, before_swing: bool) -> None:
        saved = table.game.save()
        if not table.game.swing:
            self._held_swings.pop(table, None)
        if before_swing:
            self._held_swings[table] = self._store.safeguard(table.name, saved)
        elif saved != self._saved.get(table.name):
            self._store.save(table.name, saved)
        self._saved[table.name] = saved
