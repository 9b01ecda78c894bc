"""Whole games of Panic Cafard on our own kitchen, played by a careful family on sound parts."""

from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from statistics import mean, median
from typing import NamedTuple

from bench.measures import percentile
from ludopi.errors import CheckFailed
from ludopi.games.cafard.bots import Strategy
from ludopi.games.cafard.parts import CLASSIC, HUNT
from ludopi.games.cafard.spec import CafardSpec
from ludopi.units import MINUTE
from ludopi_sim.scenario import Options, set_up
from tools.family import Outcome, kitchen_setup, play_game

GAMES = 1000
SECONDS_A_ROLL = 8


class Job(NamedTuple):
    variant: str
    players: int
    positions: int
    options: Options


@cache
def _strategy() -> Strategy:
    spec = set_up(CafardSpec, Options()).spec
    assert isinstance(spec, CafardSpec)
    return Strategy(spec.kitchen)


def _play(job: Job) -> Outcome | None:
    setup = kitchen_setup(job.variant, job.players, job.positions)
    try:
        return play_game(setup, _strategy(), job.options, clumsiness=0)
    except CheckFailed as failure:
        print(f"{job}: {failure}")
        return None


def _play_all(jobs: Sequence[Job]) -> list[Outcome]:
    """The games that ended with a winner, and with no damage."""
    with ProcessPoolExecutor() as pool:
        return [outcome for outcome in pool.map(_play, jobs, chunksize=10) if outcome]


def _total(outcomes: Sequence[Outcome]) -> Counter[str]:
    return sum((outcome.view.heard for outcome in outcomes), Counter())


def report(share: int) -> None:
    seeds = range(GAMES // share)
    _careful(seeds)
    _hunts(seeds[: len(seeds) // 5])


def _careful(seeds: range) -> None:
    by_positions = {
        positions: _play_all([Job(CLASSIC, 2, positions, Options(n)) for n in seeds])
        for positions in (2, 3)
    }
    print("\n| servos | turns that need a lift | lifts a game |\n| --- | --- | --- |")
    for positions, outcomes in by_positions.items():
        heard = _total(outcomes)
        lifts = heard["lift"]
        print(
            f"| {positions} positions | {lifts / heard['turned']:.1%} | {lifts / len(seeds):.1f} |"
        )

    views = [outcome.view for outcome in by_positions[3]]
    print("\n| minutes, counting | mean | median | 5% to 95% | over 25 |")
    print("| --- | --- | --- | --- | --- |")
    for dice, events in (("the utensil die", ["roll"]), ("both dice", ["roll", "chef"])):
        minutes = [sum(view.heard[e] for e in events) * SECONDS_A_ROLL / 60 for view in views]
        print(
            f"| {dice} | {mean(minutes):.1f} | {median(minutes):.1f} | "
            f"{percentile(minutes, 5):.1f} to {percentile(minutes, 95):.1f} | "
            f"{mean(length > 25 for length in minutes):.1%} |"
        )
    turned = sum((view.turned for view in views), Counter[str]())
    shares = ", ".join(f"{name} {turned[name] / turned.total():.1%}" for name in sorted(turned))
    print(f"\nThe first player wins {mean(v.winner == v.first_player for v in views):.1%}.")
    print(f"Share of the turns: {shares}.", flush=True)


def _hunts(seeds: range) -> None:
    print("\n| hunt | median minutes | wins by seat |\n| --- | --- | --- |")
    for players in (2, 4):
        outcomes = _play_all([Job(HUNT, players, 3, Options(n)) for n in seeds])
        wins = Counter(outcome.view.winner for outcome in outcomes)
        shares = ", ".join(f"{wins[seat + 1] / len(outcomes):.0%}" for seat in range(players))
        minutes = median(outcome.duration / MINUTE for outcome in outcomes)
        print(f"| {players} players | {minutes:.1f} | {shares} |", flush=True)
