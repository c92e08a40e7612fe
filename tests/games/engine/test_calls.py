import pytest

from games.engine.game import Out
from tests.support.notation import Position

THREE = "122 11122 35555"


def test_a_bid_of_aces_counts_each_ace_once():
    ending = Position("11234 15566", "2x2 4x1").play("dudo")
    assert (ending.count, ending.loser, ending.dice, ending.next_round.opener) == (3, 1, (5, 4), 1)


def test_doubting_a_bid_that_holds_exactly_costs_the_caller():
    ending = Position(THREE, "4x6").play("dudo")
    assert (ending.count, ending.loser, ending.next_round.opener) == (4, 1, 1)


def test_a_wrong_calza_out_of_turn_costs_the_caller_alone():
    ending = Position(THREE, "3x6").play("calza", seat=2)
    assert (ending.loser, ending.dice, ending.next_round.opener) == (2, (3, 5, 4), 2)


@pytest.mark.parametrize(("caller", "dice"), [(0, (4, 5, 5)), (2, (3, 5, 5))])
def test_an_exact_calza_regains_a_die_up_to_the_full_hand(caller, dice):
    ending = Position(THREE, "3x6 4x6").play("calza", seat=caller)
    assert (ending.gainer, ending.loser, ending.dice, ending.next_round.opener) == (caller, None, dice, caller)


def test_a_caller_who_loses_their_last_die_is_out_and_the_next_seat_opens():
    ending = Position("22 3 - 44", "1x2").play("dudo")
    assert (ending.out, ending.next_round.opener, ending.winner) == (Out(1, "no_dice", 3), 3, None)


def test_the_last_player_with_dice_wins():
    ending = Position("- 2 3", "1x2", opener=1).play("dudo")
    assert (ending.winner, ending.out, ending.next_round) == (1, Out(2, "no_dice", 2), None)


@pytest.mark.parametrize("call", ["dudo", "calza"])
def test_a_call_needs_a_bid(call):
    assert Position(THREE).refusal(call) == "no_bid_to_call"


@pytest.mark.parametrize(
    ("rules", "call", "callers"),
    [
        ({}, "calza", [1, 2]),
        ({"calza_by": "next"}, "calza", [1]),
        ({"preset": "boxed"}, "calza", [2]),
        ({"preset": "plain"}, "calza", []),
        ({}, "dudo", [1]),
        ({"dudo_by": "anyone"}, "dudo", [1, 2]),
    ],
)
def test_who_may_call(rules, call, callers):
    assert [seat for seat in range(3) if Position(THREE, "3x6", **rules).refusal(call, seat) is None] == callers


@pytest.mark.parametrize("typed", ["DUDO", " Doodoo ", "dúdo", "ｄｕｄｏ"])
def test_a_call_however_it_is_typed(typed):
    assert Position(THREE, "3x6").play(typed).call == "dudo"


def test_calza_heads_up_is_an_option():
    assert Position("12 - 34", "1x2").refusal("calza") is None
    assert Position("12 - 34", "1x2", calza_heads_up=False).refusal("calza") == "calza_not_allowed"


@pytest.mark.parametrize(("act", "reason"), [("resign", "resigned"), ("forfeit", "forfeit"), ("removed", "removed")])
def test_leaving_voids_the_round_and_the_turn_goes_on(act, reason):
    ending = Position(THREE, "3x6").play(act)
    assert (ending.call, ending.count, ending.dice, ending.out) == ("void", None, (3, 0, 5), Out(1, reason, 3))
    assert ending.next_round.to_move == 2


def test_a_die_lost_on_time_brings_no_palifico():
    ending = Position("12 345 345").play("timeout_die")
    assert (ending.void_reason, ending.dice) == ("timeout", (1, 3, 3))
    assert (ending.next_round.opener, ending.next_round.palifico_due) == (1, False)
