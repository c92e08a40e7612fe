"""Write the whole database to one file, whether or not the server is up."""

import argparse
from datetime import UTC, datetime
from pathlib import Path

from perudo_api.cli._site import add_data_dir, chosen_folder, open_site
from perudo_api.common.data_folder import LocalError


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", nargs="?", default=".", metavar="FILE", help="or a folder for a dated file")
    parser.add_argument("--replace", action="store_true", help="overwrite FILE if it exists")
    add_data_dir(parser)


def run(args: argparse.Namespace) -> int:
    from perudo_api.cli.embedded.postgres import is_embedded

    folder, path = chosen_folder(args), Path(args.file).expanduser()
    if path.is_dir():
        path /= f"perudo-{datetime.now(UTC):%Y%m%d-%H%M%S}.zip"
    elif args.file.endswith("/"):
        raise LocalError(f"There is no folder {path}. Make it first.")
    if path.exists() and not path.is_file():
        raise LocalError(f"{path} is not an ordinary file. Give the path of one.")
    if path.exists() and not args.replace:
        raise LocalError(f"{path} exists. Choose another name, or add --replace.")
    if is_embedded() and not folder.cluster.exists():
        raise LocalError(f"{folder.path} has no database. Give the server's --data-dir, or its PERUDO_DATABASE_URL.")
    with open_site(folder, "No backup was made"):
        from perudo_api.cli.operations.backup import back_up

        back_up(path)
    print(f"Wrote {path} ({path.stat().st_size:,} bytes). It holds every hand in play, so keep it private.")
    return 0
