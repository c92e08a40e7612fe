"""The commands that work on a site's data, and how any command finds and opens it."""

import argparse
import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from datetime import UTC, datetime
from pathlib import Path

from django.core.exceptions import ImproperlyConfigured

from perudo_api.cli.operations.doctor import Finding, Level, cause, failure
from perudo_api.common import settings_file
from perudo_api.common.data_folder import DataFolder, LocalError

MAX_KEPT_BACKUPS = 10_000

_NEED_NO_DATA = {"help", "--help", "-h", "version", "--version", "diffsettings", "spectacular", "startapp"}
# These can be idle in a transaction for a long time. Others keep the timeout, as they may hold a running game's lock.
_NO_IDLE_TIMEOUT = {"migrate", "loaddata"}


def add_data_dir(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--data-dir", metavar="DIR", help="as for `perudo up`")


def chosen_folder(args: argparse.Namespace) -> DataFolder:
    """Find the data folder, and load its file of settings."""
    if chosen := getattr(args, "data_dir", None):
        os.environ["PERUDO_DATA_DIR"] = chosen
    folder = DataFolder.chosen()
    settings_file.load(folder)
    return folder


def load_django() -> None:
    import django

    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "perudo_api.settings")
    try:
        with settings_file.locating_errors():
            django.setup()
    except ImproperlyConfigured as error:
        raise LocalError(str(error)) from None


@contextmanager
def open_site(folder: DataFolder, failure: str) -> Iterator[None]:
    """Load Django, with its database running. A database error becomes a LocalError that begins with `failure`."""
    import psycopg
    from django import db

    from perudo_api.cli.embedded.postgres import database, is_embedded

    if is_embedded():
        folder.prepare()
    load_django()
    with database(folder):
        try:
            yield
        except (db.Error, psycopg.Error) as error:
            cause = str(error).partition("\n")[0]  # The lines after it may quote a row.
            raise LocalError(f"{failure}: {cause}") from None
        finally:
            db.connections.close_all()


