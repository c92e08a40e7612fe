"""Check the settings, database, broker, workers and mail, and say how to fix what is wrong."""

import argparse

from perudo_api.cli._site import add_data_dir, chosen_folder, load_django
from perudo_api.cli.operations.doctor.findings import Finding, Level, failure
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
    from perudo_api.cli.operations.doctor.checks import run_checks

    failed = False
    for area, finding in run_checks():
        _show(area, finding)
        failed |= finding.level == Level.FAIL
    return int(failed)


def _show(area: str, finding: Finding) -> None:
    print(f"{finding.level:<5} {area:<9} {finding.what}", flush=True)
    if finding.fix:
        print(f"{'':<15} {finding.fix}", flush=True)
