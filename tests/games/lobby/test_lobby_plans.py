"""A filtered lobby reads about one page of games, whether few of them match or most."""

from django.db import connection
from django.test.utils import CaptureQueriesContext

from games.models import Game, Seat
from perudo_api.common.database.writing import columns_of
from tests.support.match import Match

FOUND = {
    "max_turn_seconds=7200": 1,
    "min_turn_seconds=7201": 20,
    "seats=12": 1,
    "seats=11&seats=12": 1,
    "seats=2&seats=12": 20,
    "rated=false": 1,
    "rated=true&rated=false": 20,
    "preset=plain": 1,
    "preset=plain&preset=standard": 20,
    "min_turn_seconds=86400&max_turn_seconds=86400&seats=2&rated=true&preset=standard": 20,
}


def games_read(node):
    own = (
        node["Actual Rows"] + node.get("Rows Removed by Filter", 0) if node.get("Relation Name") == "games_game" else 0
    )
    return own + sum(map(games_read, node.get("Plans", [])))


def test_a_filter_reads_no_game_that_it_passes(ann, bo):
    Match(ann, seats=12, rated=False, rules={"preset": "plain"}, clock={"turn_seconds": 7200})
    common = Match(ann, seats=2)
    same = ", ".join(name for name in columns_of(Game) if name not in ("id", "join_code", "created_at"))
    seat = ", ".join(name for name in columns_of(Seat) if name != "game_id")
    with connection.cursor() as cursor:
        cursor.execute(
            f"""WITH copies AS (
                INSERT INTO games_game (id, join_code, created_at, {same})
                SELECT gen_random_uuid(), n, created_at + n * interval '1 s', {same}
                FROM games_game, generate_series(1, 2000) n WHERE id = '{common.id}' RETURNING id)
            INSERT INTO games_seat (game_id, {seat})
            SELECT copies.id, {seat} FROM games_seat, copies WHERE game_id = '{common.id}';
            ANALYZE games_game, games_seat"""
        )
        # With so few games, a sort can look as cheap as the index, depending on what earlier tests left in the table.
        cursor.execute("SET LOCAL enable_sort = off")
        for query, found in FOUND.items():
            with CaptureQueriesContext(connection) as sent:
                assert len(bo.get(f"/lobby?limit=20&{query}")["results"]) == found, query
            [search] = [each["sql"] for each in sent if "ORDER BY" in each["sql"] and "LIMIT 21" in each["sql"]]
            cursor.execute(f"EXPLAIN (ANALYZE, FORMAT JSON) {search}")
            [[[plan]]] = cursor.fetchall()
            assert found <= games_read(plan["Plan"]) < 50, (query, plan)
