"""Load a backup, with the server stopped, and deal every open game afresh."""

import argparse
from pathlib import Path

from perudo_api.cli._site import add_data_dir, chosen_folder, open_site
from perudo_api.common.data_folder import DataFolder, LocalError


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="made by `perudo backup`")
    parser.add_argument("--replace", action="store_true", help="go on although the database has data, which is lost")
    add_data_dir(parser)


def run(args: argparse.Namespace) -> int:
    from perudo_api.cli.embedded.postgres import is_embedded
    from perudo_api.cli.operations.archive import reading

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
