"""What sets each level apart."""

from collections import Counter
from itertools import product
from random import Random

import pytest

from games.bots.hard.beliefs import Beliefs
from games.bots.levels import choose, interject, stand_in
from games.bots.odds import chance
from games.bots.review import review_move
from games.engine.dice import FACES, Cup
from games.engine.game import play
from games.engine.moves import CALZA, DUDO, bid
from games.engine.round import open_round
from games.engine.rules import Rules
from games.engine.view import SeatView

STANDARD = Rules()


def view_after(bids, dice, hand, *, seat=None, rules=STANDARD, **opening):
    round_ = open_round(rules, 1, dice, 0, **opening)
    for made in bids:
        round_ = play(round_, (), round_.to_move, made)
    return SeatView(round_, round_.to_move if seat is None else seat, hand)


@pytest.mark.parametrize("wild", [True, False])
@pytest.mark.parametrize(("quantity", "face"), [(1, 1), (2, 1), (2, 4), (3, 4), (3, 6), (5, 4)])
def test_the_odds_are_the_share_of_rolls_in_which_the_engine_agrees(wild, quantity, face):
    hand, rules = (1, 4), Rules(aces_wild=wild, open_with_aces=True)
    view = view_after([bid(quantity, face)], (3, 2), hand, rules=rules)
    rolls = list(product(FACES, repeat=3))
    for call in (DUDO, CALZA):
        right = sum(play(view.round, (roll, hand), 1, call).loser != 1 for roll in rolls)
        assert chance(view, call) == pytest.approx(right / len(rolls))
    assert chance(view, bid(quantity, face)) == pytest.approx(1 - chance(view, DUDO))


def test_normal_makes_the_likeliest_raise_and_doubts_a_long_shot():
    assert choose("normal", view_after([bid(3, 2)], (5, 5), (3, 5, 5, 5, 6)), Random(0)) == bid(3, 5)
    assert choose("normal", view_after([bid(6, 2)], (5, 5), (3, 4, 5, 5, 6)), Random(0)) == DUDO


@pytest.mark.parametrize("level", ["normal", "hard"])
def test_a_certain_dudo_is_called_out_of_turn_only_where_the_rules_allow(level):
    views = [view_after([bid(6, 2)], (4, 1, 2), (3, 4), seat=2, rules=Rules(dudo_by=who)) for who in ("anyone", "next")]
    assert [interject(level, view, Random(0)) for view in views] == [DUDO, None]


@pytest.mark.parametrize("dice", [(1, 1), (5, 5), (5, 5, 5, 5)])
def test_the_stand_ins_opening_could_have_come_from_another_hand(dice):
    def openings(face):
        view = view_after([], dice, (face,) * dice[0])
        return Counter(stand_in(view, Random(seed)) for seed in range(400))

    twos, sixes = openings(2), openings(6)
    assert twos.keys() == sixes.keys()
    assert len(twos) == 5
    assert twos.most_common(1)[0][0].face == 2


def test_easy_blunders_now_and_then():
    hands = [Cup(b"easy").roll(str(number), 5) for number in range(300)]
    views = [view_after([bid(4, 4)], (5, 5), hand) for hand in hands]
    rng = Random(0)
    blunders = sum(review_move(view, choose("easy", view, rng)).blunder for view in views)
    assert 0 < blunders < len(views) / 4


def test_hard_takes_bids_as_evidence_but_not_as_proof():
    hand = (2, 2, 3, 4, 6)
    quiet = Beliefs(view_after([], (5, 5), hand, seat=1)).count(5, True)
    assert quiet.at_least(3) == pytest.approx(chance(view_after([], (5, 5), hand), bid(3, 5)))
    told = Beliefs(view_after([bid(2, 5), bid(2, 6), bid(3, 5)], (5, 5), hand)).count(5, True)
    assert told.at_least(3) > 2 * quiet.at_least(3)
    assert told.exactly(0) > 0.001


def test_hard_sometimes_opens_on_a_face_it_does_not_hold():
    rng = Random(0)
    hands = [Cup(b"bluff").roll(str(number), 3) for number in range(100)]
    bluffs = sum(not {1, choose("hard", view_after([], (3, 3), hand), rng).face} & set(hand) for hand in hands)
    assert 0 < bluffs < len(hands) / 2


def test_hard_calls_calza_when_that_is_its_best_chance():
    view = view_after([bid(1, 6), bid(2, 6), bid(3, 6)], (1, 2), (6, 6))
    assert choose("hard", view, Random(0)) == CALZA


def test_hard_declares_palifico_by_its_die():
    def declarations(die):
        view = view_after([], (1, 3), (die,), fell_to_one=True)
        return sum(choose("hard", view, Random(seed)).palifico for seed in range(30))

    assert declarations(1) == 0 < declarations(2)  # An ace is worth more while it is wild.
