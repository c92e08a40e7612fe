import pytest

from games.engine.errors import Refusal
from tests.support.notation import Position

THREE = "12266 11255 22344"


@pytest.mark.parametrize(
    ("bids", "move", "code"),
    [
        ("2x5", "3x3", None),
        ("4x4", "5x2", None),
        ("4x4", "4x5", None),
        ("4x4", "4x4", "bid_too_low"),
        ("4x4", "4x3", "bid_too_low"),
        ("2x3", "1x5", "bid_too_low"),
        ("2x2", "1x1", None),
        ("3x4", "2x1", None),
        ("3x4", "1x1", "bid_too_low"),
        ("2x6 3x1", "7x2", None),
        ("2x6 3x1", "6x6", "bid_too_low"),
        ("2x6 3x1", "4x1", None),
        ("2x6 3x1", "3x1", "bid_too_low"),
        ("", "1x1", "aces_cannot_open"),
        ("", "15x6", None),
        ("", "16x2", "bid_too_high"),
    ],
)
def test_raises(bids, move, code):
    assert Position(THREE, bids).refusal(move) == code


@pytest.mark.parametrize(
    ("rules", "bids", "move", "code"),
    [
        ({"open_with_aces": True}, "", "1x1", None),
        ({"aces_wild": False}, "", "1x1", None),
        ({"aces_wild": False}, "4x4", "2x1", "bid_too_low"),
        ({"aces_wild": False}, "3x1", "3x2", None),
        ({"face_may_drop": False}, "4x4", "5x2", "bid_too_low"),
        ({"face_may_drop": False}, "4x4", "4x5", None),
        ({"face_may_drop": False}, "4x4 2x1", "5x2", None),
    ],
)
def test_raises_under_options(rules, bids, move, code):
    assert Position(THREE, bids, **rules).refusal(move) == code


def test_only_the_player_to_move_bids():
    assert Position(THREE, "2x3").refusal("3x3", seat=2) == "not_your_turn"


@pytest.mark.parametrize(
    ("bids", "detail"),
    [("4x4", "After 4×4, bid at least 4×5, 5×2 or 2×1."), ("2x2 15x1", "No bid is left above 15×1. You must call.")],
)
def test_the_error_for_a_low_bid_names_a_legal_one(bids, detail):
    with pytest.raises(Refusal) as refused:
        Position(THREE, bids).play("1x2")
    assert refused.value.detail == detail
