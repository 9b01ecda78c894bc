"""Worn parts and clumsy hands, in both games."""

import pytest

from bench.household import ALARME, is_wiped, play
from ludopi.games.cafard.parts import VARIANTS
from tests.helpers import ROOT
from tools.household_kitchen import FORESEEABLE

SCENARIOS = sorted(ROOT.glob("tests/scenarios/household/*.scn"))


@pytest.mark.parametrize("flags", [(), ("--noise",), ("--noise", "--seed=1")])
@pytest.mark.parametrize("path", SCENARIOS, ids=lambda path: path.stem)
def test_each_household_scenario_passes(ludopi, path, flags):
    if flags and path.stem == "bedtime":  # Two hours of noise are too slow for here.
        flags = flags[1:]
    result = ludopi("sim", "run", path, *flags)
    assert (result.status, result.err) == (0, "")


@pytest.mark.parametrize("seed", [1, 2])
@pytest.mark.parametrize("game", [*VARIANTS, ALARME])
def test_a_clumsy_family_wins_on_a_worn_table(game, seed):
    evening = play(game, seed)
    assert (evening.is_won, is_wiped(evening), evening.hits[FORESEEABLE]) == (True, False, 0)
    assert evening.troubles.total() > 1


def test_the_judge_finds_fault_with_a_table_that_trusts_its_reeds():
    assert any(play("classic", seed, trusting=True).hits[FORESEEABLE] for seed in range(1, 20))