def configure_backup(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", nargs="?", default=".", metavar="FILE", help="or a folder for a dated file")
    parser.add_argument("--replace", action="store_true", help="overwrite FILE if it exists")
    keep_help = "then delete this site's dated backups in that folder, except the newest N"
    parser.add_argument("--keep", type=_count_to_keep, metavar="N", help=keep_help)
    add_data_dir(parser)


def _count_to_keep(text: str) -> int:
    if not (text.strip().isdecimal() and len(text) < 10 and 1 <= int(text) <= MAX_KEPT_BACKUPS):
        raise argparse.ArgumentTypeError(f"give a whole number from 1 to {MAX_KEPT_BACKUPS}, not {text[:20]!r}")
    return int(text)


def run_backup(args: argparse.Namespace) -> int:
    """Write the whole database to one file, whether or not the server is up."""
    from perudo_api.cli.embedded.postgres import is_embedded

    folder, path = chosen_folder(args), Path(args.file).expanduser()
    if path.is_dir():
        path /= f"perudo-{datetime.now(UTC):%Y%m%d-%H%M%S}.zip"
    elif args.file.endswith("/"):
        raise LocalError(f"There is no folder {path}. Make it first.")
    elif args.keep:
        raise LocalError(f"--keep is for the dated backups in a folder, and {path} is not a folder.")
    if path.exists() and not path.is_file():
        raise LocalError(f"{path} is not an ordinary file. Give the path of one.")
    if path.exists() and not args.replace:
        raise LocalError(f"{path} exists. Choose another name, or add --replace.")
    if is_embedded() and not folder.cluster.exists():
        raise LocalError(f"{folder.path} has no database. Give the server's --data-dir, or its PERUDO_DATABASE_URL.")
    with open_site(folder, "No backup was made"):
        from django import db

        from perudo_api.cli.operations import backup_history
        from perudo_api.cli.operations.backup import back_up, reading

        back_up(path)
        with reading(path) as (_, manifest):  # Only a file that reads back counts, or replaces another.
            size = path.stat().st_size
        print(f"Wrote {path} ({size:,} bytes). It holds every hand in play, so keep it private.")
        try:
            backup_history.record(path, manifest)
        except db.Error as error:  # As on a standby, or with a full disk.
            print(f"perudo: The backup is good, but the dashboard will not show it: {cause(error)}.", file=sys.stderr)
            return 1 if args.keep else 0  # Nothing is deleted, so the folder would grow unnoticed.
        if args.keep:
            for old in backup_history.delete_older(path, keep=args.keep):
                print(f"Deleted {old}.")
    return 0


def configure_restore(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="made by `perudo backup`")
    parser.add_argument("--replace", action="store_true", help="go on although the database has data, which is lost")
    add_data_dir(parser)


def run_restore(args: argparse.Namespace) -> int:
    """Load a backup, with the server stopped, and give every open game new dice."""
    from perudo_api.cli.embedded.postgres import is_embedded
    from perudo_api.cli.operations.backup import reading

    folder = chosen_folder(args)
    with reading(args.file.expanduser()) as (archive, manifest):
        if is_embedded():
            _require_unused(folder)
        with open_site(folder, "The restore failed"):
            from perudo_api.cli.operations.restore import restore

            games = restore(archive, manifest, replace=args.replace)
    print(f"Restored the backup of {manifest.made_at:%Y-%m-%d %H:%M:%S} UTC. Open games dealt afresh: {games}.")
    print("Their clocks run, and their players are told, once the server is up.")
    print("Sign-outs, new passwords, deletions of accounts and sanctions since then are undone.")
    return 0


def _require_unused(folder: DataFolder) -> None:
    folder.prepare()
    with folder.lock() as free:
        if not free:
            raise LocalError(f"Process {folder.lock_holder()} is using {folder.path}. Stop the server, then restore.")


def configure_rekey(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--forget-old", action="store_true", help="for a key that has leaked: staff must sign in again")
    add_data_dir(parser)


def run_rekey(args: argparse.Namespace) -> int:
    """Give the data folder a new secret key. Signatures made with the previous key stay valid."""
    folder = chosen_folder(args)
    if os.environ.get("PERUDO_SECRET_KEY", "").strip():
        raise LocalError(
            "PERUDO_SECRET_KEY is set, so the folder's key is not used. "
            "Move its value to PERUDO_SECRET_KEY_FALLBACK, give it a new one, and restart."
        )
    if not folder.secret_key():
        raise LocalError(f"{folder.path} has no secret key that you can read. Give the server's --data-dir.")
    try:
        folder.rotate_secret_key(keep_old=not args.forget_old)
    except OSError as error:
        raise LocalError(f"Cannot write a key in {folder.path}: {error.strerror}.") from None
    print(f"Wrote a new key in {folder.path}. Restart the server to use it.")
    return 0


def configure_manage(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("arguments", nargs=argparse.REMAINDER)


def run_manage(args: argparse.Namespace) -> int:
    """Run a Django management command against the same data, whether or not the server is up."""
    with _failures_as_temporary() if "ingest_mail" in args.arguments else nullcontext():
        parser = argparse.ArgumentParser(prog="perudo manage", add_help=False, allow_abbrev=False)
        parser.add_argument("--data-dir")
        parser.add_argument("--env-file", type=Path)
        ours, arguments = parser.parse_known_args(args.arguments)
        if ours.env_file:
            _read_env_file(ours.env_file)
        os.environ.setdefault("DJANGO_SETTINGS_MODULE", "perudo_api.settings")
        _execute_django_command(chosen_folder(ours), arguments)
    return 0


@contextmanager
def _failures_as_temporary() -> Iterator[None]:
    """A mail server retries after EX_TEMPFAIL. After any other failure of its pipe, it bounces the player's move."""
    try:
        with settings_file.locating_errors():
            yield
    except SystemExit as stop:
        if stop.code in (None, os.EX_OK, os.EX_NOUSER, os.EX_DATAERR):
            raise
        sys.exit(os.EX_TEMPFAIL)
    except (Exception, KeyboardInterrupt) as error:
        print(
            f"perudo: {error if isinstance(error, LocalError | ImproperlyConfigured) else cause(error)}",
            file=sys.stderr,
        )
        sys.exit(os.EX_TEMPFAIL)


def _read_env_file(path: Path) -> None:
    """Variables that are already set keep their values."""
    import environ

    try:
        with path.open(encoding="utf-8-sig") as file:
            environ.Env.read_env(file)
    except OSError as error:
        raise LocalError(f"Cannot read {path}: {error.strerror}.") from None


def _execute_django_command(folder: DataFolder, arguments: list[str]) -> None:
    from django.conf import settings
    from django.core.management import execute_from_command_line

    from perudo_api.cli.embedded.postgres import database, is_embedded

    piped = arguments[:1] == ["ingest_mail"]  # A mail server gives its pipe none of our variables, and maybe no home.
    if piped and is_embedded() and not folder.cluster.exists():
        raise LocalError(f"{folder.path} has no database. Give the server's --data-dir, or its --env-file.")
    with ExitStack() as stack:
        if arguments and arguments[0] not in _NEED_NO_DATA:
            if is_embedded() or not piped:
                folder.prepare()
            stack.enter_context(database(folder))
        settings.INSTALLED_APPS  # noqa: B018 (the first access loads them)
        if arguments and arguments[0] in _NO_IDLE_TIMEOUT:
            settings.FROZEN_SECONDS = 0
        execute_from_command_line(["perudo manage", *arguments])


configure_demo = add_data_dir


def run_demo(args: argparse.Namespace) -> int:
    """Fill an empty site with sample players, games and reports, to try the dashboard on."""
    chosen_folder(args)
    os.environ.setdefault("PERUDO_LOG_LEVEL", "error")  # Hides harmless broker warnings when no server is running.
    return run_manage(argparse.Namespace(arguments=["demo", *(["--data-dir", args.data_dir] if args.data_dir else [])]))


configure_doctor = add_data_dir


def run_doctor(args: argparse.Namespace) -> int:
    """Check the settings, database, broker, workers, mail and backups, and say how to fix what is wrong."""
    try:
        chosen_folder(args)
        load_django()
    except (LocalError, ImproperlyConfigured) as error:
        _show_finding("settings", failure(str(error), "Correct it, and run this again for the other checks."))
        return 1
    from perudo_api.cli.operations.doctor.checks import run_checks

    failed = False
    for area, finding in run_checks():
        _show_finding(area, finding)
        failed |= finding.level == Level.FAIL
    return int(failed)


def _show_finding(area: str, finding: Finding) -> None:
    print(f"{finding.level:<5} {area:<9} {finding.what}", flush=True)
    if finding.fix:
        print(f"{'':<15} {finding.fix}", flush=True)
