"""Start the whole system: Postgres, the broker, the web server, Celery workers, beat and inbound mail."""

import argparse
import os
import shlex
import sys
import time
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

from perudo_api.cli import _roles
from perudo_api.common.data_folder import DataFolder, LocalError, is_root

if TYPE_CHECKING:
    from perudo_api.cli.embedded.supervisor import Supervisor


def configure(parser: argparse.ArgumentParser) -> None:
    _roles.add_address(parser, 8000, "HTTP")
    parser.add_argument(
        "--smtp-port", type=_roles.port, default=2525, help="the port for replies (default: %(default)s)"
    )
    parser.add_argument("--data-dir", metavar="DIR", help="where games are kept (default: PERUDO_DATA_DIR, see docs)")


def run(args: argparse.Namespace) -> int:
    from perudo_api.cli.embedded.roles import free_address
    from perudo_api.cli.embedded.supervisor import until_stopped

    if args.data_dir:
        os.environ["PERUDO_DATA_DIR"] = args.data_dir
    folder = DataFolder.chosen()
    os.environ.update(PERUDO_DATA_DIR=str(folder.path), DJANGO_SETTINGS_MODULE="perudo_api.settings")
    folder.prepare()
    with folder.lock() as locked:
        if not locked:
            raise LocalError(
                f"The data folder {folder.path} is in use by process {folder.lock_holder()}. "
                "Stop that, or choose another with --data-dir."
            )
        host = free_address(args.host, args.port, "--port")
        if args.smtp_port == args.port:
            raise LocalError("--port and --smtp-port are the same. Choose another for one of them.")
        free_address(args.host, args.smtp_port, "--smtp-port")
        return until_stopped(partial(_serve, folder, host, args.port, args.smtp_port))


def _serve(folder: DataFolder, host: str, port: int, smtp_port: int, supervisor: "Supervisor") -> int:
    from perudo_api.cli.embedded import roles
    from perudo_api.cli.embedded.supervisor import run_to_completion

    web, listener = roles.Web(folder, host, port), roles.MailListener(folder, host, smtp_port)
    others = roles.worker(folder), roles.outbox_worker(folder), roles.beat(folder)
    url = os.environ["PERUDO_LISTENING_URL"] = web.url
    _start_services(supervisor, folder)
    if not run_to_completion(roles.migration(folder)):
        return 1
    supervisor.start(listener, web, *others)
    listener.wait_until_ready(120)
    web.wait_until_ready(120)
    print(f"Perudo is up at {url}")
    print(f"  API docs:  {url}/api/docs")
    print(f"  Admin:     {url}/admin/  To make an administrator:")
    print(f"             {shlex.join([sys.argv[0], 'manage', '--data-dir', str(folder.path), 'createsuperuser'])}")
    print(f"  Data:      {folder.path}")
    print(f"  Mail in:   SMTP on port {smtp_port}")
    if not _roles.is_set("PERUDO_EMAIL_URL"):
        print(f"  Mail out:  files in {folder.path / 'mail'}, until PERUDO_EMAIL_URL is set")
    if is_root():
        print("It runs as root. To serve the public, run it as an ordinary user.")
    print("Ctrl-C stops it.", flush=True)
    while True:
        time.sleep(0.1)
        supervisor.restart_exited()
        with suppress(OSError):
            folder.ensure_symlink()


def _start_services(supervisor: "Supervisor", folder: DataFolder) -> None:
    from perudo_api.cli.embedded.broker import Broker
    from perudo_api.cli.embedded.child import kill_orphans
    from perudo_api.cli.embedded.postgres import RECOVERY_SECONDS, Postgres, is_embedded

    kill_orphans(folder)
    if not _roles.is_set(_roles.BROKER):
        broker = Broker(folder)
        supervisor.start(broker)
        broker.wait_until_ready(30)
    if is_embedded():
        postgres = Postgres(folder)
        supervisor.start(postgres)
        postgres.wait_until_ready(RECOVERY_SECONDS)
        postgres.create_database()
