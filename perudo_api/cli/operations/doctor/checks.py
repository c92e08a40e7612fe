"""The checks, in order. One that needs the database is left out while that fails."""

from collections.abc import Iterator

from perudo_api.cli.operations.doctor import broker, configuration, database, mail, workers
from perudo_api.cli.operations.doctor.findings import Finding, Level, warning


def run_checks() -> Iterator[tuple[str, Finding]]:
    yield from (("settings", finding) for finding in configuration.check())
    yield "database", (reached := database.reach())
    if usable := reached.level == Level.OK:
        yield from (("database", finding) for finding in database.check())
    answered, stuck_queues = broker.check()
    yield "broker", answered
    yield from (("workers", finding) for finding in stuck_queues)
    if usable:
        yield from (("workers", finding) for finding in workers.check())
    else:
        yield "workers", warning("Not checked: their heartbeats are in the database.", "Fix that first.")
    yield from (("mail", finding) for finding in mail.check(with_database=usable))
