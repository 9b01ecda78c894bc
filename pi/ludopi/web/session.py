"""The page's side of the daemon's loop. It has no socket or thread, so any clock can run it.

A tap comes in from the server, through the mailbox, to `receive`. What the tables then do goes out
from `step`, to each client.
"""

import json
from collections.abc import Callable, Collection, Mapping, Sequence, Set
from functools import cache
from typing import Literal, NotRequired, Protocol, TypedDict, cast

from ludopi.backends.backend import Backend
from ludopi.background import Callback, Mailbox
from ludopi.bots import BotRunner
from ludopi.core.daemon import Daemon, Listener, Store
from ludopi.core.events import Event, Fault, Recovered, as_record
from ludopi.core.game import ANYONE, Carry, Command, Game, GameSpec, Saved, View
from ludopi.core.hal import Edge
from ludopi.core.table import Cause, PowerOn, Reaction, Table, Trigger
from ludopi.parts import kinds
from ludopi.parts.base import Value
from ludopi.parts.servo import SERVO
from ludopi.story import LANGUAGES, Narrator
from ludopi.units import NEVER, Micros
from ludopi.web.messages import (
    FULL_VOLUME,
    SAVED_AS,
    BadMessage,
    Choose,
    Family,
    Hint,
    Message,
    Move,
    Play,
    Press,
    Shake,
    Why,
)

# Real ones stay where they are through a power cut, so simulated ones do too.
PIECES = "page/pieces"


class Client(Protocol):
    """An open page."""

    def send(self, text: Callable[[], str]) -> None:
        """It must not wait. The text is made later, off the daemon's loop."""


class Chore(TypedDict):
    close: list[str]
    open: list[str]


class GameState(TypedDict):
    """What the pages know of one game. An update has only the keys that have changed."""

    view: View
    closed: list[str]
    outputs: dict[str, float]
    resting: dict[str, float]
    faults: dict[str, str]
    chore: Chore | None
    wishes: dict[str, str]
    paused: bool


class ToldEvent(TypedDict):
    """The event's own fields are sent beside these keys."""

    event: str
    says: dict[str, str]


class Update(TypedDict):
    """What has changed of the `GameState` is sent beside these keys."""

    type: Literal["update"]
    game: str
    events: list[ToldEvent]


class FamilyChoices(TypedDict):
    type: Literal["family"]
    game: str
    names: list[str]
    bots: list[str | None]
    volume: int
    real_dice: bool
    new: bool


class Advice(TypedDict):
    type: Literal["hint"]
    game: str
    verb: NotRequired[str]
    words: NotRequired[Sequence[str]]


class Session(Listener):
    """While no page is open, bots and chores wait: a table must not play by itself."""

    def __init__(
        self,
        specs: Mapping[str, GameSpec],
        backend: Backend,
        store: Store,
        family: Family,
        mailbox: Mailbox,
        seed: int,
    ) -> None:
        self._specs = specs
        self._hal, self._hand, _ = backend
        self._store = store
        self._family = family
        self._mailbox = mailbox
        self._bots = {game: BotRunner(specs[game], self._hand, seed, mailbox) for game in specs}
        self._news = {game: News(spec) for game, spec in specs.items()}
        self._clients: list[Client] = []
        self._pieces: Set[str] = set()
        self._seat_bots()
        if self._hand:
            store.resume(PIECES, self._lay_pieces)

    @property
    def deadline(self) -> Micros:  # type: ignore[override]
        return min(bots.deadline for bots in self._bots.values()) if self._clients else NEVER

    def on_reaction(self, now: Micros, table: Table, cause: Cause, reaction: Reaction) -> None:
        self._news[table.name].note(cause, reaction, with_events=bool(self._clients))
        self._bots[table.name].on_reaction(now, table, cause, reaction)

    def step(self, now: Micros, daemon: Daemon) -> None:
        for game, bots in self._bots.items():
            if now >= bots.deadline:
                bots.step(now, daemon)
                _send(self._news[game].update(daemon.game(game), bots), self._clients)
        if self._hand and self._hand.pieces != self._pieces:
            self._pieces = self._hand.pieces
            self._store.save(PIECES, {"closed": sorted(self._pieces)})

    def join(self, now: Micros, daemon: Daemon, client: Client) -> None:
        self.step(now, daemon)
        self._tell_family([client])
        for news in self._news.values():
            _send(news.whole(), [client])
        self._clients.append(client)

    def leave(self, now: Micros, daemon: Daemon, client: Client) -> None:
        self._clients.remove(client)

    def receive(self, now: Micros, daemon: Daemon, client: Client, message: Play | Choose) -> None:
        try:
            if isinstance(message, Choose):
                self._choose(now, daemon, message.changes)
            else:
                self._play(now, daemon, client, message)
        except BadMessage as refusal:
            _send(refusal.message.copy, [client])

    def _play(self, now: Micros, daemon: Daemon, client: Client, message: Play) -> None:
        name, player, action = message
        if not (game := daemon.game(name)):
            raise BadMessage(Why.PAUSED, f"another game has its parts: choose {name} first")
        is_for_a_hand = isinstance(action, Press | Move | Shake) or (
            isinstance(action, Command) and action.verb in self._specs[name].switch_verbs
        )
        if is_for_a_hand and not self._hand:
            raise BadMessage(
                Why.NOT_SIMULATED, "on a real table, only real pieces work its switches"
            )
        view = game.view()
        # Anyone may shake. Which commands anyone may give is the game's affair.
        if player != ANYONE or (view["actors"] and not isinstance(action, Command | Shake)):
            if player not in view["actors"]:
                raise BadMessage(
                    Why.OUT_OF_TURN, f"the players who may act now are {view['actors']}"
                )
            if self._bots[name].is_bot(player):
                raise BadMessage(Why.BOTS_TURN, f"player {player} is a bot")
        match action:
            case Command():
                daemon.on_command(now, name, action)
            case Hint():
                self._mailbox.work(lambda: self._hint(client, name, player, view))
            case Press(switch) if self._hand:
                self._hand.press(now, switch)
            case Move(off, on) if self._hand:
                self._hand.move(now, off, on)
            case Shake(switch) if self._hand:
                self._hand.shake(now, switch)

    def _hint(self, client: Client, game: str, player: int, view: View) -> Callback:
        hint = Advice(type="hint", game=game)
        match self._bots[game].hint(player, view):
            case Carry(switch):
                hint |= {"verb": "carry", "words": [switch]}
            case Command(verb, words):
                hint |= {"verb": verb, "words": words}

        def deliver(now: Micros, daemon: Daemon) -> None:
            if view == self._bots[game].view:  # Otherwise it is advice for another position.
                _send(hint.copy, [client])

        return deliver

    def _choose(self, now: Micros, daemon: Daemon, changes: Mapping[str, object]) -> None:
        try:
            family = self._family.changed(changes)
        except ValueError as key:
            raise BadMessage(
                Why.MALFORMED, f"{key} is no setting, or can't have that value"
            ) from None
        if "game" in changes and family.game not in self._specs:
            raise BadMessage(Why.MALFORMED, f"the games are {', '.join(self._specs)}")
        if family != self._family:
            self._family = family
            self._hal.set_volume(family.volume / FULL_VOLUME)
            self._store.save(SAVED_AS, family.dump())
            self._seat_bots()
            daemon.switch_to(now, self._shown)
        self._tell_family(self._clients)

    @property
    def _shown(self) -> str:
        return self._family.game if self._family.game in self._specs else next(iter(self._specs))

    def _seat_bots(self) -> None:
        """They play only the game that is on show."""
        for game, bots in self._bots.items():
            bots.seat(self._family.bots if game == self._shown else Family().bots)

    def _tell_family(self, clients: Collection[Client]) -> None:
        family = self._family
        message = FamilyChoices(
            type="family",
            game=self._shown,
            names=list(family.names),
            bots=list(family.bots),
            volume=family.volume,
            real_dice=family.real_dice,
            new=not family.game,
        )
        _send(message.copy, clients)

    def _lay_pieces(self, saved: Saved) -> None:
        if self._hand and isinstance(closed := saved.get("closed"), list):
            switches = {switch for spec in self._specs.values() for switch in spec.switches}
            self._hand.move(0, (), switches.intersection(map(str, closed)))
            self._pieces = self._hand.pieces


