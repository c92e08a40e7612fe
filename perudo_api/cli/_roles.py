"""Helpers for the commands that run a single role. Each is stateless, and needs an external Postgres and broker."""

import argparse
import os
import time
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from perudo_api.common.data_folder import DataFolder, LocalError

if TYPE_CHECKING:
    from perudo_api.cli.embedded.child import Child
    from perudo_api.cli.embedded.supervisor import Supervisor

DATABASE, BROKER, SECRET_KEY = "PERUDO_DATABASE_URL", "PERUDO_BROKER_URL", "PERUDO_SECRET_KEY"
_EXAMPLES = {
    DATABASE: "postgres://USER:PASSWORD@HOST/NAME",
    BROKER: "redis://HOST:6379/0",
    SECRET_KEY: "one output of `openssl rand -hex 32`",
}


def add_address(parser: argparse.ArgumentParser, default_port: int, purpose: str) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="the address to listen on (default: %(default)s)")
    parser.add_argument(
        "--port", type=port, default=default_port, help=f"the port for {purpose} (default: %(default)s)"
    )


def port(text: str) -> int:
    if not (text.strip().isdecimal() and len(text) < 10 and 1 <= int(text) <= 65535):
        raise argparse.ArgumentTypeError(f"a port is a whole number from 1 to 65535, not {text!r}")
    return int(text)


def is_set(setting: str) -> bool:
    return bool(os.environ.get(setting, "").strip())


def require(*more: str) -> None:
    settings = DATABASE, BROKER, *more
    if missing := [f"{setting} ({_EXAMPLES[setting]})" for setting in settings if not is_set(setting)]:
        raise LocalError(
            f"Set {' and '.join(missing)}, the same on every machine. For one machine, `perudo up` needs no settings."
        )


def run_alone(children: Sequence["Child"], announcement: str) -> int:
    from perudo_api.cli.embedded.supervisor import until_stopped

    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "perudo_api.settings")
    return until_stopped(partial(_serve, children, announcement))


def _serve(children: Sequence["Child"], announcement: str, supervisor: "Supervisor") -> int:
    from perudo_api.cli.embedded.roles import migration
    from perudo_api.cli.embedded.supervisor import run_to_completion

    if not run_to_completion(migration(DataFolder.chosen(), "--shared")):
        return 1
    supervisor.start(*children)
    for child in children:
        child.wait_until_ready(120)
    print(announcement, flush=True)
    while True:
        time.sleep(0.1)
        supervisor.restart_exited()
