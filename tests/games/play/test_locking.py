"""What `locked_game` does for every writer."""

from uuid import uuid4

from games.models import Event, Game, Hand
from games.play import events
from games.play.locking import locked_game
from tests.support.match import rigged


def test_a_writer_gets_the_game_with_its_queued_moves_applied(ann, bo):
    match = rigged(ann, bo)
    queued = match.send(ann, "3x4", queued=True)
    with locked_game(match.id) as locked:
        assert (locked.turn_when_locked, locked.game.turn, locked.game.queued) == (0, 1, 0)
    assert ann.get(queued.headers["Location"])["status"] == "applied"


def test_a_chat_message_is_stored_after_the_move_that_was_queued_before_it(ann, bo):
    match = rigged(ann, bo)
    match.send(ann, "3x4", queued=True)
    bo.post(f"{match.path}/chat", {"text": "Your turn"})
    assert match.view()["turn"] == 1


def test_orders_for_a_round_that_a_queued_move_begins_are_refused(ann, bo):
    match = rigged(ann, bo)
    match.play("3x4")
    match.send(bo, "dudo", queued=True)
    for number in (1, 2):
        assert ann.send("PUT", f"{match.path}/orders", {"round": number, "orders": []}).refusal == (409, "stale_turn")


def test_a_list_or_dict_that_is_changed_in_place_is_saved(ann, bo):
    match, stranger = rigged(ann, bo), uuid4()
    match.play("1x2 dudo")
    with locked_game(match.id) as locked:
        locked.game.turned_away.append(stranger)
        locked.game.roll_off[0][0] = 7
        locked.game.turn_clock["extra_seconds"] = 60
        locked.round.hand_rows[0].orders.append({"then": {"type": "dudo"}})
        locked.last_round.hand_rows[1].dice[:] = [6]
    game = Game.objects.get()
    assert (game.turned_away, game.roll_off[0][0], game.turn_clock["extra_seconds"]) == ([stranger], 7, 60)
    assert Hand.objects.get(round__number=2, seat=0).orders == [{"then": {"type": "dudo"}}]
    assert Hand.objects.get(round__number=1, seat=1).dice == [6]


def test_an_event_keeps_a_list_as_it_was_when_it_happened(ann, bo):
    with locked_game(rigged(ann, bo).id) as locked:
        locked.add_event(events.GameStarted(roll_off=[], entropy=locked.game.entropy))
        locked.game.entropy.append("later")
    assert (Event.objects.latest("seq").data["entropy"], Game.objects.get().entropy) == ([], ["later"])
