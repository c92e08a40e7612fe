"""Run Celery beat alone, against an outside Postgres and broker. A second one does no harm."""

import argparse

from perudo_api.cli import _roles
from perudo_api.common.data_folder import DataFolder


def configure(parser: argparse.ArgumentParser) -> None:
    """It has no options."""


def run(args: argparse.Namespace) -> int:
    from perudo_api.cli.embedded import roles

    _roles.require()
    return _roles.run_alone([roles.beat(DataFolder.chosen())], "Beat is up")
