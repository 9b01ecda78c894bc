"""Rule R15: the referee, and a family that moves real pawns. c1, c2 and e5 are hot."""

import pytest

from ludopi.core.events import Fault, Recovered
from ludopi.core.game import Chore, Tilt
from ludopi.units import MS

GREEN, RED, YELLOW = (f"bank.hideout.{colour}" for colour in ("green", "red", "yellow"))
PRISON, FAR_AWAY = "city.h4", "city.a15"


@pytest.fixture
def bank(heist):
    def make(*burglars, **more):
        places = [place if "." in place else f"bank.{place}" for place in burglars]
        return heist(len(places), hand=False, burglars=places, **more)

    return make


def race(bank, *others):
    game = bank("b2", *others)
    game.play("roll 2", "move burglar bank.c2 bank.c3")
    game.carry("bank.b2", "bank.c2")
    assert (game["phase"], game.game.chore) == ("race", None)
    return game


def shake(game):
    for tilt in (Tilt.TOUCHED, Tilt.RATTLING, Tilt.SHAKEN):
        game.on_input(tilt)


def test_r15_a_step_in_the_city_takes_200_ms_and_one_in_the_bank_waits_for_its_reed(bank):
    game = bank("city.e1", FAR_AWAY)
    game.play("roll 4", "move burglar city.e3 city.e4 bank.a1 bank.a2", then=0.3)
    assert (game["burglars"][0], game.game.chore) == ("city.e3", None)
    game.wait(60)
    assert game["walk"] == {"piece": "burglar", "path": ["bank.a1", "bank.a2"]}
    assert game.game.chore == Chore({"bank.a1"}, set(), 200 * MS)
    game.put(on=["bank.a1"])
    assert game.game.chore == Chore({"bank.a2"}, {"bank.a1"}, 200 * MS)
    game.carry("bank.a1", "bank.a2")
    assert (game["player"], game["quiet"], game.game.chore) == (2, ["bank.a1", "bank.a2"], None)


def test_r15_a_square_that_the_pawn_jumps_is_not_known_to_be_quiet(bank):
    game = bank("b2", FAR_AWAY)
    game.play("roll 2", "move burglar bank.c2 bank.c3")
    game.carry("bank.b2", "bank.c3")
    assert (game["player"], game["quiet"], game["rang"]) == (2, ["bank.c3"], [])


def test_r15_the_pawn_may_be_moved_first_even_out_of_the_bank(bank):
    game = bank("a3", FAR_AWAY)
    game.carry("bank.a3", "bank.a2", "bank.a1")
    game.put(off=["bank.a1"])
    game.play("roll 3", "move burglar bank.a2 bank.a1 city.e4")
    assert (game["burglars"][0], game["player"], game.game.chore) == ("city.e4", 2, None)


@pytest.mark.parametrize("entered", [[], ["roll 4"]])
def test_r15_a_pawn_that_rings_before_its_move_is_entered_has_made_that_move(bank, entered):
    game = bank("a2", "g2")
    game.play(*entered)
    game.carry("bank.a2", "bank.b2", "bank.c2")
    assert (game["phase"], game["burglars"][0], game["racers"]) == ("race", "bank.c2", [1, 2])


@pytest.mark.parametrize(
    ("face", "lifted"), [(1, []), (6, ["bank.g2"])], ids=["out of reach", "another's pawn"]
)
def test_r15_a_ring_that_no_move_explains_moves_nobody(bank, face, lifted):
    game = bank("a2", "g2")
    game.play(f"roll {face}")
    game.put(off=lifted, on=["bank.c2"])
    assert (game.siren, game["phase"], game.events[-1]["event"]) == (True, "wait", "stray")
    game.wait(13)
    assert (game["phase"], game["burglars"]) == ("move", ["bank.a2", "bank.g2"])
    assert (game["rang"], game.game.chore) == (["bank.c2"], Chore(set(lifted), {"bank.c2"}))


def test_r15_with_trigger_stop_only_a_rest_rings_or_proves_a_square(heist):
    game = heist(burglars=["bank.b2", FAR_AWAY], settings=["alarme.trigger=stop"])
    game.play("roll 2", "move burglar bank.c2 bank.c3")
    assert (game["phase"], game["burglars"][0]) == ("walk", "bank.c3")
    game.wait(0.2)
    assert (game["player"], game["quiet"], game["rang"]) == (2, ["bank.c3"], [])


def test_r15_with_trigger_stop_lifting_the_pawn_in_time_does_not_end_the_move(bank):
    game = bank("b2", FAR_AWAY, settings=["alarme.trigger=stop"])
    game.play("roll 1", "move burglar bank.c2")
    game.carry("bank.b2", "bank.c2")
    game.put(off=["bank.c2"])
    game.wait(5)
    assert (game["phase"], game.game.chore.close) == ("walk", {"bank.c2"})


def test_r15_nobody_is_asked_when_the_losers_pawn_still_stands(bank):
    game = race(bank, "g2")
    game.carry("bank.c2", YELLOW)
    assert game["burglars"] == [YELLOW, PRISON]
    game.wait(3)
    assert game.game.chore == Chore(set(), {"bank.g2"})


