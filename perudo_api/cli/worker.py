"""Run the Celery workers alone, against an outside Postgres and broker."""

import argparse
import sys

from perudo_api.cli import _roles
from perudo_api.common.data_folder import DataFolder


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--only", type=str.lower, choices=["games", "outbox"], help="run one of the two workers (default: both)"
    )


def run(args: argparse.Namespace) -> int:
    from perudo_api.cli.embedded import roles

    _roles.require()
    folder = DataFolder.chosen()
    workers = {"games": roles.worker(folder), "outbox": roles.outbox_worker(folder)}
    names = [args.only] if args.only else list(workers)
    if "outbox" in names and not _roles.is_set("PERUDO_BASE_URL"):
        print("perudo: Links in mail lead to 127.0.0.1, until PERUDO_BASE_URL is set.", file=sys.stderr)
    if "outbox" in names and not _roles.is_set("PERUDO_EMAIL_URL"):
        print(f"perudo: Mail goes to files in {folder.path / 'mail'}, until PERUDO_EMAIL_URL is set.", file=sys.stderr)
    return _roles.run_alone([workers[name] for name in names], f"The worker is up, for {' and '.join(names)}")
