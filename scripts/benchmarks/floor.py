"""The floor, or database-only baseline: `pgbench` replays the SQL that the server sent for the same bids."""

from collections.abc import Callable
from itertools import count, groupby
from typing import Any

import django.test
from django.db import connection

from perudo_api.common.feeds import changes_sent_by
from scripts.benchmarks.playing import AT_ONCE, BIDS_IN_A_ROUND, Match
from scripts.benchmarks.report import progress, require
from scripts.benchmarks.server import Server

_Statement = tuple[bool, str, tuple[Any, ...]]  # Whether it was in the transaction, its text, and its values.


def record(server: Server, matches: list[Match]) -> None:
    """Copy the database as `floor`, make the bids in the original, and store their SQL parameters in the copy."""
    dump = server.folder.path / "floor.dump"
    server.postgres_tool("pg_dump", "--format=custom", "--file", dump, "perudo")
    server.sql("CREATE DATABASE floor")
    server.postgres_tool("pg_restore", "--dbname=floor", dump)
    client = django.test.Client()
    # A web process sends one NOTIFY for many bids, on another connection. The floor sends none.
    with django.test.override_settings(RATE_LIMITS=True), changes_sent_by(lambda topic, version: None):
        bids = [_bid(client, match) for match in progress(matches, "recording SQL") for _ in range(BIDS_IN_A_ROUND)]
    shapes = {tuple((text, *(value is None for value in values)) for _, text, values in bid) for bid in bids}
    require(len(shapes) == 1, "Bids differ in their SQL.")
    values = [[str(value) for _, _, values in bid for value in values if value is not None] for bid in bids]
    columns = [f"v{number}" for number in range(len(values[0]))]
    server.sql(f"CREATE TABLE sent (n int PRIMARY KEY, {' text, '.join(columns)} text)", database="floor")
    with connection.cursor() as cursor, cursor.copy("COPY sent FROM STDIN") as copy:
        for number, row in enumerate(values):
            copy.write_row([number, *row])
    server.sql("VACUUM ANALYZE", database="floor")
    (server.folder.path / "floor.sql").write_text(_script(bids[0], len(bids) // AT_ONCE))
    server.use()


def run(server: Server) -> float:
    """Replay the bids on a fresh copy of `floor`, and return the bids per second."""
    [(bids,)] = server.sql("SELECT count(*) FROM sent", database="floor")
    server.sql("DROP DATABASE IF EXISTS trial")
    server.sql("CREATE DATABASE trial TEMPLATE floor")
    server.sql("ALTER DATABASE trial SET plan_cache_mode = force_generic_plan")
    server.sql("CHECKPOINT")
    counted = "SELECT count(*) FROM games_storedmove"
    [(before,)] = server.sql(counted, database="trial")
    options = f"--no-vacuum --protocol=prepared --client={AT_ONCE} --transactions={bids // AT_ONCE} --define=done=0"
    files = ["--file", server.folder.path / "floor.sql", "--log", "--log-prefix", server.folder.path / "pgbench"]
    server.postgres_tool("pgbench", *options.split(), *files, "trial")
    require(server.sql(counted, database="trial") == [(before + bids,)], "pgbench did not store every bid.")
    server.use()
    [log] = server.folder.path.glob("pgbench.*")
    ends = sorted(int(words[4]) + int(words[5]) / 1e6 for words in map(str.split, log.read_text().splitlines()))
    log.unlink()
    # At first its new connections are still planning their statements, and at the end some have finished.
    steady = ends[bids // 5 : -bids // 10]
    return (len(steady) - 1) / (steady[-1] - steady[0])


def _bid(client: django.test.Client, match: Match) -> list[_Statement]:
    sent: list[_Statement] = []

    def note(execute: Callable[..., Any], text: str, values: Any, *rest: Any) -> Any:
        sent.append((connection.in_atomic_block, text, values))
        return execute(text, values, *rest)

    with connection.execute_wrapper(note):
        headers = {"Authorization": f"Bearer {match.tokens[match.to_move]}"}
        answer = client.post(f"{match.path}/moves", match.next_move(), "application/json", headers=headers)
    require(answer.status_code == 201, f"A bid was refused: {answer.content!r}")
    match.update(answer.json()["game"])
    return sent


def _script(bid: list[_Statement], each: int) -> str:
    """Return the pgbench script: one statement that fetches a bid's parameters, and then the server's own."""
    lines = [f"\\set n :client_id * {each} + :done", "\\set done :done + 1", "SELECT * FROM sent WHERE n = :n \\gset"]
    numbers = count()

    def with_variables(text: str, values: tuple[Any, ...]) -> str:
        """A variable of pgbench cannot be null."""
        return " ".join(text.split()) % tuple("NULL" if one is None else f":v{next(numbers)} " for one in values) + ";"

    for atomic, group in groupby(bid, key=lambda statement: statement[0]):
        texts = [with_variables(text, values) for _, text, values in group]
        lines += ["BEGIN;", *texts, "COMMIT;"] if atomic else texts
    return "\n".join(lines) + "\n"
