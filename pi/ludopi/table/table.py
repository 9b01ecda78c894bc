"""The way of a signal. The Pi and the simulator both run exactly this."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from ludopi.events import Event, Fault, Recovered
from ludopi.games.command import Command
from ludopi.games.cue import Cue
from ludopi.games.game import Arrived, Box, Chance, Gesture, Swing
from ludopi.hal import Edge, Lag, Output, Signal
from ludopi.servo import Servo
from ludopi.settings import Setting, Settings
from ludopi.table.causes import Cause, PowerOn, Prompt
from ludopi.table.debounce import DEBOUNCE, Debouncer
from ludopi.table.draws import NotedChance
from ludopi.table.effects import Effects
from ludopi.table.guard import Guard
from ludopi.table.shake import SHAKE_SETTINGS, ShakeDetector
from ludopi.units import NEVER, Micros


class Reaction(NamedTuple):
    outputs: Sequence[Output]
    events: Sequence[Event] = ()
    draws: Sequence[str] = ()
    worth_saving: bool = False
    holds_swing: bool = False  # Until it is saved: a servo can't tell later that it has moved.


NO_REACTION = Reaction(())


def default_settings(*boxes: Box) -> Settings:
    return Settings(settings_of(*boxes))


def settings_of(*boxes: Box) -> Sequence[Setting[Any]]:
    of_games = (setting for box in boxes for setting in box.settings)
    shaken = any(box.tilt_switch for box in boxes)
    return (DEBOUNCE, *(SHAKE_SETTINGS if shaken else ()), *of_games)


class Table:
    """It is handed a cause and the time, and answers with outputs, events and a deadline."""

    def __init__(
        self, box: Box, settings: Settings, chance: Chance, servos: Mapping[str, Servo]
    ) -> None:
        self.name = box.game
        self.parts = box.parts
        self.deadline: Micros = NEVER
        self._debouncer = Debouncer(settings[DEBOUNCE])
        self._shake = ShakeDetector(box.tilt_switch or "", settings)
        self._chance = NotedChance(chance)
        self.game = box.new_game(settings, self._chance, servos)
        self._effects = Effects()
        self._guard = Guard(box.outputs, servos)
        self._swing: Swing | None = None
        self._saved_swing: Swing | None = None
        self._game_deadline: Micros = 0

    def react(self, now: Micros, cause: Cause) -> Reaction:
        match cause:
            case Edge() if self._debouncer.takes_at_once(cause):
                return self._play(now, self._answer(now, edges=(cause,)))
            case Edge():
                self._debouncer.feed(now, cause)
                return self._play(now, self._answer(now))
            case Prompt.DUE:
                return self._play(now, self._answer(now))
            case Fault() | Recovered():
                return self._play(now, self._answer(now, (cause,)))
            case Lag(servo):
                self._guard.servos.wait_for(now, servo)
                return self.react(now, Prompt.DUE)
            case Prompt.SAVED:
                self._saved_swing = self._swing
                return self.react(now, Prompt.DUE)
            case Prompt.STOP:
                return Reaction(self._guard.changes(now, wanted={}))
            case PowerOn(signals, _, quietly):
                greeting = self._start(now, signals)
                return self._play(now, () if quietly else greeting)
            case Command():
                self._game_deadline = now  # It obeys as it is now, not as it last stirred.
                answer = [*self._answer(now), *self.game.obey(now, cause)]
                return self._play(now, answer)._replace(worth_saving=True)

    def is_at_rest(self, now: Micros) -> bool:
        """Whether a new table, started quietly from the save now, would go on just as this will."""
        return (
            now < self.deadline
            and self._debouncer.deadline == self._shake.deadline == NEVER
            and self._effects.is_at_rest(now)
            and self._guard.is_at_rest(now)
            and self.game.is_at_rest
        )

    def _start(self, now: Micros, signals: Sequence[Signal]) -> list[Event | Cue]:
        """Switches that are closed at power-on were found so: nobody has just closed them."""
        closed = {signal.switch for signal in signals if isinstance(signal, Edge) and signal.closed}
        self._debouncer.start(closed)
        troubles = [signal for signal in signals if isinstance(signal, Fault | Recovered)]
        return [*self.game.start(now, closed - {self._shake.switch}), *self._answer(now, troubles)]

    def _answer(
        self, now: Micros, troubles: Iterable[Fault | Recovered] = (), edges: Iterable[Edge] = ()
    ) -> list[Event | Cue]:
        """Every contact comes this way, so a stage with nothing due is not even asked."""
        answer = list(self.game.tick(now)) if now >= self._game_deadline else []
        for gesture in self._gestures(now, troubles, edges):
            answer += self.game.feel(now, gesture)
        return answer

    def _gestures(
        self, now: Micros, troubles: Iterable[Fault | Recovered], edges: Iterable[Edge]
    ) -> Iterator[Gesture]:
        shake, servos = self._shake, self._guard.servos
        if now >= shake.deadline:
            yield from shake.tick(now)
        for trouble in troubles:
            if trouble.part == shake.switch:
                yield from shake.mute(now, muted=isinstance(trouble, Fault))
            else:
                if isinstance(trouble, Fault) and trouble.why != "chatter":
                    servos.lose_track()
                yield trouble
        if now >= servos.deadline and servos.has_just_finished(now, self.game.swing):
            yield Arrived()
        for edge in edges or self._debouncer.settled(now):
            if edge.switch == shake.switch:
                yield from shake.change(now)
            else:
                yield edge

    def _play(self, now: Micros, answer: Sequence[Event | Cue]) -> Reaction:
        game, effects, guard = self.game, self._effects, self._guard
        events: list[Event] = []
        jingles: list[Cue] = []
        for item in answer:
            if isinstance(item, Cue):
                jingles.append(item)
            else:
                events.append(item)
        swing_before, self._swing = self._swing, game.swing
        swing = self._swing if self._swing is self._saved_swing else None
        outputs: Sequence[Output] = ()
        if jingles:
            effects.play(now, jingles)
        effects.hold(now, game.standing_cues())
        if now >= effects.deadline or now >= guard.deadline or swing is not guard.servos.swing:
            outputs = guard.changes(now, effects.values(now), swing, alarm=effects.is_alarm)
        self._game_deadline = game.deadline
        soonest = min(
            self._debouncer.deadline,
            self._shake.deadline,
            self._game_deadline,
            effects.deadline,
            guard.deadline,
        )
        self.deadline = soonest if soonest > now else now
        swung = self._swing is not swing_before
        draws = self._chance.take_draws()
        if not (outputs or events or draws or swung):
            return NO_REACTION
        return Reaction(outputs, events, draws, bool(events) or swung, swung and bool(self._swing))
