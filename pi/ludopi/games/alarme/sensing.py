"""What the reeds mean over time: burglars who stand and ring, the race, and the ingot."""

from collections.abc import Set

from ludopi.core.effects import Cue
from ludopi.core.events import Refused
from ludopi.core.game import Answer
from ludopi.games.alarme import cues
from ludopi.games.alarme.board import COUNT_AFTER, RACE, SIREN
from ludopi.games.alarme.events import NOBODY_FACES_SAFE, Alarm, Caught, Chase, Hid, Returned
from ludopi.games.alarme.parts import GREEN, HIDEOUT_SWITCH, RED, YELLOW, square_over
from ludopi.settings import Settings
from ludopi.units import MS, NEVER, Micros

LIFT: Micros = 300 * MS  # A piece that is off its reed for less has only wobbled.


class BurglarTracker:
    """The switches under the squares and the hideouts."""

    def __init__(self) -> None:
        self.taken: set[str] = set()
        self.stuck: set[str] = set()
        self.changed_at: Micros = 0
        self.wobbles_until: Micros = 0
        self._opened_at: dict[str, Micros] = {}

    def find(self, now: Micros, closed: Set[str]) -> None:
        self.stuck &= closed
        self.taken = set(closed - self.stuck)
        self.changed_at = now

    def close(self, now: Micros, switch: str) -> bool:
        """Return whether a burglar has newly come, rather than wobbled where he stood."""
        self.taken.add(switch)
        self.changed_at = now
        return switch not in self._opened_at or now - self._opened_at[switch] >= LIFT

    def open(self, now: Micros, switch: str) -> None:
        self.taken.discard(switch)
        self.stuck.discard(switch)
        self.changed_at = self._opened_at[switch] = now
        self.wobbles_until = now + LIFT

    def give_up_on(self, switch: str) -> None:
        self.taken.remove(switch)
        self.stuck.add(switch)


class RingTimers:
    def __init__(self, rest: Micros) -> None:
        self.deadline: Micros = NEVER
        self._rest = rest
        self._tripped: set[str] = set()
        self._rings_at: dict[str, Micros] = {}  # Soonest first, since all wait equally long.

    def arrive(self, switch: str, *, trips: bool) -> None:
        """A burglar has newly come. If that doesn't trip the wire, nothing does while he stays."""
        if trips:
            self._tripped.add(switch)
        else:
            self._tripped.discard(switch)

    def press(self, now: Micros, switch: str) -> None:
        if switch in self._tripped:
            self._rings_at[switch] = now + self._rest
            self._set_deadline()

    def release(self, switch: str) -> None:
        if self._rings_at.pop(switch, None) is not None:
            self._set_deadline()

    def reset(self) -> None:
        self._tripped.clear()
        self._rings_at.clear()
        self.deadline = NEVER

    def is_pressed(self, switch: str) -> bool:
        return switch in self._rings_at

    def take_due(self) -> str:
        """The switch whose deadline has come. It rings only once."""
        switch = next(iter(self._rings_at))
        self._tripped.remove(switch)
        self.release(switch)
        return switch

    def _set_deadline(self) -> None:
        self.deadline = next(iter(self._rings_at.values()), NEVER)


HIDEOUTS_IN_PLAY = {1: (), 2: (YELLOW,), 3: (GREEN, RED), 4: (GREEN, RED, YELLOW)}  # By burglars.


class Race:
    def __init__(
        self,
        now: Micros,
        rung_by: str,
        floor: BurglarTracker,
        settings: Settings,
        burglars: int | None,
    ) -> None:
        """The burglars are counted by the reeds, unless a referee knows their number."""
        self._burglars = burglars
        self._rung_by = rung_by
        self._floor = floor
        self._bystanders = floor.taken - {rung_by}
        self._count_at = now + settings[COUNT_AFTER]
        self._timeout_at = now + settings[RACE]
        self._siren_until = now + settings[SIREN]
        self._lit: dict[str, str] = {}  # Colours, by switch.
        self._counted = False
        self.is_decided = False

    @property
    def deadline(self) -> Micros:
        if not self._counted:
            return self._count_at
        return self._siren_until if self.is_decided else self._timeout_at

    @property
    def lit(self) -> list[str]:
        return list(self._lit.values())

    def is_over(self, now: Micros) -> bool:
        return self.is_decided and now >= self._siren_until

    def arrive(self, switch: str) -> Answer:
        if switch in self._lit and not self.is_decided:
            yield Hid(self._lit[switch])
            yield cues.HIDDEN[self._lit[switch]]

    def tick(self, now: Micros) -> Answer:
        if not self._counted and now >= self._count_at:
            yield from self._count_burglars()
        if self._counted and not self.is_decided:
            all_hidden = self._lit.keys() <= self._floor.taken | self._floor.stuck
            if all_hidden or now >= self._timeout_at:
                self.is_decided = True
                yield Caught(timeout=not all_hidden)

    def standing_cues(self) -> list[Cue]:
        standing = [cues.SIREN]
        for switch, colour in self._lit.items():
            lights = cues.TAKEN_HIDEOUT if switch in self._floor.taken else cues.FREE_HIDEOUT
            standing.append(lights[colour])
        return standing

    def _count_burglars(self) -> Answer:
        # By now a sliding pawn has left the second reed that it closed.
        by_reeds = min(1 + len(self._bystanders & self._floor.taken), max(HIDEOUTS_IN_PLAY))
        burglars = self._burglars or by_reeds
        hideouts = HIDEOUTS_IN_PLAY[burglars]
        self._counted = True
        self._lit = {HIDEOUT_SWITCH[colour]: colour for colour in hideouts}
        yield Alarm(square_over(self._rung_by), burglars, hideouts)
        for switch in self._lit:
            if switch in self._floor.taken:
                yield from self.arrive(switch)


class Ingot:
    def __init__(self, *, chase: bool = False) -> None:
        self.chase = chase
        self.deadline: Micros = NEVER
        self._fairly_taken = False

    def lift(self, now: Micros, *, fairly: bool) -> None:
        self.deadline = now + LIFT
        self._fairly_taken = fairly

    def put_back(self) -> Answer:
        self.deadline = NEVER
        if self.chase:
            self.chase = False
            yield Returned()
            yield cues.RETURNED

    def confirm_lift(self, *, shaking: bool) -> Answer:
        """Its deadline has come: it was lifted, and has not only wobbled."""
        self.deadline = NEVER
        if self._fairly_taken:
            self.chase = True
            yield Chase()
            yield cues.CHASE
        elif not shaking:  # An ingot that is shaken off adds nothing to the shake's own refusal.
            yield Refused(NOBODY_FACES_SAFE)
            yield cues.REFUSED