def test_r15_when_all_have_run_the_page_asks_who_lost_and_who_is_where(bank):
    game = race(bank, "g2", "g3", FAR_AWAY)
    game.put(off=["bank.c2", "bank.g2", "bank.g3"], on=[GREEN, RED])
    assert (game["phase"], game["racers"], game.game.chore) == ("lost", [1, 2, 3], None)
    assert (game.say("lost 4"), game.say("hide 1 red")) == ("bad_command", "not_now")
    game.play("lost 2")
    assert (game["phase"], game["hideout"], game["racers"]) == ("hide", "green", [1, 3])
    assert game.say("hide 3 yellow") == game.say("hide 2 green") == "bad_command"
    game.play("hide 3 green")
    assert (game["burglars"], game["player"]) == ([RED, PRISON, GREEN, FAR_AWAY], 2)


def test_r15_when_time_is_up_the_one_closed_hideout_tells_where_the_runner_is(bank):
    game = race(bank, "g2", "g3")
    game.carry("bank.g3", RED)
    game.wait(10)
    assert game["burglars"] == [PRISON, PRISON, RED]


def test_r15_a_dead_reed_is_vouched_for_and_its_burglar_still_races(bank):
    game = bank("g3", "b2")
    assert game.say("arrived") == "not_now"
    game.play("roll 1", "move burglar bank.g2")
    game.put(off=["bank.g3"])
    game.play("arrived")
    game.reboot()
    assert (game["player"], game["quiet"], game.game.chore) == (2, [], None)
    game.play("roll 1", "move burglar bank.c2")
    game.carry("bank.b2", "bank.c2")
    assert game.events[-1] == {
        "event": "alarm",
        "square": "c2",
        "burglars": 2,
        "hideouts": ["yellow"],
    }


def test_r15_the_game_goes_on_through_a_reed_that_chatters(heist):
    game = heist(player=1)
    game.on_input(Fault("bank.f6", "chatter"))
    game.play("roll 1", "move burglar city.b1")
    assert (game["player"], game.game.is_at_rest) == (2, True)
    game.on_input(Recovered("bank.f6"))
    assert game.story[-1] == "recovered"


@pytest.mark.parametrize("answer", ["restart no", None], ids=["no", "silence"])
def test_r15_a_shake_in_the_middle_of_a_game_asks_first(bank, answer):
    game = bank("city.c1", FAR_AWAY)
    before = game.game.view()
    shake(game)
    assert (game.story, game["restart"], game["actors"]) == (["asked"], True, [])
    assert game.say("roll") == "too_soon"
    game.play(answer) if answer else game.wait(60)
    assert (game.game.view(), game.say("restart yes")) == (before, "not_now")


@pytest.mark.parametrize("agree", [shake, lambda game: game.say("restart yes")])
def test_r15_a_yes_or_a_second_shake_begins_a_new_game_for_the_same_players(bank, agree):
    game = bank("a2", "g2", "g3")
    shake(game)
    agree(game)
    assert game.events[-1] == {"event": "armed", "by": "shake"}
    assert (game["phase"], game["players"], game["restart"]) == ("opening", 3, False)


def test_r15_before_the_first_roll_a_shake_asks_only_if_a3_a_burglar_is_in_the_bank(heist):
    game = heist(hand=False)
    shake(game)
    game.put(on=["bank.a1"])
    shake(game)
    assert game.story == ["armed", "asked"]


def test_r15_a_walk_goes_on_after_a_power_cut_from_where_the_pawn_is(bank):
    game = bank("a2", FAR_AWAY)
    game.play("roll 3", "move burglar bank.a3 bank.a4 bank.a5")
    saved = game.game.save()
    game.carry("bank.a2", "bank.a3", "bank.a4")
    game.power_on(saved)
    game.wait(1)
    assert game.game.chore[:2] == ({"bank.a5"}, {"bank.a4"})


@pytest.mark.parametrize("pawns_are_lost", [False, True])
def test_r15_a_race_goes_on_after_a_power_cut_with_lights_and_no_siren(bank, pawns_are_lost):
    game = race(bank, "g2")
    if pawns_are_lost:
        game.closed.clear()
    game.hand = True
    game.events.clear()
    game.reboot()
    game.wait(5)
    assert (game["phase"], game["lit"], game.siren) == ("race", ["yellow"], False)
    assert [list(cue.tracks) for cue in game.game.standing_cues()] == [["bank.light.yellow"]]
    game.say("run", 2)
    game.wait(1)
    assert game["burglars"] == [PRISON, YELLOW]
    assert "alarm" not in game.story


@pytest.mark.parametrize("noise", [False, True])
def test_r15_a_scenario_plays_through_the_whole_table(ludopi_table, noise):
    table = ludopi_table("alarme", noise=noise)
    table.play("""
        hot b1
        close bank.safe
        dice 6 1 6 1 2
        command new refereed 2 hard
        command roll
        command roll
        command 1 roll
        command 1 move burglar city.b1 city.c1 city.d1 city.e1 city.e3 city.e4
        wait 2s
        command 2 roll
        command 2 move police1 bank.d2
        wait 1s
        reboot
        command 1 roll
        command 1 move burglar bank.a1 bank.b1
        close bank.a1
        wait 1s
        move bank.a1 bank.b1
        expect moved player=1 piece=burglar place=bank.b1
        expect alarm square=b1 burglars=1
        expect bank.buzzer on
        wait 6s
        expect jailed player=1
    """)
    assert (table.view["burglars"][0], table.view["difficulty"]) == (PRISON, "hard")
