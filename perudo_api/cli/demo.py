"""Fill an empty site with sample players, games and reports, to try the dashboard on."""

import argparse
import os

from perudo_api.cli import manage
from perudo_api.cli._site import add_data_dir


def configure(parser: argparse.ArgumentParser) -> None:
    add_data_dir(parser)


def run(args: argparse.Namespace) -> int:
    os.environ.setdefault("PERUDO_LOG_LEVEL", "error")  # Hides harmless broker warnings when no server is running.
    return manage.run(argparse.Namespace(arguments=["demo", *(["--data-dir", args.data_dir] if args.data_dir else [])]))
