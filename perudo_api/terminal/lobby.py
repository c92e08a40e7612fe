"""Finding, making and joining games."""

from collections.abc import Sequence
from urllib.parse import quote

from perudo_api.terminal.api import Api
from perudo_api.terminal.decoding import Json
from perudo_api.terminal.errors import Refused, Trouble

USUAL_BOTS = ("easy", "normal")


class Lobby:
    def __init__(self, api: Api, dice: int | None) -> None:
        self._api = api
        self._rules = {} if dice is None else {"rules": {"dice": dice}}

    def open_games(self) -> list[Json]:
        """Those that await the player come first, by deadline."""
        queries = ("your_turn=true", "status=active", "status=paused", "status=waiting")
        games = {game["id"]: game for query in queries for game in self._api.all(f"/games?mine=true&{query}")}
        return list(games.values())

    def invitations(self) -> list[Json]:
        return self._api.all("/me/invitations")

    def reopen(self, game: Json) -> Json:
        fresh = self._api.get(f"/games/{game['id']}")
        if fresh["you"] is None:
            raise Trouble("You no longer have a seat in that game.")
        return fresh

    def against_bots(self, levels: Sequence[str] = ()) -> Json:
        bots = list(levels or USUAL_BOTS)
        return self._api.post("/games", {"seats": len(bots) + 1, "bots": bots} | self._rules)

    def for_friends(self, friends: int) -> Json:
        if friends < 1:
            raise Trouble("Make room for one friend or more.")
        return self._api.post("/games", {"seats": friends + 1} | self._rules)

    def join(self, invitation: str) -> Json:
        """Takes a code, or a link that ends in one."""
        code = invitation.strip().rstrip("/").rpartition("/")[2]
        unknown = Trouble("No waiting game has that invitation code. Check it, or ask for a new one.")
        if not code:
            raise unknown
        try:
            return self._api.post(f"/invitations/{quote(code, safe='', errors='replace')}/accept")
        except Refused as refusal:
            raise (unknown if refusal.status == 404 else refusal) from None
