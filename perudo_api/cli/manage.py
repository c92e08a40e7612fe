"""Run a Django management command against the same data, whether or not the server is up."""

import argparse
import os
import sys
from contextlib import ExitStack

from perudo_api.common.data_folder import DataFolder, LocalError

_NEED_NO_DATA = {"help", "--help", "-h", "version", "--version", "diffsettings", "spectacular", "startapp"}
# These can be idle in a transaction for a long time. Others keep the timeout, as they may hold a running game's lock.
_NO_IDLE_TIMEOUT = {"migrate", "loaddata"}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("arguments", nargs=argparse.REMAINDER)


def run(args: argparse.Namespace) -> int:
    parser = argparse.ArgumentParser(prog="perudo manage", add_help=False, allow_abbrev=False)
    parser.add_argument("--data-dir")
    ours, arguments = parser.parse_known_args(args.arguments)
    if ours.data_dir:
        os.environ["PERUDO_DATA_DIR"] = ours.data_dir
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "perudo_api.settings")
    try:
        _execute(arguments)
    except LocalError as error:
        if arguments[:1] != ["ingest_mail"]:
            raise
        print(f"perudo: {error}", file=sys.stderr)
        return os.EX_TEMPFAIL  # The mail server then retries. On any other status it would bounce the email.
    return 0


def _execute(arguments: list[str]) -> None:
    from django.conf import settings
    from django.core.management import execute_from_command_line

    from perudo_api.cli.embedded.postgres import database

    with ExitStack() as stack:
        if arguments and arguments[0] not in _NEED_NO_DATA:
            folder = DataFolder.chosen()
            folder.prepare()
            stack.enter_context(database(folder))
        _load_settings()
        if arguments and arguments[0] in _NO_IDLE_TIMEOUT:
            settings.FROZEN_SECONDS = 0
        execute_from_command_line(["perudo manage", *arguments])


def _load_settings() -> None:
    from django.conf import settings
    from django.core.exceptions import ImproperlyConfigured

    try:
        settings.INSTALLED_APPS  # noqa: B018 (the first access loads them)
    except ImproperlyConfigured as error:
        raise LocalError(str(error)) from None
