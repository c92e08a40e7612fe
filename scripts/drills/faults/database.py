"""Faults in which Postgres stays up, but cannot store some or all moves."""

import math

import psycopg
from psycopg.sql import SQL

from scripts.drills.faults.injector import Injector
from scripts.drills.journal import Json
from scripts.drills.site import wait_for

_POISON = SQL("""
    CREATE FUNCTION poison() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
        RAISE 'poisoned by the drill' USING ERRCODE = '54000';
    END $$;
    CREATE TRIGGER poison BEFORE UPDATE ON games_game FOR EACH ROW WHEN (OLD.id = {}) EXECUTE FUNCTION poison();
""")
_ACTIVE = "SELECT id::text, turn FROM games_game WHERE id = ANY(%s::uuid[]) AND status = 'active' ORDER BY id LIMIT 1"
_MOVED_ON = "SELECT 1 FROM games_game WHERE id = %s AND turn > %s"


def fill_the_disk(drill: Injector) -> None:
    assert drill.site.disk
    with drill.site.disk.full(), drill.lasting():
        drill.expect("a full disk", "503 from /readyz", lambda: drill.prober.readiness() == 503)


def cut_the_link(drill: Injector) -> None:
    """Packets are dropped silently, so neither side learns that its connections are broken."""
    assert drill.site.link
    with drill.site.link.delayed(math.inf), drill.lasting(outage_of="web"):
        drill.probe("the link to Postgres cut", 503, drill.read)


def delay_the_link(drill: Injector) -> None:
    assert drill.site.link
    with drill.site.link.delayed(delay := drill.rng.uniform(0.05, 0.5)), drill.lasting():
        drill.journal.note("delayed", seconds=delay)


def lock_a_table(drill: Injector, table: str, mode: str) -> None:
    with drill.site.connect() as connection, connection.transaction(), drill.lasting():
        connection.execute(f"LOCK TABLE {table} IN {mode} MODE")


def poison_a_game(drill: Injector) -> None:
    """Make every write of one game fail. A game whose deadline comes later must still time out."""
    game = wait_for("a game to poison", lambda: _poison(drill))
    drill.journal.note("poisoned", game=game["id"])
    with drill.lasting():
        drill.expect_a_timeout("a poisoned game", drill.open_game(drill.prober))
    with drill.site.connect() as connection:
        connection.execute("DROP FUNCTION poison CASCADE")
    wait_for("the poisoned game to go on", lambda: drill.site.rows(_MOVED_ON, game["id"], game["turn"]))


def _poison(drill: Injector) -> Json | None:
    """Poison a game in which someone will try to move, if one is running."""
    tables = [table for table in drill.context.tables if table.kind in ("three", "late")] or drill.context.tables
    with drill.site.connect() as connection, connection.transaction():
        if game := connection.execute(_ACTIVE, [[table.game for table in tables if table.game]]).fetchone():
            connection.execute(_POISON.format(game["id"]))
            # Read again under the trigger's lock on the table, since the game may have moved on or ended.
            if game := connection.execute(_ACTIVE, [[game["id"]]]).fetchone():
                return game
        raise psycopg.Rollback
    return None
