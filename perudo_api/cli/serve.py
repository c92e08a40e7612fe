"""The commands that run the server: `up`, and one for each role. A role alone is stateless, with outside services."""

import argparse
import os
import shlex
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

from perudo_api.cli.embedded.systemd import ServiceManager
from perudo_api.cli.site_data import chosen_folder
from perudo_api.common.data_folder import DataFolder, LocalError, is_root

if TYPE_CHECKING:
    from perudo_api.cli.embedded.child import Supervisor
    from perudo_api.cli.embedded.forking import ForkedChild

DATABASE, BROKER, SECRET_KEY = "PERUDO_DATABASE_URL", "PERUDO_BROKER_URL", "PERUDO_SECRET_KEY"
IMAP = "PERUDO_IMAP_URL"
_SMTP_PORT = 2525
_EXAMPLES = {
    DATABASE: "postgres://USER:PASSWORD@HOST/NAME",
    BROKER: "redis://HOST:6379/0",
    SECRET_KEY: "one output of `openssl rand -hex 32`",
}
_POLL_SECONDS = 0.5  # How often the supervisor looks for a child that has exited.


def configure_up(parser: argparse.ArgumentParser) -> None:
    add_address(parser, 8000, "HTTP")
    smtp_help = f"the port for replies (default: {_SMTP_PORT}, or none with {IMAP})"
    parser.add_argument("--smtp-port", type=port, help=smtp_help)
    parser.add_argument("--data-dir", metavar="DIR", help="where games are kept (default: PERUDO_DATA_DIR, see docs)")


def run_up(args: argparse.Namespace) -> int:
    """Start the whole system: Postgres, the broker, the web server, Celery workers, beat and inbound mail."""
    from perudo_api.cli.embedded.child import restart_with_childrens_environment, until_stopped

    folder = chosen_folder(args)
    restart_with_childrens_environment(folder)
    os.environ.update(PERUDO_DATA_DIR=str(folder.path), DJANGO_SETTINGS_MODULE="perudo_api.settings")
    from perudo_api.cli.embedded.roles import free_address

    folder.prepare()
    with folder.lock() as locked:
        if not locked:
            raise LocalError(
                f"The data folder {folder.path} is in use by process {folder.lock_holder()}. "
                "Stop that, or choose another with --data-dir."
            )
        host = free_address(args.host, args.port, "--port")
        smtp_port = args.smtp_port or (None if is_set(IMAP) else _SMTP_PORT)
        if smtp_port == args.port:
            raise LocalError("--port and --smtp-port are the same. Choose another for one of them.")
        if smtp_port:
            free_address(args.host, smtp_port, "--smtp-port")
        return until_stopped(partial(_serve_all, folder, host, args.port, smtp_port))


def _serve_all(folder: DataFolder, host: str, http_port: int, smtp_port: int | None, supervisor: "Supervisor") -> int:
    from perudo_api.cli.embedded import roles
    from perudo_api.cli.embedded.child import run_to_completion
    from perudo_api.cli.embedded.forking import preload
    from perudo_api.common import environment

    service_manager = ServiceManager()
    web, inbound = roles.Web(folder, host, http_port), list["ForkedChild"]()
    if smtp_port:
        inbound.append(roles.MailListener(folder, host, smtp_port))
    if is_set(IMAP):
        inbound.append(roles.mailbox_poller(folder, *([] if smtp_port else ["--no-listener"])))
    others = roles.worker(folder), roles.outbox_worker(folder), roles.beat(folder)
    url = os.environ["PERUDO_LISTENING_URL"] = web.url
    preload([*inbound, web, *others])
    _start_services(supervisor, folder)
    if not run_to_completion(roles.migration(folder)):
        return 1
    supervisor.start(*inbound, web, *others)
    for child in (*inbound, web):
        child.wait_until_ready(120)
    print(f"Perudo is up at {url}")
    print(f"  API docs:  {url}/api/docs")
    print(f"  Admin:     {url}/admin/  If it has no administrator yet, run:")
    print(f"             {shlex.join([sys.argv[0], 'manage', '--data-dir', str(folder.path), 'createsuperuser'])}")
    print(f"  Data:      {folder.path}")
    if account := environment.mail_account():
        print(f"  Mail in:   the mailbox {account.address}")
    if smtp_port:
        print(f"  Mail in:   SMTP on port {smtp_port}")
    if not is_set("PERUDO_EMAIL_URL"):
        print(f"  Mail out:  files in {folder.path / 'mail'}, until PERUDO_EMAIL_URL is set")
    if is_root():
        print("It runs as root. To serve the public, run it as an ordinary user.")
    print("Ctrl-C stops it.", flush=True)
    service_manager.report_ready()
    while True:
        time.sleep(_POLL_SECONDS)
        supervisor.restart_exited()
        with suppress(OSError):
            folder.ensure_symlink()


