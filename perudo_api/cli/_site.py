"""Helpers for the commands that work on a site's data."""

import argparse
import os
from collections.abc import Iterator
from contextlib import contextmanager

from perudo_api.common.data_folder import DataFolder, LocalError


def add_data_dir(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--data-dir", metavar="DIR", help="as for `perudo up`")


def chosen_folder(args: argparse.Namespace) -> DataFolder:
    if args.data_dir:
        os.environ["PERUDO_DATA_DIR"] = args.data_dir
    return DataFolder.chosen()


def load_django() -> None:
    import django
    from django.core.exceptions import ImproperlyConfigured

    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "perudo_api.settings")
    try:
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
