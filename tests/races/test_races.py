"""Races between real connections, with real commits. No broker is running, which must not affect a move."""

import threading
import time
from functools import partial

import pytest
from django.db import DatabaseError

from games.clocks.sweep import process_due_game, sweep
from games.models import Bid, Game, Seat, StoredMove
from games.play.locking import locked_game
from games.play.results import process_pending_results
from games.players.deletion import finish_pending_deletions
from tests.support.client import PASSWORD, Client, new_player
from tests.support.match import Match, rigged

ROUNDS = 8


def test_sixteen_copies_of_one_move_apply_once(at_once, ann, bo):
    match = rigged(ann, bo)
    answers = at_once(*[partial(match.send, ann, "3x4", turn=0)] * 16)
    assert sorted(answer.status for answer in answers) == [200] * 15 + [201]
    assert len({answer.json["move"]["id"] for answer in answers}) == Bid.objects.count() == match.view()["turn"] == 1


def test_copies_at_once_and_queued_apply_once_among_workers(at_once, ann, bo):
    match = rigged(ann, bo)
    copies = [partial(match.send, ann, "3x4", turn=0, queued=bool(copy % 4)) for copy in range(12)]
    answers = at_once(*copies, *[partial(process_due_game, match.id)] * 4)[:12]
    sweep()
    assert {answer.json["move"]["id"] for answer in answers} == {str(StoredMove.objects.get(status="applied").pk)}
    assert match.view()["turn"] == 1


def test_a_raise_against_a_jonti_out_of_turn(at_once, ann, bo, cy):
    for _ in range(ROUNDS):
        match = rigged(ann, bo, cy)
        match.play("2x3")
        raised, called = at_once(partial(match.send, bo, "3x3", turn=1), partial(match.send, cy, "jonti", turn=1))
        assert {raised.refusal, called.refusal} == {(201, None), (409, "stale_turn")}
        assert (match.view()["turn"], match.view()["round"]["number"]) == (2, 1 if raised.status == 201 else 2)


@pytest.mark.parametrize("queued", [False, True])
def test_a_move_against_its_own_timeout(at_once, clock, ann, bo, queued):
    def sweep_after(seconds):
        time.sleep(seconds)  # Vary how the move and the sweeps interleave.
        sweep()

    for attempt in range(ROUNDS):
        match = rigged(ann, bo, clock={"turn_seconds": 5, "on_timeout": "forfeit"})
        clock.skip(5)
        answer, *_ = at_once(
            partial(match.send, ann, "3x4", turn=0, queued=queued), *[partial(sweep_after, attempt * 0.002)] * 2
        )
        clock.settle()
        moved = ann.get(answer.headers["Location"])["status"] == "applied" if queued else answer.status == 201
        assert (match.view()["turn"], len(match.events("player_timed_out"))) == (1, 0 if moved else 1)
        Game.objects.all().delete()


def test_two_players_for_the_last_seat(at_once, ann, bo, cy):
    for _ in range(ROUNDS):
        match = Match(ann, seats=2)
        answers = at_once(*[partial(player.send, "POST", f"{match.path}/join") for player in (bo, cy)])
        assert sorted(answer.status for answer in answers) == [200, 409]
        assert (len(match.view()["players"]), len(match.events("game_started"))) == (2, 1)


def test_one_idempotency_key_makes_one_game(at_once, ann):
    answers = at_once(*[partial(ann.send, "POST", "/games", Idempotency_Key="k")] * 8)
    assert {answer.refusal for answer in answers} <= {(201, None), (409, "key_in_use")}
    assert {answer.json["id"] for answer in answers if answer.status == 201} == {str(Game.objects.get().pk)}


def test_one_username_goes_to_one_account(at_once, anyone):
    sign_ups = [partial(anyone.send, "POST", "/accounts", {"username": n, "password": PASSWORD}) for n in ("zo", "ZO")]
    assert sorted(answer.status for answer in at_once(*sign_ups)) == [201, 400]


def test_a_game_that_is_locked_blocks_no_other(at_once, clock, ann, bo):
    held, free = (rigged(ann, bo, clock={"turn_seconds": s, "on_timeout": "forfeit"}) for s in (5, 6))
    clock.skip(6)
    with locked_game(held.id):
        at_once(sweep)
    assert (held.view()["status"], free.view()["status"]) == ("active", "finished")


def test_a_reader_never_sees_half_a_move(at_once, ann, bo, anyone):
    match = rigged(ann, bo)

    def read():
        views = [match.view(anyone)]
        while views[-1]["turn"] < 30:
            views.append(match.view(anyone))
        return views

    bids = " ".join(f"{quantity}x{face}" for quantity in range(1, 7) for face in range(2, 7))
    _, views = at_once(partial(match.play, bids), read)
    assert all(len(view["round"]["bids"]) == view["turn"] for view in views)


def test_two_who_ask_for_a_rematch_at_once_get_one_game(at_once, ann, bo):
    match = rigged(ann, bo)
    match.play("resign", ann)
    games = at_once(*[partial(player.post, f"{match.path}/rematch") for player in (ann, bo)])
    assert (games[0]["id"], Game.objects.count()) == (games[1]["id"], 2)


def test_games_of_the_same_players_are_rated_once_each_by_many_workers(at_once, ann, bo, anyone):
    for players in [(ann, bo), (bo, ann)] * 3:
        Match(*players).play("resign", players[0])
    at_once(*[process_pending_results] * 6)
    assert [row["rated_games"] for row in anyone.all("/leaderboard")] == [6, 6]


def test_searching_at_once_seats_each_player_once(at_once):
    players = [new_player(f"p{number}") for number in range(2, 10)]
    at_once(*[partial(player.ok, "PUT", "/me/matchmaking") for player in players])
    assert [len(player.all("/games?mine=true")) for player in players] == [1] * 8


def test_a_rate_limit_holds_across_connections(at_once, anyone):
    guesses = [partial(anyone.send, "POST", "/tokens", {"username": "zoe", "password": "no"})] * 16
    assert sorted(answer.status for answer in at_once(*guesses)) == [401] * 10 + [429] * 6


def test_an_account_that_is_deleted_as_it_joins_a_game_leaves_no_empty_seat(at_once, ann, anyone):
    for _ in range(ROUNDS):
        guest, match = Client(anyone.post("/accounts", {"kind": "guest"})["token"]), Match(ann, seats=3)
        requests = [
            ("POST", "/me/deletion"),
            ("POST", "/me/deletion"),
            ("POST", "/games"),
            ("POST", f"{match.path}/join"),
        ]
        requests.append(("PUT", "/me/matchmaking", {"rated": False}))
        answers = at_once(*[partial(guest.send, *request) for request in requests], finish_pending_deletions)[:-1]
        assert {answer.status for answer in answers} <= {200, 201, 204, 401}
        assert not Seat.objects.filter(user=None, bot="").exists()


def test_a_process_that_freezes_with_a_games_lock_loses_it(at_once, ann, bo, settings):
    settings.FROZEN_SECONDS = 2
    match, locked, moved = rigged(ann, bo), threading.Event(), threading.Event()

    def freeze():
        with pytest.raises(DatabaseError), locked_game(match.id) as table:  # noqa: PT012
            table.game.name = "never stored"
            locked.set()
            settings.FROZEN_SECONDS = 0
            assert moved.wait(60)

    def move():
        assert locked.wait(60)
        match.play("1x2")
        moved.set()

    at_once(freeze, move)
    assert (match.view()["turn"], match.view()["name"]) == (1, "")