def _start_services(supervisor: "Supervisor", folder: DataFolder) -> None:
    from perudo_api.cli.embedded.broker import Broker
    from perudo_api.cli.embedded.child import kill_orphans
    from perudo_api.cli.embedded.postgres import RECOVERY_SECONDS, Postgres, is_embedded

    kill_orphans(folder)
    if not is_set(BROKER):
        broker = Broker(folder)
        supervisor.start(broker)
        broker.wait_until_ready(30)
    if is_embedded():
        postgres = Postgres(folder)
        supervisor.start(postgres)
        postgres.wait_until_ready(RECOVERY_SECONDS)
        postgres.create_database()


def add_address(parser: argparse.ArgumentParser, default_port: int, purpose: str) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="the address to listen on (default: %(default)s)")
    port_help = f"the port for {purpose} (default: %(default)s)"
    parser.add_argument("--port", type=port, default=default_port, help=port_help)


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


def run_alone(children: Sequence["ForkedChild"], announcement: str) -> int:
    from perudo_api.cli.embedded.child import (
        Supervisor,
        restart_with_childrens_environment,
        run_to_completion,
        until_stopped,
    )
    from perudo_api.cli.embedded.forking import preload
    from perudo_api.cli.embedded.roles import migration

    def serve(supervisor: Supervisor) -> int:
        service_manager = ServiceManager()
        preload(children)
        if not run_to_completion(migration(DataFolder.chosen(), "--shared")):
            return 1
        supervisor.start(*children)
        for child in children:
            child.wait_until_ready(120)
        print(announcement, flush=True)
        service_manager.report_ready()
        while True:
            time.sleep(_POLL_SECONDS)
            supervisor.restart_exited()

    restart_with_childrens_environment()
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "perudo_api.settings")
    return until_stopped(serve)


def configure_web(parser: argparse.ArgumentParser) -> None:
    add_address(parser, 8000, "HTTP")


def run_web(args: argparse.Namespace) -> int:
    """Run the web server alone, against an external Postgres and broker."""
    from perudo_api.cli.embedded import roles

    require(SECRET_KEY)
    web = roles.Web(DataFolder.chosen(), roles.free_address(args.host, args.port, "--port"), args.port)
    os.environ["PERUDO_LISTENING_URL"] = web.url
    return run_alone([web], f"The web server is up at {web.url}")


def configure_worker(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--only", type=str.lower, choices=["games", "outbox"], help="run one of the two workers (default: both)"
    )


def run_worker(args: argparse.Namespace) -> int:
    """Run the Celery workers alone, against an external Postgres and broker."""
    from perudo_api.cli.embedded import roles

    require()
    folder = DataFolder.chosen()
    workers = {"games": roles.worker(folder), "outbox": roles.outbox_worker(folder)}
    names = [args.only] if args.only else list(workers)
    if "outbox" in names and not is_set("PERUDO_BASE_URL"):
        print("perudo: Links in mail lead to 127.0.0.1, until PERUDO_BASE_URL is set.", file=sys.stderr)
    if "outbox" in names and not is_set("PERUDO_EMAIL_URL"):
        print(f"perudo: Mail goes to files in {folder.path / 'mail'}, until PERUDO_EMAIL_URL is set.", file=sys.stderr)
    return run_alone([workers[name] for name in names], f"The worker is up, for {' and '.join(names)}")


def configure_beat(parser: argparse.ArgumentParser) -> None:
    """It has no options."""


def run_beat(args: argparse.Namespace) -> int:
    """Run Celery beat alone, against an external Postgres and broker. A second one does no harm."""
    from perudo_api.cli.embedded import roles

    require()
    return run_alone([roles.beat(DataFolder.chosen())], "Beat is up")


def configure_smtp(parser: argparse.ArgumentParser) -> None:
    add_address(parser, _SMTP_PORT, "SMTP")


def run_smtp(args: argparse.Namespace) -> int:
    """Run the listener for replies alone, against an external Postgres and broker."""
    from perudo_api.cli.embedded import roles

    require()
    listener = roles.MailListener(DataFolder.chosen(), roles.free_address(args.host, args.port, "--port"), args.port)
    return run_alone([listener], f"The mail listener is up on port {args.port}")


def configure_imap(parser: argparse.ArgumentParser) -> None:
    """It has no options."""


def run_imap(args: argparse.Namespace) -> int:
    """Run the mailbox poller alone, against an external Postgres and broker. A second one does no harm."""
    from perudo_api.cli.embedded import roles

    require()
    if not is_set(IMAP):
        raise LocalError(f"Set {IMAP} to the mailbox that takes the replies, as imaps://NAME:PASSWORD@HOST.")
    return run_alone([roles.mailbox_poller(DataFolder.chosen())], "The mailbox poller is up")
