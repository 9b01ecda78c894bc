"""One whole game. The family plays as well as it can, between its blunders."""

from random import Random
from typing import NamedTuple

from ludopi.errors import CheckFailed
from ludopi.games.cafard.box import CafardBox
from ludopi.games.cafard.classic import ROLLS_BEFORE_CHEF
from ludopi.games.cafard.kitchen import GRID
from ludopi.games.cafard.parts import BUTTONS, CHEF, HOLE, ROLL
from ludopi.games.cafard.settings import CLASSIC, HUNT, PLAYER_COUNT, SIMULTANEOUS, VARIANT
from ludopi.games.cafard.strategy import Strategy
from ludopi.servo import LEFT, RIGHT, START, Servo
from ludopi.store.store import MemoryStore
from ludopi.units import HOUR, Micros
from ludopi_sim.clock import VirtualClock
from ludopi_sim.family.hands import Hands, Playable
from ludopi_sim.family.view import View
from ludopi_sim.options import Options, Setup, set_up
from ludopi_sim.simulation import Simulation

GIVES_UP_AFTER: Micros = 8 * HOUR


class Outcome(NamedTuple):
    view: View
    duration: Micros


def kitchen_setup(variant: str, players: int, positions: int) -> Setup:
    """Our own kitchen, on servos with two positions or three."""
    flags = [f"{VARIANT.key}={variant}", f"{PLAYER_COUNT.key}={players}"]
    setup = set_up(CafardBox, Options(set_flags=flags))
    servo = Servo(positions=(LEFT, START, RIGHT)[-positions:])
    return setup._replace(servos=dict.fromkeys(setup.servos, servo))


def play_game(setup: Setup, strategy: Strategy, options: Options, clumsiness: float) -> Outcome:
    """`clumsiness` is the chance of a blunder before each action. Any damage raises."""
    view = View(strategy.kitchen)
    simulation = Simulation(setup, options, VirtualClock(), MemoryStore(), view)
    family = Family(simulation, view, strategy, setup.settings[VARIANT], options.seed)
    return Outcome(view, family.play(clumsiness))


class Family:
    def __init__(
        self, simulation: Playable, view: View, strategy: Strategy, variant: str, seed: int
    ) -> None:
        self._view = view
        self._strategy = strategy
        self._variant = variant
        self._random = Random(f"family {seed}")
        self._hands = Hands(simulation, self._random, self._chef_races)
        self._hole = strategy.kitchen.places[HOLE]

    def play(self, clumsiness: float) -> Micros:
        hands = self._hands
        hands.put(self._hole)
        while not self._view.winner:
            if hands.elapsed > GIVES_UP_AFTER:
                raise CheckFailed(f"nobody has won after {GIVES_UP_AFTER // HOUR} hours.")
            if not self._view.must_go_home and self._random.random() < clumsiness:
                self._blunder()
            elif self._view.must_lift:
                self._lift_for_utensil()
            elif self._variant == HUNT:
                self._hunt()
            else:
                self._walk(slides=self._random.random() < 2 * clumsiness)
        return hands.elapsed

    def _walk(self, *, slides: bool) -> None:
        view, hands = self._view, self._hands
        if hands.bug != view.square:
            hands.put(view.square)
            return
        plan = self._strategy.plan(view.position(view.square))
        if plan.via != view.square and slides:
            hands.slide(view.way_to(plan.via))
        elif plan.via != view.square:
            hands.put(plan.via)
        elif plan.utensil:
            hands.press(plan.utensil)
            if not slides:  # A hasty hand doesn't wait for the utensil.
                hands.wait(500, 800)
        else:
            self._press_due()

    def _hunt(self) -> None:
        view, hands, kitchen = self._view, self._hands, self._strategy.kitchen
        if not hands.bug:
            hands.wait(50, 50)  # It may only be between two reeds.
        bug = hands.bug
        if not bug or (view.must_go_home and bug != self._hole):
            hands.put(self._hole)
        elif bug in kitchen.floor and (
            name := self._strategy.best_turn(view.position(bug), self._random)
        ):
            hands.press(name)
            hands.wait(800, 2500)
        else:
            self._press_due()

    def _press_due(self) -> None:
        view = self._view
        chefs_turn = self._variant == CLASSIC and view.rolls >= ROLLS_BEFORE_CHEF + view.chef_rolls
        self._hands.press(CHEF if chefs_turn else ROLL)
        self._hands.wait(300, 1200)

    def _lift_for_utensil(self) -> None:
        view, hands = self._view, self._hands
        square = hands.bug or (self._hole if self._variant == HUNT else view.square)
        hands.lift()
        for _ in range(10):
            if view.must_lift:
                hands.wait(200, 300)
        view.must_lift = False  # If it had stepped out of the way by then, there is no signal.
        hands.put(square)

    def _blunder(self) -> None:
        hands, random = self._hands, self._random
        match random.choice(["square", "button", "twice", "in hand", "rattle", "sulk", "plug"]):
            case "square":
                hands.put(random.choice(GRID.squares))
            case "button":
                hands.press(random.choice([ROLL, CHEF, random.choice(BUTTONS)]))
            case "twice":
                button = random.choice([ROLL, random.choice(BUTTONS)])
                hands.press(button)
                if not self._view.winner:
                    hands.press(button)
            case "in hand":
                square = hands.bug
                hands.lift()
                hands.wait(100, 2000)
                hands.press(random.choice(BUTTONS))
                hands.put(square or self._hole)
            case "rattle":
                hands.rattle()
            case "sulk" if random.random() < 0.2:
                hands.put(random.choice(GRID.squares))
                hands.wait(9000, 12_000)
                self._press_due()
            case "plug" if random.random() < 0.2 and hands.bug == self._view.square:
                hands.pull_plug()

    def _chef_races(self) -> bool:
        return self._variant == SIMULTANEOUS and self._view.rolls > 0 and not self._view.winner
