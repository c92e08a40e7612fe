"""Give the data folder a new secret key. What the last one signed stays good."""

import argparse
import os

from perudo_api.cli._site import add_data_dir, chosen_folder
from perudo_api.common.data_folder import LocalError


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--forget-old", action="store_true", help="for a key that has leaked: staff must sign in again")
    add_data_dir(parser)


def run(args: argparse.Namespace) -> int:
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
