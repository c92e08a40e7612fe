import pytest
from django.db import IntegrityError, connection, transaction

from games.models import Bid, Event, Game, Hand, Round, Seat, StoredMove
from tests.support.match import rigged


@pytest.mark.parametrize(
    ("model", "change", "constraint"),
    [
        (Game, {"due_at": None}, "game_never_stalls"),
        (Game, {"to_move": None}, "game_turn_while_running"),
        (Game, {"to_move": 2}, "game_seats_exist"),
        (Game, {"winner": 0}, "game_winner_once_finished"),
        (Game, {"status": "paused"}, "game_pause_has_an_end"),
        (Game, {"secret": b"short"}, "game_secret_length"),
        (Seat, {"number": 0}, "seat_once"),
        (Seat, {"dice": 0}, "seat_has_dice_or_is_out"),
        (Seat, {"dice": 6}, "seat_has_dice_or_is_out"),
        (Seat, {"bot": "easy"}, "seat_user_or_bot"),
        (Seat, {"place": 1}, "seat_place_once"),
        (Round, {"call": "dudo"}, "round_ending_is_whole"),
        (Round, {"palifico": True}, "round_palifico_is_due"),
        (Hand, {"dice": []}, "hand_of_real_dice"),
        (Hand, {"seat": 0}, "hand_once"),
        (Bid, {"face": 7}, "bid_of_real_dice"),
        (Bid, {"number": 1}, "bid_once"),
        (Event, {"seq": 1}, "event_once"),
        (StoredMove, {"turn": 0}, "move_one_a_turn"),
    ],
)
def test_a_corrupt_game_cannot_be_stored(ann, bo, model, change, constraint):
    rigged(ann, bo).play("1x2 2x2")
    connection.cursor().execute("SET CONSTRAINTS ALL IMMEDIATE")
    with pytest.raises(IntegrityError, match=constraint), transaction.atomic():
        model.objects.update(**change)
