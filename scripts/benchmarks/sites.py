"""A site of any number of running games. A few are played through the API, and the rest are copies made in SQL.

Every player is in the same number of games at any size, so two sites differ only in how much else they hold.
"""

import hashlib
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from uuid import UUID

from accounts.models import Token, User
from games.engine.pace import DAY, HOUR, MAX_TURN_SECONDS
from games.models import Bid, Event, Game, Hand, PlayerStats, Round, Seat, StoredMove
from scripts.benchmarks.bulk_load import loading
from scripts.benchmarks.client import connect
from scripts.benchmarks.playing import Match
from scripts.benchmarks.report import progress, require
from scripts.benchmarks.seeding import insert_copies, new_match
from scripts.benchmarks.server import Cluster, serving

RUNNING = ((2, 7), (2, 12), (3, 7), (4, 3))  # For each kind of running game, its players and the moves made so far.
GAMES_OF_A_PLAYER = sum(players for players, _ in RUNNING)
RARE_TURN_SECONDS, RARE_SEATS, RARE_PRESET = 2 * HOUR, 12, "plain"

_WAITING = [{"seats": seats, "clock": {"turn_seconds": turn}} for seats in (2, 4) for turn in (HOUR, DAY, 3 * DAY)]
# The oldest waiting games are of these kinds, so that a search for one of them passes all the others first.
_RARE: list[dict[str, Any]] = [
    {"seats": 2, "clock": {"turn_seconds": RARE_TURN_SECONDS}},
    {"seats": RARE_SEATS},
    {"seats": 2, "rated": False},
    {"seats": 2, "rules": {"preset": RARE_PRESET}},
]
_OF_EACH_RARE_KIND = 25
# The games' times are spread over this long. Nothing falls due for as long again: the first reminder in a running game
# comes after 15 days, and a waiting game expires after 14.
_DAYS = 7
_MOST_ROUNDS = 4
_TABLES = [
    model._meta.db_table for model in (User, Token, PlayerStats, Game, Seat, Round, Hand, Bid, StoredMove, Event)
]


