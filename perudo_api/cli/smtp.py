"""Run the listener for replies alone, against an outside Postgres and broker."""

import argparse

from perudo_api.cli import _roles
from perudo_api.common.data_folder import DataFolder


def configure(parser: argparse.ArgumentParser) -> None:
    _roles.add_address(parser, 2525, "SMTP")


def run(args: argparse.Namespace) -> int:
    from perudo_api.cli.embedded import roles

    _roles.require()
    listener = roles.MailListener(DataFolder.chosen(), roles.free_address(args.host, args.port, "--port"), args.port)
    return _roles.run_alone([listener], f"The mail listener is up on port {args.port}")
