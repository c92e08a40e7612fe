"""A move's cost does not grow with its game. A count includes the token, the rate limit, and any BEGIN and COMMIT."""

import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts.models import User
from accounts.tokens import issue_token
from games.clocks.sweep import process_due_game
from games.models import Game, Seat
from perudo_api.common.database.writing import columns_of
from tests.support.client import new_player
from tests.support.match import Match, rigged


@pytest.fixture(params=["young", "old"])
def match(request, clock):
    players = [new_player(f"p{seat}") for seat in range(3 if request.param == "young" else 12)]
    match = rigged(*players, clock={"turn_seconds": 60, "nudges": [], "on_timeout": "lose_die"})
    if request.param == "old":
        for _ in range(4):
            match.play("1x2 2x2 3x2 55x6 dudo")
        match.play("1x2 1x3 1x4 1x5 1x6 2x2 2x3 2x4")
        players[0].post(f"{match.path}/chat", {"text": "Hello"})
    match.play("2x5")
    return match


@pytest.mark.parametrize("move", ["3x5", "dudo", "calza", "resign"])
def test_a_move_at_once(match, django_assert_num_queries, move):
    """Two of these are a savepoint, which only the test's own transaction makes necessary."""
    mover, turn = match.mover, match.view()["turn"]
    with django_assert_num_queries(4):
        assert match.send(mover, move, turn=turn).status == 201


def test_a_queued_move(match, django_assert_num_queries):
    mover, turn = match.mover, match.view()["turn"]
    with django_assert_num_queries(6):
        match.send(mover, "3x5", turn=turn, queued=True)
    with django_assert_num_queries(8):
        process_due_game(match.id)
    assert match.view()["turn"] == turn + 1


def test_a_timeout(match, clock, django_assert_num_queries):
    clock.skip(60)
    with django_assert_num_queries(7):
        process_due_game(match.id)
    assert match.events("player_timed_out")


@pytest.mark.parametrize("games", [1, 6])
def test_a_list_of_games(ann, bo, django_assert_num_queries, games):
    for _ in range(games):
        Match(ann, bo).play("1x2")
    with django_assert_num_queries(3):
        assert len(ann.get("/games?mine=true")["results"]) == games


LISTS = [
    *("/games", "/lobby", "/leaderboard", "/users/ann/games", "/me/invitations", "/me/blocks", "/me/devices"),
    *("/me/notifications", "{game}/events", "{game}/chat", "{game}/review", "{game}/clock", "{lobby}/invitations"),
]


def test_no_list_runs_more_queries_as_it_grows(clock, ann, bo):
    game, lobby = rigged(ann, bo), Match(ann, seats=12)
    User.objects.filter(username="ann").update(email="ann@example.org", email_verified=True)

    def grow(name):
        other = new_player(name)
        Match(ann, other).play("resign", other)
        other.post(f"{Match(other, seats=3).path}/invitations", {"username": "ann"})
        ann.post(f"{lobby.path}/invitations", {"username": name})
        ann.ok("PUT", f"/me/blocks/{new_player(f'not{name}').user}")
        issue_token(user=ann.user)
        bo.post(f"{game.path}/chat", {"text": name})
        game.play("1x2 dudo")
        clock.run()

    def measure(path):
        with CaptureQueriesContext(connection) as queries:
            return len(ann.get(path.format(game=game.path, lobby=lobby.path))["results"]), len(queries)

    grow("first")
    before = [measure(path) for path in LISTS]
    grow("second")
    grow("third")
    for path, (items, queries) in zip(LISTS, before, strict=True):
        assert (measure(path)[0] > items > 0, measure(path)[1]) == (True, queries), path


def test_the_lobby_reads_one_page_however_many_wait(ann, bo):
    Match(ann, seats=2)
    same = ", ".join(name for name in columns_of(Game) if name not in ("id", "join_code", "created_at"))
    seat = ", ".join(name for name in columns_of(Seat) if name != "game_id")
    with connection.cursor() as cursor:
        cursor.execute(
            f"WITH copies AS (INSERT INTO games_game (id, join_code, created_at, {same}) "
            f"SELECT gen_random_uuid(), n, now() + n * interval '1 s', {same} "
            "FROM games_game, generate_series(1, 2000) n "
            f"RETURNING id) INSERT INTO games_seat (game_id, {seat}) SELECT copies.id, {seat} FROM games_seat, copies; "
            "ANALYZE games_game, games_seat"
        )
        with CaptureQueriesContext(connection) as sent:
            assert len(bo.get("/lobby?limit=20")["results"]) == 20
        [search] = [query["sql"] for query in sent if "ORDER BY" in query["sql"] and "LIMIT 21" in query["sql"]]
        cursor.execute(f"EXPLAIN ANALYZE {search}")
        plan = "\n".join(line for (line,) in cursor.fetchall())
    assert int(re.search(r" on games_game .*actual .*rows=(\d+)", plan)[1]) < 50, plan
