"""Creating games in bulk: one is created through the API, and then copied in SQL with its players."""

import hashlib
import secrets
from dataclasses import replace
from typing import Any
from uuid import UUID

import orjson
from django.db import transaction
from django.db.models import Model

from accounts.models import Token, User
from games.models import Bid, Event, Game, Hand, Round, Seat, StoredMove
from scripts.benchmarks.client import connect
from scripts.benchmarks.playing import Match
from scripts.benchmarks.report import progress
from scripts.benchmarks.server import Cluster, Server

_AT_A_TIME = 5000
_COLUMNS = """
    SELECT attname FROM pg_attribute
    WHERE attrelid = %s::regclass AND attnum > 0 AND NOT attisdropped AND attidentity = '' AND attgenerated = ''"""


async def new_match(server: Server, players: int = 2, host: str = "", **settings: Any) -> Match:
    """A public game, which starts if `players` fill its seats. Its players are guests, unless `host` is a token."""
    async with connect(server.port) as client:

        async def post(path: str, token: str, body: Any, expect: int) -> Any:
            return orjson.loads((await client.request(f"/api/v1{path}", token, body, expect=expect)).body)

        tokens = [host] * bool(host)
        while len(tokens) < players:
            tokens.append((await post("/accounts", "", {"kind": "guest"}, 201))["token"])
        game = await post("/games", tokens[0], {"visibility": "public", "seats": players} | settings, 201)
        for token in tokens[1:]:
            game = await post(f"/games/{game['id']}/join", token, {}, 200)
    match = Match(game["id"], tokens, 0)
    match.update(game)
    return match


async def new_matches(server: Server, count: float, players: int = 2, **settings: Any) -> list[Match]:
    return copies(server, await new_match(server, players, **settings), max(round(count), 1))


def copies(server: Server, match: Match, count: int) -> list[Match]:
    salt, starts = secrets.token_hex(4), range(0, count, _AT_A_TIME)
    for start in progress(starts, f"copying {count:,} games") if len(starts) > 1 else starts:
        _copy(server, match.id, salt, range(start, min(start + _AT_A_TIME, count)))
    return [
        replace(
            match,
            id=str(UUID(hashlib.md5(f"{match.id}{salt}{number}".encode()).hexdigest())),
            tokens=[f"{salt}{number}-{seat}" for seat in range(len(match.tokens))],
            acknowledged=[],
        )
        for number in range(count)
    ]


def insert_copies(cluster: Cluster, table: str, rows: str, changed: dict[str, str]) -> None:
    """Copy each row `t` of the FROM clause `rows`. The columns are read from the database, which may be any version."""
    columns = {name: f't."{name}"' for (name,) in cluster.sql(_COLUMNS, table)} | changed
    names = ", ".join(f'"{name}"' for name in columns)
    cluster.sql(f"INSERT INTO {table} ({names}) SELECT {', '.join(columns.values())} FROM {rows}")


def _copy(server: Server, game: str, salt: str, numbers: range) -> None:
    def copied_id(column: str) -> str:
        return f"md5({column}::text || '{salt}' || n)::uuid"

    def insert(model: type[Model], which: str, **changed: str) -> None:
        table = model._meta.db_table
        insert_copies(
            server, table, f"generate_series({numbers[0]}, {numbers[-1]}) n, {table} t {which} = '{game}'", changed
        )

    [(rounds,)] = server.sql("SELECT round_number FROM games_game WHERE id = %s", game)
    reserve = "SELECT setval('games_round_id_seq', nextval('games_round_id_seq') + %s)"
    [(last,)] = server.sql(reserve, rounds * len(numbers))
    round_id = f"{last} - (n - {numbers[0]}) * {rounds} - %s.number + 1"
    name, of_game = f"'{salt}' || n || '-' || s.number", "WHERE t.game_id"
    of_round = "JOIN games_round r ON r.id = t.round_id WHERE r.game_id"
    with transaction.atomic():
        server.sql(
            "SET LOCAL session_replication_role = replica"
        )  # Skip foreign key checks, which the original passed.
        names = dict.fromkeys(["username", "username_key", "username_looks"], name)
        seated = "JOIN games_seat s ON s.user_id = t.%s WHERE s.game_id"
        insert(User, seated % "id", id=copied_id("t.id"), kind="'person'", **names)
        insert(
            Token, seated % "user_id", user_id=copied_id("t.user_id"), digest=f"encode(sha256(({name})::bytea), 'hex')"
        )
        made = "t.created_at - n * interval '1 ms'"  # Distinct, as on a real site.
        insert(Game, "WHERE t.id", id=copied_id("t.id"), join_code=f"'{salt}' || n", created_at=made)
        insert(Seat, of_game, game_id=copied_id("t.game_id"), user_id=copied_id("t.user_id"))
        insert(Event, of_game, game_id=copied_id("t.game_id"), user_id=copied_id("t.user_id"))
        insert(StoredMove, of_game, game_id=copied_id("t.game_id"), id=copied_id("t.id"))
        insert(Round, of_game, game_id=copied_id("t.game_id"), id=round_id % "t")
        insert(Hand, of_round, round_id=round_id % "r")
        insert(Bid, of_round, round_id=round_id % "r")
