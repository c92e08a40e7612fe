"""What the engine gives clients so that they need no rules: a round's outcome, and the order of bids."""

from random import Random

import pytest

from games.engine.bids import Bid, bid_rank, least_raise
from games.engine.outcome import Effect, Verdict, round_outcome
from tests.support.notation import Position

THREE = "122 11122 35555"  # With wild aces, four dice count as sixes.
ONE_DIE = "6 122 345"  # Two do.

# The hands, the bids from seat 0 on, the last move and its seat, then the outcome.
CASES = [
    (THREE, "3x6", "dudo", 1, (1, "lost_die", "holds")),
    (THREE, "4x6", "dudo", 1, (1, "lost_die", "holds")),
    (THREE, "5x6", "dudo", 1, (0, "lost_die", "fails")),
    (ONE_DIE, "3x6", "dudo", 1, (0, "lost_last_die", "fails")),
    (ONE_DIE, "1x2 1x3 2x6", "dudo", 0, (0, "lost_last_die", "holds")),
    (THREE, "3x6 4x6", "calza", 0, (0, "regained_die", "exact")),
    (THREE, "3x6 4x6", "calza", 2, (2, "kept_full_hand", "exact")),
    ("1226 11122", "3x6 5x6", "calza", 0, (0, "regained_die", "exact")),
    (THREE, "3x6", "calza", 2, (2, "lost_die", "inexact")),
    (THREE, "5x6", "calza", 1, (1, "lost_die", "inexact")),
    (ONE_DIE, "1x2 1x6", "calza", 0, (0, "lost_last_die", "inexact")),
    (THREE, "3x6", "timeout_die", 1, (1, "lost_die", None)),
    (ONE_DIE, "", "timeout_die", 0, (0, "lost_last_die", None)),
    (THREE, "3x6", "resign", 2, (2, "left_game", None)),
    (THREE, "3x6", "forfeit", 1, (1, "left_game", None)),
    (ONE_DIE, "", "removed", 0, (0, "left_game", None)),
]


def outcome_of(position, move, seat):
    ending = position.play(move, seat)
    outcome = round_outcome(
        call=ending.call,
        caller=ending.caller,
        loser=ending.loser,
        void_reason=ending.void_reason,
        dice_before=position.round.dice,
        dice_after=ending.dice,
    )
    return outcome.seat, outcome.effect, outcome.verdict


@pytest.mark.parametrize(("hands", "bids", "move", "seat", "expected"), CASES)
def test_the_outcome_of_a_round(hands, bids, move, seat, expected):
    assert outcome_of(Position(hands, bids), move, seat) == expected


def test_the_cases_cover_every_effect_and_verdict():
    assert {effect for *_, (_, effect, _) in CASES} == set(Effect)
    assert {verdict for *_, (_, _, verdict) in CASES} == {*Verdict, None}


@pytest.mark.parametrize(("full_hand", "effect"), [(2, "kept_full_hand"), (3, "regained_die")])
def test_the_rules_set_the_size_of_a_full_hand(full_hand, effect):
    assert outcome_of(Position("46 36", "2x6", dice=full_hand), "calza", 1) == (1, effect, "exact")


@pytest.mark.parametrize("face_may_drop", [True, False])
@pytest.mark.parametrize("aces_wild", [True, False])
def test_bid_rank_orders_bids_as_least_raise_allows_them(aces_wild, face_may_drop):
    rng = Random(1)
    for _ in range(5000):
        most = rng.choice([4, 12, 60])  # A small range gives many neighbouring bids.
        old, new = (Bid(seat, rng.randint(1, most), rng.randint(1, 6)) for seat in (0, 1))
        least = least_raise(old, new.face, aces_wild=aces_wild, face_may_drop=face_may_drop)
        old_rank, new_rank = (bid_rank(bid.quantity, bid.face, aces_wild=aces_wild) for bid in (old, new))
        if least is None:  # The rules forbid this face, whatever its rank.
            assert (face_may_drop, new.face < old.face) == (False, True), (old, new)
        else:
            assert (new_rank > old_rank) == (new.quantity >= least), (old, new)
        assert (new_rank == old_rank) == (str(new) == str(old)), (old, new)
