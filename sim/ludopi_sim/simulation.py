"""Carry out steps on the real daemon."""

from collections import defaultdict, deque
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence, Set
from itertools import count
from random import Random
from typing import Protocol, TypeVar, assert_never

from ludopi.core.daemon import Daemon, Restore, Store, Witness
from ludopi.core.events import Event, Fault, Recovered
from ludopi.core.game import Chance, Command, Game, Saved
from ludopi.core.hal import Lag, Output
from ludopi.core.table import Table
from ludopi.errors import BadInput, LudopiError
from ludopi.parts.base import Value
from ludopi.parts.kinds import off_value
from ludopi.units import NEVER, SECOND, Micros
from ludopi_sim import hand, steps
from ludopi_sim.expectations import ExpectationFailed, Unmatched, check_output
from ludopi_sim.hal import Contacts, SimHal
from ludopi_sim.scenario import Options, Setup
from ludopi_sim.steps import Line
from ludopi_sim.transcript import Transcript
from ludopi_sim.world import World


class Clock(Protocol):
    def now(self) -> Micros: ...

    def sleep_until(self, moment: Micros) -> None: ...


class VirtualClock:
    def __init__(self) -> None:
        self._now: Micros = 0

    def now(self) -> Micros:
        return self._now

    def sleep_until(self, moment: Micros) -> None:
        if moment > self._now:
            self._now = moment


T = TypeVar("T")


class ScriptedChance(Chance):
    def __init__(self, random: Random) -> None:
        super().__init__(random)
        self.dictated_layout: frozenset[str] | None = None
        self.dictated_lots: deque[int] = deque()
        self._faces: defaultdict[str, deque[int]] = defaultdict(deque)  # Their places in the queue.
        self._places = count()

    def dictate(self, faces: Iterable[str]) -> None:
        for face in faces:
            self._faces[face].append(next(self._places))

    def layout(self, draw: Callable[[Random], frozenset[str]]) -> frozenset[str]:
        return self.dictated_layout or super().layout(draw)

    def roll(self, die: Sequence[str]) -> str:
        """Each face waits for the die that has it."""
        if waiting := [(self._faces[face][0], face) for face in die if self._faces[face]]:
            _, face = min(waiting)
            self._faces[face].popleft()
            return face
        return super().roll(die)

    def lots(self, among: Sequence[T], count: int) -> list[T]:
        left = dict(enumerate(among, start=1))
        drawn: list[T] = []
        while self.dictated_lots and len(drawn) < count:
            if (number := self.dictated_lots.popleft()) not in left:
                raise BadInput(
                    f"lot {number} is not in this draw. "
                    f"In the step lots, write one of {', '.join(map(str, left))}."
                )
            drawn.append(left.pop(number))
        return drawn + super().lots(list(left.values()), count - len(drawn))


class FaultyHal(SimHal):
    def tell(self, news: Fault | Recovered | Lag) -> None:
        self._unread.append(news)

    def parts_behind(self, part: str) -> Collection[str]:
        return self.outputs


class LaggingStore(Store):
    def __init__(self, store: Store) -> None:
        self.is_slow = False
        self._store = store
        self._unwritten: dict[str, Saved] = {}

    def resume(self, game: str, restore: Restore) -> bool:
        return self._store.resume(game, restore)

    def save(self, game: str, saved: Saved) -> None:
        self._unwritten[game] = saved
        if not self.is_slow:
            self.sync()

    def safeguard(self, game: str, saved: Saved) -> Callable[[], bool]:
        self.save(game, saved)
        return lambda: game not in self._unwritten

    def sync(self) -> None:
        while self._unwritten:
            self._store.save(*self._unwritten.popitem())

    def lose_power(self) -> None:
        self._unwritten.clear()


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
        self._spec = spec = setup.spec
        self._clock = clock
        self._store = LaggingStore(store)
        self._transcript = transcript
        self._witnesses = {spec.game: witness} if witness else {}
        # Streams of their own, so that no noise, rattling or wandering changes a draw.
        self._chance = ScriptedChance(Random(options.seed))
        self._hand = Random(f"hand {options.seed}")
        noise = Random(f"noise {options.seed}") if options.noise else None
        self._contacts = Contacts(spec.switches, noise)
        self._world = _world_of(setup, self._contacts, Random(f"world {options.seed}"))
        self._unfelt = deque[Output]()  # By the world, which waits until a step is told whole.
        self._unmatched = Unmatched(reveal=options.reveal)
        self._hal = FaultyHal(spec.switches, spec.outputs)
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
        return self._daemon.game(self._spec.game)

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
                tilt = str(self._spec.tilt_switch)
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
                self._store.save(self._spec.game, saved)
                self._store.sync()
            case steps.StartOption.MIDWAY:
                self._midway = True
            case steps.StartOption.NO_PHYSICS:
                self._world = World(self._setup._replace(supply=NEVER))
            case steps.Reboot():
                self._cut_power()
                self._boot(quietly=False)
            case Command():
                assert self._daemon
                self._daemon.on_command(self._now, self._spec.game, step)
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
        self._hal = FaultyHal(self._spec.switches, self._spec.outputs)
        self._contacts.connect(self._now, self._hal)
        for fault in self._faults.values():
            self._hal.tell(fault)
        table = Table(self._spec, self._setup.settings, self._chance, self._setup.servos)
        self._daemon = Daemon([table], self._hal, self._store, self._report, (), self._witnesses)
        self._daemon.start(self._now, quietly=quietly)
        self._drive_world()

    def _cut_power(self) -> None:
        """The daemon gets no last word; the parts go dark by themselves."""
        for name, value in self.outputs.items():
            if value != off_value(name):
                self._report(self._now, self._spec.game, Output(name, off_value(name)))
        self._drive_world()
        self._world.lose_power()
        self._store.lose_power()

    def _touch(self, touches: Iterable[hand.Touch]) -> None:
        for switch, closed, then in touches:
            self._set(switch, closed)
            self._run_until(self._now + then)

    def _set(self, switch: str, closed: bool) -> None:
        self._world.on_touch(self._now, switch, closed=closed)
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
    if setup.spec.game != "cafard":
        return World(setup)
    from ludopi_sim.cafard import KitchenWorld  # The bank starts sooner without it.

    return KitchenWorld(setup, contacts, random)
