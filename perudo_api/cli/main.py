"""The `perudo` command. Each subcommand is a module with a docstring, `configure` and `run`."""

import argparse
import io
import os
import sys
from importlib import import_module
from importlib.metadata import version

from django.core.exceptions import ImproperlyConfigured

from perudo_api.common.data_folder import LocalError

COMMANDS = (
    *("up", "play", "manage", "demo", "replay", "arena"),
    *("doctor", "backup", "restore", "rekey"),
    *("web", "worker", "beat", "smtp"),
)


def main(argv: list[str] | None = None) -> int:
    argv = sys.argv[1:] if argv is None else argv
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        if argv[:1] == ["manage"]:  # Its arguments are Django's, and argparse would consume some of them.
            args = argparse.Namespace(command="manage", arguments=argv[1:])
        else:
            args = _parser(argv).parse_args(argv)
        status: int = import_module(f"perudo_api.cli.{args.command}").run(args)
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


def _parser(argv: list[str]) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="perudo", description="A server for slow games of Perudo.")
    parser.add_argument("--version", action="version", version=f"%(prog)s {version('perudo-server')}")
    subparsers = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name in argv[:1] if argv and argv[0] in COMMANDS else COMMANDS:
        module = import_module(f"perudo_api.cli.{name}")
        summary = (module.__doc__ or "").partition("\n")[0]
        module.configure(subparsers.add_parser(name, help=summary, description=summary))
    return parser


if __name__ == "__main__":
    sys.exit(main())
