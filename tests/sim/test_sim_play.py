import json
import sys
from pathlib import Path

import pytest

PLAY = ("sim", "play", "--game=cafard", "--bots=Strong, gentle", "--games=2")


def test_it_reports_lengths_and_wins_as_text_json_and_a_plot(ludopi):
    text = ludopi(*PLAY, "--plot=games.svg")
    report = json.loads(ludopi(*PLAY, "--json").out)

    assert (text.status, text.err) == (0, "")
    assert (report["games"], report["unfinished"]) == (2, 0)
    assert [(seat["bot"], seat["wins"]) for seat in report["seats"]] == [
        ("strong", 2),
        ("gentle", 0),
    ]
    assert 1 < report["minutes"]["p5"] < report["minutes"]["longest"] < 60
    assert f"median {report['minutes']['median']:.1f}" in text.out
    assert "player 1  strong       2 won  100.0%" in text.out
    assert "Wins by seat" in Path("games.svg").read_text()


def test_a_game_that_never_ends_fails_the_run_and_names_its_seed(ludopi, monkeypatch):
    monkeypatch.setattr("ludopi_sim.play.GIVES_UP_AFTER", 10**6)
    result = ludopi(*PLAY, "--seed=7")
    assert (result.status, "2 unfinished" in result.out) == (1, True)
    assert "--seed 7 --games 1" in result.err


def test_a_plot_without_matplotlib_names_the_extra(ludopi, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib.figure", None)
    result = ludopi(*PLAY, "--plot=games.png")
    assert (result.status, result.out, "'.[plot]'" in result.err) == (1, "", True)


@pytest.mark.parametrize(
    ("flags", "told"),
    [
        (["--bots=strong"], "--bots: name a bot for each of 2 to 4 seats"),
        (["--bots=strong,gentil"], 'Did you mean "gentle"?'),
        (["--games=0"], "--games: "),
        (["--variant=chasse"], "--variant: unknown variant"),
        (["--plot=games.doc"], "end the plot's name with"),
        (["--game=alarme", "--board=starter"], "no bots on this board"),
    ],
)
def test_a_wrong_flag_is_told_before_any_game_is_played(ludopi, flags, told):
    result = ludopi(*PLAY, *flags)
    assert (result.status, result.out) == (2, "")
    assert told in result.err
