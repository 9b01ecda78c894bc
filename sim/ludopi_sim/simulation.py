"""Carry out steps on the real daemon."""

from collections import deque
from collections.abc import Iterable, Mapping, Set
from random import Random
from typing import assert_never

from ludopi.daemon import Daemon
from ludopi.errors import LudopiError
from ludopi.events import Event, Fault, Recovered
from ludopi.games.command import Command
from ludopi.games.game import Game
from ludopi.hal import Lag, Output, Value, off_value
from ludopi.store.store import Store
from ludopi.table.table import Table
from ludopi.table.witness import Witness
from ludopi.units import NEVER, SECOND, Micros
from ludopi_sim import hand, steps
from ludopi_sim.chance import RiggedChance
from ludopi_sim.clock import Clock
from ludopi_sim.contacts import Contacts
from ludopi_sim.expectations import ExpectationFailed, Unmatched, check_output
from ludopi_sim.lines import Line
from ludopi_sim.mishaps import FaultyHal, LaggingStore
from ludopi_sim.options import Options, Setup
from ludopi_sim.transcript import Transcript
from ludopi_sim.world.world import World


class Simulation:
    def __init__(
        self,
        setup: Setup,
        options: Options,
        clock: Clock,
        store: Store,
        transcript: Transcript,
        witness: Witness | None = None,
    ) -> None:
        self._setup = setup
        self._box = box = setup.box
        self._clock = clock
        self._store = LaggingStore(store)
        self._transcript = transcript
        self._witnesses = {box.game: witness} if witness else {}
        # Streams of their own, so that no noise, rattling or wandering changes a draw.
        self._chance = RiggedChance(Random(options.seed))
        self._hand = Random(f"hand {options.seed}")
        noise = Random(f"noise {options.seed}") if options.noise else None
        self._contacts = Contacts(box.switches, noise)
        self._world = _world_of(setup, self._contacts, Random(f"world {options.seed}"))
        self._unfelt = deque[Output]()  # By the world, which waits until a step is told whole.
        self._unmatched = Unmatched(reveal=options.reveal)
        self._hal = FaultyHal(box.switches, box.outputs)
        self._faults: dict[str, Fault] = {}
        self._midway = False
        self._daemon: Daemon | None = None
        self._powered_at: Micros = 0  # By the clock. Every other time here counts from it.
        self._now: Micros = 0

    @property
    def outputs(self) -> Mapping[str, Value]:
        return self._hal.outputs

    @property
    def closed(self) -> Set[str]:
        return self._contacts.closed

    @property
    def game(self) -> Game:
        self.power_on()
        assert self._daemon
        return self._daemon.game(self._box.game)

    @property
    def wake_at(self) -> Micros:
        """When, by the clock, `catch_up` next has something to do."""
        return self._powered_at + self._deadline()

    def catch_up(self) -> None:
        self._run_until(self._elapsed())

    def do(self, line: Line, step: steps.Step) -> None:
        try:
            if not (self._daemon or isinstance(step, steps.BeforePowerOn)):
                self.power_on()
            now = self._elapsed()
            if now > self._now:
                self._run_until(now)
            self._transcript.step(now, step)
            if instead := self._carry_out(step):
                when = self._now / SECOND
                raise ExpectationFailed(f"{line}\nThat failed at {when:.3f} s. {instead}")
        except LudopiError as error:
            error.locate(line.where)
            raise

    def power_on(self) -> None:
        if not self._daemon:
            self._powered_at = self._clock.now()
            self._boot(quietly=self._midway)

    def stop(self) -> None:
        if self._daemon:
            self._daemon.stop(self._now)
        self._store.sync()

    def _carry_out(self, step: steps.Step) -> str | None:
        """For an expectation that fails, return what happened instead."""
        match step:
            case steps.SetContacts():
                for switch in step.switches:
                    self._set(switch, step.closed)
            case steps.Wait():
                self._run_until(self._now + step.duration)
            case steps.ExpectEvent():
                return self._unmatched.check(step)
            case steps.ExpectOutput():
                return check_output(self.outputs, step)
            case steps.Press(switch):
                self._touch(hand.press(switch))
            case steps.Move(start, end):
                self._touch(hand.move(start, end))
            case steps.Glitch(switch, duration):
                self._contacts.noise.flip(self._now, switch, (0, duration))
                self._run_until(self._now + duration)
            case steps.Shake():
                tilt = str(self._box.tilt_switch)
                self._touch(hand.shake(tilt, tilt in self._contacts.closed, self._hand))
            case steps.Hot(layout):
                self._chance.dictated_layout = layout
            case steps.Dice(faces):
                self._chance.dictate(faces)
            case steps.Lots(numbers):
                self._chance.dictated_lots += numbers
            case Fault() | Recovered() | Lag() | steps.Disk():
                self._suffer(step)
                self._notice()
            case steps.Restore(saved):
                self._store.save(self._box.game, saved)
                self._store.sync()
            case steps.Staging.MIDWAY:
                self._midway = True
            case steps.Staging.NO_PHYSICS:
                self._world = World(self._setup._replace(supply=NEVER))
            case steps.Reboot():
                self._cut_power()
                self._boot(quietly=False)
            case Command():
                assert self._daemon
                self._daemon.obey(self._now, self._box.game, step)
                self._drive_world()
                self._run_until(self._now)
            case steps.Mark():
                pass
            case _:
                assert_never(step)
        return None

    def _suffer(self, mishap: steps.Mishap) -> None:
        if isinstance(mishap, steps.Disk):
            if mishap is not steps.Disk.SYNC:
                self._store.is_slow = mishap is steps.Disk.SLOW
            if mishap is not steps.Disk.SLOW:
                self._store.sync()
            return
        self._hal.tell(mishap)
        self._faults.pop(mishap.part, None)
        if isinstance(mishap, Fault):
            self._faults[mishap.part] = mishap

    def _boot(self, *, quietly: bool) -> None:
        self._hal = FaultyHal(self._box.switches, self._box.outputs)
        self._contacts.connect(self._now, self._hal)
        for fault in self._faults.values():
            self._hal.tell(fault)
        table = Table(self._box, self._setup.settings, self._chance, self._setup.servos)
        self._daemon = Daemon([table], self._hal, self._store, self._report, (), self._witnesses)
        self._daemon.start(self._now, quietly=quietly)
        self._drive_world()

    def _cut_power(self) -> None:
        """The daemon gets no last word; the parts go dark by themselves."""
        for name, value in self.outputs.items():
            if value != off_value(name):
                self._report(self._now, self._box.game, Output(name, off_value(name)))
        self._drive_world()
        self._world.lose_power()
        self._store.lose_power()

    def _touch(self, touches: Iterable[hand.Touch]) -> None:
        for switch, closed, then in touches:
            self._set(switch, closed)
            self._run_until(self._now + then)

    def _set(self, switch: str, closed: bool) -> None:
        self._world.feel_hand(self._now, switch, closed=closed)
        self._contacts.set(self._now, switch, closed=closed)
        self._notice()

    def _notice(self) -> None:
        if self._daemon:
            self._daemon.step(self._now)
            self._drive_world()

    def _deadline(self) -> Micros:
        if not self._daemon:
            return NEVER
        return min(self._daemon.deadline, self._contacts.noise.deadline, self._world.deadline)

    def _run_until(self, end: Micros) -> None:
        if not self._daemon:
            return
        while (moment := self._deadline()) <= end:
            self._advance_to(moment)
            if moment >= self._contacts.noise.deadline:
                self._contacts.tick(moment)
            self._daemon.step(moment)
            self._drive_world()
        self._advance_to(end)

    def _advance_to(self, moment: Micros) -> None:
        self._clock.sleep_until(self._powered_at + moment)
        self._now = moment
        self._world.run_to(moment)

    def _drive_world(self) -> None:
        while self._unfelt:
            self._world.drive(self._now, self._unfelt.popleft())

    def _elapsed(self) -> Micros:
        """By the clock. On the real one, that is a little after the moment being simulated."""
        return self._clock.now() - self._powered_at if self._daemon else 0

    def _report(self, now: Micros, game: str, news: Output | Event) -> None:
        if isinstance(news, Event):
            self._unmatched.add(now, news)
            self._world.hear(news)
        else:
            self._unfelt.append(news)
        self._transcript.news(self._elapsed(), news, self._contacts.closed)


def _world_of(setup: Setup, contacts: Contacts, random: Random) -> World:
    if setup.box.game != "cafard":
        return World(setup)
    from ludopi_sim.world.kitchen import KitchenWorld  # The bank starts sooner without it.

    return KitchenWorld(setup, contacts, random)
