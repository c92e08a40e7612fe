"""What the server sends so that a client needs no rule of the game."""

import pytest

from games.models import Event
from tests.support.match import rigged


@pytest.mark.parametrize(
    ("hands", "moves", "outcome"),
    [
        ("23456 23456", "2x2 calza", (1, "kept_full_hand", "exact")),
        ("23456 2345", "2x2 calza", (1, "regained_die", "exact")),
        ("23456 2345", "1x2 calza", (1, "lost_die", "inexact")),
        ("23 2", "2x2 dudo", (1, "lost_last_die", "holds")),
        ("23 2", "3x2 dudo", (0, "lost_die", "fails")),
        ("23 2", "resign", (0, "left_game", None)),
    ],
)
def test_a_rounds_outcome_is_in_the_game_and_in_new_and_older_events(ann, bo, hands, moves, outcome):
    match = rigged(ann, bo, hands=hands)
    expected = dict(zip(("seat", "effect", "verdict"), outcome, strict=True))
    assert match.play(moves)["last_round"]["outcome"] == match.events("round_ended")[0]["outcome"] == expected
    as_stored_now = match.events()
    for event in Event.objects.all():
        event.data = {name: value for name, value in event.data.items() if name not in ("outcome", "aces_wild")}
        event.save()
    assert match.events() == as_stored_now


def test_aces_stop_being_wild_when_palifico_is_declared(ann, bo):
    match = rigged(ann, bo, hands="23 456")
    assert match.play("5x2 dudo")["round"]["aces_wild"] is True
    assert match.view(ann)["you"]["face_order"] == {"bids": [2, 3, 4, 5, 6], "palifico_bids": [1, 2, 3, 4, 5, 6]}
    assert match.play("1x3!")["round"]["aces_wild"] is False
    assert match.play("dudo")["last_round"]["aces_wild"] is False
    assert [event["aces_wild"] for event in match.events("bid_made")] == [True, False]


@pytest.mark.parametrize(
    ("rules", "standing", "faces"),
    [
        ({}, "3x4", [5, 6, 2, 3, 4, 1]),
        ({}, "4x4", [5, 6, 1, 2, 3, 4]),
        ({"preset": "plain"}, "3x4", [5, 6, 1, 2, 3, 4]),
    ],
)
def test_faces_are_ordered_by_their_lowest_bid(ann, bo, rules, standing, faces):
    match = rigged(ann, bo, rules=rules)
    match.play(standing)
    assert match.view(bo)["you"]["face_order"]["bids"] == faces
