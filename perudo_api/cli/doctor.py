"""Check the settings, database, broker, workers and mail, and say how to fix what is wrong."""

import argparse
from collections.abc import Iterator

from perudo_api.cli._site import add_data_dir, chosen_folder, load_django
from perudo_api.cli.operations.doctor.findings import Finding, Level, failure, warning
from perudo_api.common.data_folder import LocalError


def configure(parser: argparse.ArgumentParser) -> None:
    add_data_dir(parser)


def run(args: argparse.Namespace) -> int:
    chosen_folder(args)
    try:
        load_django()
    except LocalError as error:
        _show("settings", failure(str(error), "Correct it, and run this again for the other checks."))
        return 1
    failed = False
    for area, finding in run_checks():
        _show(area, finding)
        failed |= finding.level == Level.FAIL
    return int(failed)


def run_checks() -> Iterator[tuple[str, Finding]]:
    """Django must be loaded. Checks that need the database are skipped if it is not usable."""
    from perudo_api.cli.operations.doctor import broker, configuration, database, mail, workers

    yield from (("settings", finding) for finding in configuration.check())
    yield "database", (connected := database.check_connection())
    if usable := connected.level == Level.OK:
        yield from (("database", finding) for finding in database.check())
    broker_finding, stuck_queues = broker.check()
    yield "broker", broker_finding
    yield from (("workers", finding) for finding in stuck_queues)
    if usable:
        yield from (("workers", finding) for finding in workers.check())
    else:
        yield "workers", warning("Not checked: their heartbeats are in the database.", "Fix that first.")
    yield from (("mail", finding) for finding in mail.check(with_database=usable))


def _show(area: str, finding: Finding) -> None:
    print(f"{finding.level:<5} {area:<9} {finding.what}", flush=True)
    if finding.fix:
        print(f"{'':<15} {finding.fix}", flush=True)
