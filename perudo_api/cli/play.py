"""`perudo play`, and its main menu, where the player lists, creates, joins and opens games."""

import argparse
import io
import shlex
import sys
from collections.abc import Sequence

from perudo_api.cli.terminal import narrator
from perudo_api.cli.terminal.console import Console
from perudo_api.cli.terminal.narrator import player_name
from perudo_api.cli.terminal.session import GameSession
from perudo_api.cli.terminal.sign_in import sign_in
from perudo_api.cli.terminal.site import introduce_site
from perudo_api.cli.terminal.warnings import acknowledge_warnings
from perudo_api.client import Client, ClientError, Refused
from perudo_api.client.decoding import JsonView
from perudo_api.client.transport import DEFAULT_URL

DEFAULT_BOTS = ("easy", "normal")

HELP = """\
  bots [LEVEL...]   a new game against bots: easy, normal, hard or expert
                    (expert is trained for duels, and otherwise plays as hard)
  friend [COUNT]    a new game with a code to pass on
  join CODE         take a seat in a friend's game
  quit"""


class Lobby:
    def __init__(self, api: Client, dice: int | None) -> None:
        self._api = api
        self._rules = {} if dice is None else {"rules": {"dice": dice}}

    def open_games(self) -> Sequence[JsonView]:
        """Games in which it is the player's turn come first, by deadline."""
        queries = ("your_turn=true", "status=active", "status=paused", "status=waiting")
        games = {game["id"]: game for query in queries for game in self._api.my_games(query)}
        return list(games.values())

    def invitations(self) -> Sequence[JsonView]:
        return self._api.invitations()

    def reopen(self, game: JsonView) -> JsonView:
        fresh = self._api.game(game["id"])
        if fresh["you"] is None:
            raise ClientError("You no longer have a seat in that game.")
        return fresh

    def against_bots(self, levels: Sequence[str] = ()) -> JsonView:
        bots = list(levels or DEFAULT_BOTS)
        return self._api.create_game(seats=len(bots) + 1, bots=bots, **self._rules)

    def for_friends(self, friends: int) -> JsonView:
        if friends < 1:
            raise ClientError("Make room for one friend or more.")
        return self._api.create_game(seats=friends + 1, **self._rules)

    def join(self, invitation: str) -> JsonView:
        """Takes a code, or a link that ends in one."""
        code = invitation.strip().rstrip("/").rpartition("/")[2]
        unknown = ClientError("No waiting game has that invitation code. Check it, or ask for a new one.")
        if not code:
            raise unknown
        try:
            return self._api.accept(code)
        except Refused as refusal:
            raise (unknown if refusal.status == 404 else refusal) from None


class Menu:
    def __init__(self, api: Client, console: Console, lobby: Lobby) -> None:
        self._api, self._console, self._lobby = api, console, lobby

    def run(self, game: JsonView | None) -> None:
        """Open `game` first, if there is one. Raises EOFError when the player quits."""
        while True:
            self._play(game or self._choose())
            game = None
            acknowledge_warnings(self._api, self._console)

    def _play(self, game: JsonView) -> None:
        if code := game["join_code"]:
            command = f"perudo play {shlex.quote(str(self._api.address))} --join={code}"
            self._console.say("To join, a friend runs:", f"  {self._console.paint(command, 'bold')}")
        self._console.say("Type 3x4 to bid three fours, dudo to doubt a bid, or help for the rest.")
        GameSession(self._api, self._console, game).play()

    def _choose(self) -> JsonView:
        games = self._lobby.open_games()
        rows = [f"  {number}  {self._describe(game)}" for number, game in enumerate(games, 1)]
        self._console.say("", "Your games:" if games else "You have no open games.", *rows)
        for invitation in self._lobby.invitations():
            host = invitation["invited_by"]["username"] if invitation["invited_by"] else "Someone"
            self._console.say(f"{host} invites you. To accept, type: join {invitation['code']}")
        hint = "Type a game's number (Enter opens the first), or:" if games else "Press Enter to play bots, or type:"
        self._console.say(hint, HELP)
        while True:
            try:
                return self._run_command(self._console.ask(), games)
            except ClientError as error:
                self._console.warn(str(error))

    def _run_command(self, line: str, games: Sequence[JsonView]) -> JsonView:
        numbered = {str(number): game for number, game in enumerate(games, 1)}
        match line.lower().split():
            case []:
                return self._lobby.reopen(games[0]) if games else self._lobby.against_bots()
            case [number] if number in numbered:
                return self._lobby.reopen(numbered[number])
            case [number] if number.isdecimal():
                raise ClientError(f"There is no game {number} in the list.")
            case ["bots" | "bot", *levels]:
                return self._lobby.against_bots(levels)
            case ["friend" | "friends"]:
                return self._lobby.for_friends(1)
            case ["friend" | "friends", count] if count.isdecimal() and len(count) < 4:
                return self._lobby.for_friends(int(count))
            case ["join", _]:
                return self._lobby.join(line.split()[1])
            case ["quit" | "exit" | "q"]:
                raise EOFError
        raise ClientError("Type a game's number, bots [LEVEL...], friend [COUNT], join CODE, or quit.")

    def _describe(self, game: JsonView) -> str:
        seat, round_ = game["you"]["seat"], game["round"]
        others = ", ".join(player_name(player) for player in game["players"] if player["seat"] != seat)
        title = " ".join(filter(None, [game["name"], others and f"with {others}"])) or "a new game"
        if game["status"] != "active":
            state = "waiting for players" if game["status"] == "waiting" else game["status"]
        elif round_["to_move"] == seat:
            state = self._console.paint(f"your turn, {narrator.time_left(round_['deadline'])}", "yellow")
        else:
            state = f"waiting for {player_name(game['players'][round_['to_move']])}"
        return f"{title}: {state}"


def configure_play(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("url", nargs="?", default=DEFAULT_URL, metavar="URL", help="the server (default: %(default)s)")
    parser.add_argument(
        "--user", metavar="NAME", help="sign in to this account (default: the last one, or a new guest)"
    )
    parser.add_argument("--dice", type=int, metavar="N", help="the size of a hand in the games that you make")
    first = parser.add_mutually_exclusive_group()
    first.add_argument(
        "--bots", metavar="LEVELS", help="start a game against these bots, as in easy,normal,hard,expert"
    )
    first.add_argument("--friends", type=int, metavar="N", help="make a game for you and N friends, and show its code")
    first.add_argument("--join", metavar="CODE", help="take a seat in the game with this invitation code")


def run_play(args: argparse.Namespace) -> int:
    """Play in this terminal, against bots or friends."""
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")
    console, status = Console(), 0
    try:
        api = Client.at(args.url, notify=console.warn)
        newcomer = sign_in(api, console, args.user, args.join)
        introduce_site(api, console)
        acknowledge_warnings(api, console)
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


def _first_game(args: argparse.Namespace, lobby: Lobby, newcomer: bool) -> JsonView | None:
    if args.join is not None and "/invite/" not in args.join:  # An invitation to the site leads to no game.
        return lobby.join(args.join)
    if args.friends is not None:
        return lobby.for_friends(args.friends)
    if args.bots is not None or newcomer:
        return lobby.against_bots((args.bots or "").replace(",", " ").split())
    return None