@dataclass(frozen=True)
class Site:
    """Running games are numbered from 0, oldest first, and so are players. The waiting games' numbers follow."""

    folder: Path
    games: int

    @property
    def players(self) -> int:
        return self.games // len(RUNNING)

    @property
    def waiting(self) -> int:
        return self.games // 20

    @property
    def hosts(self) -> int:
        """The first players host the waiting games."""
        return self.waiting // len(RUNNING) + 1

    def match(self, number: int) -> Match:
        """Return a running game, whose position is unknown until it is read."""
        first, kind = divmod(number, len(RUNNING))
        players = [(first + seat * (self.players // 5)) % self.players for seat in range(RUNNING[kind][0])]
        game_id = UUID(hashlib.md5(f"game{number}".encode()).hexdigest())
        return Match(str(game_id), [f"player{player}" for player in players], 0)

    def match_of(self, player: int, kind: int) -> Match:
        """Return the game of that kind in which the player has the first seat."""
        return self.match(player * len(RUNNING) + kind % len(RUNNING))


async def prepare(parent: Path, games: int) -> Site:
    """Return the site of that size in `parent`, which is first created if it is not there."""
    site = Site(parent.resolve() / f"{games}-games", games)
    complete = site.folder.with_suffix(".complete")
    if not site.folder.exists():
        complete.unlink(missing_ok=True)
        await _create(site)
        complete.touch()
    require(complete.exists(), f"{site.folder} was never completed. Delete it, and run this again.")
    fresh = time.time() - complete.stat().st_mtime < _DAYS * DAY
    require(
        fresh, f"{site.folder} is over {_DAYS} days old, so its games are falling due. Delete it, and run this again."
    )
    return site


async def _create(site: Site) -> None:
    with serving(None, site.folder) as server:
        originals = []
        for players, moves in RUNNING:
            originals.append(await new_match(server, players, clock={"turn_seconds": MAX_TURN_SECONDS}))
            async with connect(server.port) as client:
                for _ in range(moves):
                    await originals[-1].move(client)
        originals += [await new_match(server, 1, **settings) for settings in (*_RARE, *_WAITING)]
        PlayerStats.objects.create(user=User.objects.earliest("created_at"))
    with loading(server.folder, _TABLES) as cluster:
        _copy_players(cluster, site)
        _number_copies(cluster, site, [match.id for match in originals])
        _copy_games(cluster, site)


def _copy_players(cluster: Cluster, site: Site) -> None:
    def insert(model: Any, **changed: str) -> None:
        table = model._meta.db_table
        rows = f"generate_series(0, {site.players - 1}) n, (TABLE original_{table} LIMIT 1) t"
        insert_copies(cluster, table, rows, changed)

    name, long_ago = "'player' || n", f"t.created_at - interval '{_DAYS + 1} days'"
    user, names = f"md5({name})::uuid", dict.fromkeys(["username", "username_key", "username_looks"], name)
    insert(User, id=user, kind="'person'", created_at=long_ago, **names)
    digest = f"encode(sha256(({name})::bytea), 'hex')"
    insert(Token, user_id=user, digest=digest, public_id="gen_random_uuid()", created_at=long_ago)
    points = "(n * 37 % 401 + n * 11 % 397 - 398)"
    played = {"rated_games": "n % 60", "games": "n % 60", "turns": "n % 60 * 20", "turns_in_time": "n % 60 * 19"}
    insert(PlayerStats, user_id=user, rating=f"1000 + {points}", mu=f"25 + {points} / 20.0", **played)


def _number_copies(cluster: Cluster, site: Site, originals: list[str]) -> None:
    """Make the table `copies`: each game's number, id and original, its first player, and how much older it is."""
    rare = min(_OF_EACH_RARE_KIND * len(_RARE), site.waiting)
    kind = f"CASE WHEN n < {rare} THEN n %% {len(_RARE)} ELSE {len(_RARE)} + n %% {len(_WAITING)} END"
    cluster.sql(
        f"""CREATE TEMPORARY TABLE copies AS
        SELECT n, md5('game' || n)::uuid AS id, (%s::uuid[])[kind + 1] AS original, n / {len(RUNNING)} AS player,
            date_trunc('milliseconds', (1 - part) * interval '{_DAYS * DAY} seconds') AS older
        FROM (SELECT n, n %% {len(RUNNING)} AS kind, n / {site.games}.0 AS part
            FROM generate_series(0, {site.games - 1}) n
            UNION ALL SELECT {site.games} + n, {len(RUNNING)} + {kind}, n / {site.waiting}.0
            FROM generate_series(0, {site.waiting - 1}) n) games
        ORDER BY part""",
        originals,
    )
    cluster.sql("ANALYZE copies")


def _copy_games(cluster: Cluster, site: Site) -> None:
    def user(seat: str) -> str:
        return f"md5('player' || (c.player + {seat} * {site.players // 5}) % {site.players})::uuid"

    def older(*columns: str) -> dict[str, str]:
        return {column: f"t.{column} - c.older" for column in columns}

    def older_inside(column: str, key: str, form: str = 'US"+00:00"') -> dict[str, str]:
        moment = f"((t.{column} ->> '{key}')::timestamptz - c.older) AT TIME ZONE 'UTC'"
        changed = (
            f"""jsonb_set(t.{column}, '{{{key}}}', to_jsonb(to_char({moment}, 'YYYY-MM-DD"T"HH24:MI:SS.{form}')))"""
        )
        return {column: f"coalesce({changed}, t.{column})"}

    of_game, of_round = (
        "t ON t.game_id = c.original",
        "t JOIN original_games_round r ON r.id = t.round_id ON r.game_id = c.original",
    )
    game, round_id = {"game_id": "c.id"}, f"c.n * {_MOST_ROUNDS} + {{}}.number"
    times = older("created_at", "started_at", "deadline", "due_at") | older_inside("turn_clock", "began")
    joiner = f"CASE WHEN t.user_id IS NOT NULL THEN {user('''(t.data ->> 'seat')::int''')} END"
    move_id = "md5(c.n || t.id::text)::uuid"
    steps: list[tuple[Any, str, dict[str, str]]] = [
        (Game, "t ON t.id = c.original", times | {"id": "c.id", "join_code": "left(md5('code' || c.n), 16)"}),
        (Seat, of_game, game | {"user_id": user("t.number::int")}),
        (Round, of_game, game | {"id": round_id.format("t")}),
        (Hand, of_round, {"round_id": round_id.format("r")}),
        (Bid, of_round, {"round_id": round_id.format("r")}),
        (StoredMove, of_game, game | {"id": move_id} | older("received_at") | older_inside("clock", "began")),
        (Event, of_game, game | {"user_id": joiner} | older("at") | older_inside("data", "deadline", 'MS"Z"')),
    ]
    for model, joining, changed in progress(steps, f"tables of {site.games:,} games"):
        table = model._meta.db_table
        insert_copies(cluster, table, f"copies c JOIN original_{table} {joining}", changed)
    cluster.sql("SELECT setval('games_round_id_seq', max(id)) FROM games_round")
