"""The `perudo` command. A subcommand is a pair of functions, `configure_NAME` and `run_NAME`."""

import argparse
import io
import os
import sys
from importlib import import_module
from importlib.metadata import version

from django.core.exceptions import ImproperlyConfigured

from perudo_api.cli.site_data import chosen_folder
from perudo_api.common import settings_file
from perudo_api.common.data_folder import LocalError

# Each command's module in this package.
COMMANDS = {
    **{"up": "serve", "play": "play", "manage": "site_data", "demo": "site_data", "replay": "replay", "arena": "arena"},
    **{"bot": "bot", "setup": "setup"},
    **dict.fromkeys(["doctor", "backup", "restore", "rekey"], "site_data"),
    **dict.fromkeys(["web", "worker", "beat", "smtp", "imap"], "serve"),
}


def main(argv: list[str] | None = None) -> int:
    argv = sys.argv[1:] if argv is None else argv
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        if argv[:1] == ["manage"]:  # Its arguments are Django's, and argparse would consume some of them.
            args = argparse.Namespace(command="manage", arguments=argv[1:])
        else:
            args = _parser(argv).parse_args(argv)
        with settings_file.locating_errors():
            status = _run(args)
        sys.stdout.flush()
    except (LocalError, ImproperlyConfigured) as error:
        print(f"perudo: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # As in `perudo replay FILE | head`. Python's flush at exit would raise it again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    return status


def _run(args: argparse.Namespace) -> int:
    module = COMMANDS[args.command]
    if module == "serve":  # A role checks its settings before it looks for the data folder.
        chosen_folder(args)
    status: int = getattr(import_module(f"perudo_api.cli.{module}"), f"run_{args.command}")(args)
    return status


def _parser(argv: list[str]) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="perudo", description="A server for slow games of Perudo.")
    parser.add_argument("--version", action="version", version=f"%(prog)s {version('perudo-server')}")
    subparsers = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name in argv[:1] if argv and argv[0] in COMMANDS else COMMANDS:
        module = import_module(f"perudo_api.cli.{COMMANDS[name]}")
        summary = getattr(module, f"run_{name}").__doc__ or module.__doc__
        getattr(module, f"configure_{name}")(subparsers.add_parser(name, help=summary, description=summary))
    return parser


if __name__ == "__main__":
    sys.exit(main())
