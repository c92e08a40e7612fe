"""Run the web server alone, against an outside Postgres and broker."""

import argparse
import os

from perudo_api.cli import _roles
from perudo_api.common.data_folder import DataFolder


def configure(parser: argparse.ArgumentParser) -> None:
    _roles.add_address(parser, 8000, "HTTP")


def run(args: argparse.Namespace) -> int:
    from perudo_api.cli.embedded import roles

    _roles.require(_roles.SECRET_KEY)
    web = roles.Web(DataFolder.chosen(), roles.free_address(args.host, args.port, "--port"), args.port)
    os.environ["PERUDO_LISTENING_URL"] = web.url
    return _roles.run_alone([web], f"The web server is up at {web.url}")
