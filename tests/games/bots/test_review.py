"""Verdicts on single moves. The chances are worked out by counting."""

import pytest

from games.bots.review import Verdict, review_move
from games.engine.game import play
from games.engine.moves import CALZA, DUDO, Move, MoveType, bid
from games.engine.round import open_round
from games.engine.rules import Rules
from games.engine.view import SeatView


def facing(standing, dice, hand, seat=1, **options):
    return SeatView(play(open_round(Rules(**options), 1, dice, 0), (), 0, standing), seat, hand)


def test_doubting_what_the_hand_proves_is_a_blunder():
    verdict = review_move(facing(bid(3, 3), (5, 5), (3, 3, 3, 4, 5)), DUDO)
    assert verdict == Verdict(0, True, bid(4, 3))


def test_a_long_shot_raise_is_a_blunder_when_a_dudo_was_nearly_sure():
    verdict = review_move(facing(bid(4, 6), (5, 5), (2, 2, 3, 4, 5)), bid(5, 6))
    assert verdict == Verdict(pytest.approx(1 / 243), True, DUDO)


def test_an_ordinary_bluff_is_no_blunder():
    view = SeatView(open_round(Rules(), 1, (1, 1), 0), 0, (2,))
    assert review_move(view, bid(1, 6)) == Verdict(pytest.approx(1 / 3), False, None)


def test_a_declaration_is_judged_with_aces_not_wild():
    view = SeatView(open_round(Rules(), 1, (1, 1), 0, fell_to_one=True), 0, (1,))
    assert review_move(view, bid(1, 6)).chance == 1
    assert review_move(view, bid(1, 6, palifico=True)).chance == pytest.approx(1 / 6)


def test_a_bad_move_is_no_blunder_when_nothing_was_much_better():
    view = facing(bid(1, 6), (1, 1), (6,), aces_wild=False, calza_by="off")
    assert review_move(view, bid(2, 6)) == Verdict(pytest.approx(1 / 6), False, None)


def test_a_move_that_cannot_be_true_is_a_blunder_when_another_could():
    view = facing(bid(1, 6), (1, 1), (6,), aces_wild=False, calza_by="off")
    assert review_move(view, DUDO) == Verdict(0, True, bid(2, 6))


@pytest.mark.parametrize(
    ("call", "standing", "most", "chance", "blunder"),
    [
        (CALZA, bid(2, 4), 5, 4 / 9, False),
        (CALZA, bid(2, 4), 2, 4 / 9, True),  # There was no die to regain.
        (CALZA, bid(4, 4), 5, 1 / 9, True),
        (DUDO, bid(4, 4), 5, 8 / 9, False),
        (DUDO, bid(2, 4), 5, 0, True),
    ],
)
def test_a_call_out_of_turn_is_compared_with_not_calling(call, standing, most, chance, blunder):
    round_ = open_round(Rules(dice=most, dudo_by="anyone"), 1, (1, 1, 2), 0)
    view = SeatView(play(round_, (), 0, standing), 2, (1, 4))
    assert review_move(view, call) == Verdict(pytest.approx(chance), blunder, None)


def test_only_bids_and_calls_are_reviewed():
    with pytest.raises(ValueError, match="resign"):
        review_move(facing(bid(1, 6), (1, 1), (6,)), Move(MoveType.RESIGN))