class News:
    """What the pages see of one game, and what of that they have not been told yet."""

    def __init__(self, spec: GameSpec) -> None:
        self._game = spec.game
        self._narrators = {language: Narrator(spec, language) for language in LANGUAGES}
        self._told: Message = {}
        self._closed: set[str] = set()
        self._kinds = {name: kinds.of(name) for name in spec.outputs}
        self._outputs: dict[str, Value] = {}  # Those that are on.
        self._resting: dict[str, float] = {}  # The angle at which each servo was last released.
        self._faults: dict[str, str] = {}
        self._events: list[Event] = []

    def note(self, cause: Cause, reaction: Reaction, *, with_events: bool) -> None:
        if cause is Trigger.STOP:
            self._closed, self._faults = set(), {}
        for signal in cause.signals if isinstance(cause, PowerOn) else (cause,):
            if isinstance(signal, Edge):
                (self._closed.add if signal.closed else self._closed.discard)(signal.switch)
        for name, value in reaction.outputs:
            if value != self._kinds[name].off:
                self._outputs[name] = value
            elif (last := self._outputs.pop(name, None)) is not None and self._kinds[name] is SERVO:
                self._resting[name] = last
        for event in reaction.events:
            if isinstance(event, Fault):
                self._faults[event.part] = event.why
            elif isinstance(event, Recovered):
                self._faults.pop(event.part, None)
        if with_events:
            self._events += reaction.events

    def update(self, game: Game | None, bots: BotRunner) -> Callable[[], Message] | None:
        chore = game.chore if game else None
        state: Message = GameState(
            view=bots.view,
            closed=sorted(self._closed),
            outputs=dict(self._outputs),
            resting=dict(self._resting),
            faults=dict(self._faults),
            chore=Chore(close=sorted(chore.close), open=sorted(chore.open)) if chore else None,
            wishes={str(player): switch for player, switch in bots.wishes.items()},
            paused=not game,
        )
        changes = {key: new for key, new in state.items() if self._told.get(key, ...) != new}
        self._told, events, self._events = state, self._events, []
        return (lambda: self._message(changes, events)) if changes or events else None

    def whole(self) -> Callable[[], Message]:
        state = self._told
        return lambda: self._message(state, ())

    def _message(self, state: Message, events: Collection[Event]) -> Message:
        update = Update(type="update", game=self._game, events=list(map(self._tell, events)))
        return {**update, **state}

    def _tell(self, event: Event) -> ToldEvent:
        says = {language: narrator.tell(event) for language, narrator in self._narrators.items()}
        return cast(ToldEvent, {**as_record(event, reveal=False), "says": says})


def _send(write: Callable[[], Message] | None, clients: Collection[Client]) -> None:
    if write:
        text = cache(lambda: json.dumps(write(), separators=(",", ":")))
        for client in clients:
            client.send(text)
