"""Whatever the rules and however the others bid, every bot's answer is legal."""

from random import Random

import pytest

from games.bots.levels import LEVELS, choose, interject, stand_in
from games.bots.review import review_move
from games.engine.dice import Cup
from games.engine.game import play
from games.engine.legal import legal, refusal
from games.engine.moves import MoveType, bid
from games.engine.round import open_round
from games.engine.rules import CHOICES, OPTIONS, Rules
from games.engine.view import SeatView


def random_round(rng):
    options = {option: rng.choice(CHOICES.get(option, (False, True))) for option in OPTIONS}
    rules = Rules(**options | {"dice": rng.randint(1, 5)})
    most = rng.choice([1, rules.dice, rules.dice])
    dice = [rng.randint(1, most) for _ in range(rng.choice([2, 2, 2, 3, 4, 6, 12]))] + [0] * rng.randrange(2)
    dice = dice[:12]
    rng.shuffle(dice)
    opener = rng.choice([seat for seat, count in enumerate(dice) if count])
    return open_round(rules, 1, dice, opener, fell_to_one=dice[opener] == 1 < rules.dice and rng.random() < 0.7)


def positions(seed):
    """Yield the positions of one round of random bidding, up to the bid that nothing beats."""
    rng = Random(seed)
    round_ = random_round(rng)
    hands = Cup(rng.randbytes(8)).deal(1, round_.dice)
    while True:
        yield round_, hands
        bids = [move for move in legal(round_, round_.to_move).moves() if move.type == MoveType.BID]
        if not bids:
            return
        round_ = play(round_, hands, round_.to_move, min(rng.choices(bids, k=3), key=lambda move: move.quantity))


@pytest.mark.parametrize("seed", range(120))
def test_every_answer_is_legal(seed):
    rng = Random(seed)
    for round_, hands in positions(seed):
        view = SeatView(round_, round_.to_move, hands[round_.to_move])
        for move in [stand_in(view, rng), *(choose(level, view, rng) for level in LEVELS)]:
            assert move.type in (MoveType.BID, MoveType.DUDO, MoveType.CALZA)
            assert refusal(round_, view.seat, move) is None
        other = rng.choice([seat for seat in range(len(hands)) if seat != view.seat])
        for level in LEVELS:
            call = interject(level, SeatView(round_, other, hands[other]), rng)
            assert call is None or refusal(round_, other, call) is None


@pytest.mark.parametrize("seed", range(120))
def test_normal_and_the_stand_in_never_blunder(seed):
    rng = Random(seed)
    for round_, hands in positions(seed):
        view = SeatView(round_, round_.to_move, hands[round_.to_move])
        assert not review_move(view, choose("normal", view, rng)).blunder
        assert not review_move(view, stand_in(view, rng)).blunder


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("dice", [(1, 5), (5, 5), (5, 5, 5), (2, 5, 1, 3)])
def test_a_bot_never_doubts_what_its_own_hand_proves(level, dice):
    round_ = play(open_round(Rules(dudo_by="anyone"), 1, dice, 0), (), 0, bid(3, 3))
    view = SeatView(round_, 1, (3, 3, 3, 4, 5))
    assert MoveType.DUDO not in {choose(level, view, Random(seed)).type for seed in range(30)}


@pytest.mark.parametrize("level", LEVELS)
def test_a_bot_never_doubts_out_of_turn_what_its_own_hand_proves(level):
    round_ = play(open_round(Rules(dudo_by="anyone", calza_by="off"), 1, (1, 1, 5), 0), (), 0, bid(3, 3))
    view = SeatView(round_, 2, (3, 3, 3, 4, 5))
    assert {interject(level, view, Random(seed)) for seed in range(200)} == {None}
