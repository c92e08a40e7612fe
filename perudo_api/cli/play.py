"""Play in this terminal, against bots or friends."""

import argparse
import io
import sys

from perudo_api.cli.terminal.api import DEFAULT_URL, Address, Api, ClientError
from perudo_api.cli.terminal.console import Console
from perudo_api.cli.terminal.decoding import Json
from perudo_api.cli.terminal.menu import Lobby, Menu
from perudo_api.cli.terminal.sign_in import sign_in


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("url", nargs="?", default=DEFAULT_URL, metavar="URL", help="the server (default: %(default)s)")
    parser.add_argument(
        "--user", metavar="NAME", help="sign in to this account (default: the last one, or a new guest)"
    )
    parser.add_argument("--dice", type=int, metavar="N", help="the size of a hand in the games that you make")
    first = parser.add_mutually_exclusive_group()
    first.add_argument("--bots", metavar="LEVELS", help="start a game against these bots, as in easy,normal,hard")
    first.add_argument("--friends", type=int, metavar="N", help="make a game for you and N friends, and show its code")
    first.add_argument("--join", metavar="CODE", help="take a seat in the game with this invitation code")


def run(args: argparse.Namespace) -> int:
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")
    console, status = Console(), 0
    try:
        api = Api(Address.read(args.url), console.warn)
        newcomer = sign_in(api, console, args.user)
        lobby = Lobby(api, args.dice)
        Menu(api, console, lobby).run(_first_game(args, lobby, newcomer))
    except ClientError as error:
        print(f"perudo: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        status = 130
    except EOFError:
        pass
    console.say("Goodbye. Open games stay on the server, and their clocks keep running.")
    return status


def _first_game(args: argparse.Namespace, lobby: Lobby, newcomer: bool) -> Json | None:
    if args.join is not None:
        return lobby.join(args.join)
    if args.friends is not None:
        return lobby.for_friends(args.friends)
    if args.bots is not None or newcomer:
        return lobby.against_bots((args.bots or "").replace(",", " ").split())
    return None
