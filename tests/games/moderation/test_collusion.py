from dataclasses import replace
from functools import reduce
from itertools import product

import pytest

from games.engine.bids import Bid
from games.engine.moves import CALZA, DUDO, bid
from games.engine.round import Round
from games.engine.rules import Rules
from games.moderation.collusion import NONE, Finding, add, judge, of_round

# Seat 0 calls, seat 1 has not bid, and seat 2 has bid two fours.
POSITION = Round(Rules(), 1, (1, 2, 1), 2, (Bid(2, 2, 4),))
NO_FOURS = ((2,), (3, 5), (4,))
TWO_FOURS = ((2,), (1, 4), (4,))


def alone(evidence, times=1):
    total = reduce(add, [evidence] * times)
    return judge(total, total)


def test_no_calls_are_no_finding():
    assert judge(NONE, NONE) == Finding(0, 0, 0.0, 0.0, False)


def test_sums_of_another_length_are_refused():
    with pytest.raises(ValueError, match="shorter"):
        add(NONE, NONE[1:])


def test_every_other_seat_with_dice_gets_evidence():
    position = replace(POSITION, dice=(1, 2, 1, 0))
    assert set(of_round(position, (*NO_FOURS, ()), 0, DUDO)) == {1, 2}


@pytest.mark.parametrize(("position", "move"), [(POSITION, bid(3, 4)), (replace(POSITION, bids=()), DUDO)])
def test_only_a_call_on_a_bid_is_evidence(position, move):
    with pytest.raises(ValueError, match="dudo or a calza"):
        of_round(position, NO_FOURS, 0, move)


@pytest.mark.parametrize(
    ("palifico", "hands", "call", "right", "expected"),
    [
        (False, NO_FOURS, DUDO, 1, 20 / 27),
        (False, TWO_FOURS, DUDO, 0, 20 / 27),
        (False, TWO_FOURS, CALZA, 0, 6 / 27),
        (True, TWO_FOURS, CALZA, 1, 15 / 216),
    ],
)
def test_a_call_is_counted_against_the_odds_of_the_callers_own_dice(palifico, hands, call, right, expected):
    finding = alone(of_round(replace(POSITION, palifico=palifico), hands, 0, call)[1])
    assert (finding.calls, finding.right, finding.expected) == (1, right, pytest.approx(expected))


@pytest.mark.parametrize("call", [DUDO, CALZA])
def test_calling_whatever_the_partner_holds_is_never_suspicious(call):
    hands = product(range(1, 7), repeat=2)
    total = reduce(add, (of_round(POSITION, ((2,), hand, (4,)), 0, call)[1] for hand in hands))
    assert alone(total, 1000).score < 0


def test_many_calls_that_match_a_hidden_hand_are_flagged_and_a_few_are_not():
    fitting = of_round(POSITION, NO_FOURS, 0, DUDO)[1]
    assert not alone(fitting, 5).flagged
    assert alone(fitting, 100).flagged


def test_a_caller_who_is_as_good_about_everyone_is_not_flagged():
    pair = reduce(add, [of_round(POSITION, NO_FOURS, 0, DUDO)[1]] * 100)
    assert not judge(pair, reduce(add, [pair] * 3)).flagged


def test_catching_the_partners_own_bluffs_is_counted_but_not_scored():
    finding = alone(of_round(POSITION, ((2,), (3, 5), (6,)), 0, DUDO)[2], 100)
    assert (finding.right, finding.score) == (100, 0)


def test_the_last_two_players_are_counted_but_not_scored():
    position = replace(POSITION, dice=(1, 0, 1))
    finding = alone(of_round(position, ((4,), (), (4,)), 0, CALZA)[2], 100)
    assert (finding.right, finding.score) == (100, 0)
