"""Tables of players. Each player learns of a turn from their own stream alone, so a missed frame is a missed turn."""

import itertools
import random
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from queue import Empty, SimpleQueue

from scripts.drills.client import Abandoned, Client
from scripts.drills.journal import Journal, Json
from scripts.drills.post import Post
from scripts.drills.site import Site, wait_for

# In turn: a duel with one side by mail, one with a side that lets turns run out, three players, and two with a bot.
KINDS = ("mail", "sleeper", "three", "bot")
PUBLIC = {"visibility": "public", "rated": False}  # The checker reads them as anyone could.
_MAIL_TURN_SECONDS = 600  # No shorter turn is announced by mail.
_PATIENCE_WITH_MAIL = 6  # Then the player opens the app.


@dataclass
class Room:
    """What all tables share. Once `closing` is set no game begins, and once `over` is, every client gives up."""

    site: Site
    post: Post
    journal: Journal
    turn_seconds: int
    over: threading.Event
    closing: threading.Event = field(default_factory=threading.Event)
    games: list[str] = field(default_factory=list)
    _clients: list[Client] = field(default_factory=list)

    def client(self) -> Client:
        ports = [node.port for node in self.site.of("web")]
        self._clients.append(client := Client(ports, len(self._clients), self.journal, self.over))
        return client

    def close(self) -> None:
        self.over.set()
        for client in self._clients:
            client.close()

    def spawn(self, work: Callable[[], object]) -> threading.Thread:
        def guarded() -> None:
            try:
                work()
            except Exception as error:
                if not self.over.is_set() and not isinstance(error, Abandoned):
                    self.journal.note("error", text=f"A client failed: {error!r}")

        thread = threading.Thread(target=guarded, daemon=True)
        thread.start()
        return thread


class Table:
    """The same players, game after game."""

    def __init__(self, room: Room, number: int, seed: int) -> None:
        self.room, self.kind, self.seed = room, KINDS[number % len(KINDS)], f"{seed}:{number}"
        self.address = f"table{number}@example.org"
        self.clients = [room.client() for _ in range(3 if self.kind == "three" else 2)]
        self.had_a_timeout = False
        if self.kind == "mail":
            first = self.clients[0].sign_up(
                username=f"table{number}", password="five dice in a cup", email=self.address
            )
            wait_for("a verification mail", lambda: self.address in room.post.verifications)
            first.insist("POST", "/email/verify", {"token": room.post.verifications[self.address]})[
                0
            ].raise_for_status()
        for client in self.clients[self.kind == "mail" :]:
            client.sign_up()

    def play(self) -> None:
        for number in itertools.count():
            game = self._open_game(random.Random(f"{self.seed}:{number}"))
            players = [
                _Player(self, client, game, index, random.Random(f"{self.seed}:{number}:{index}"))
                for index, client in enumerate(self.clients)
            ]
            for thread in [self.room.spawn(work) for player in players for work in (player.listen, player.act)]:
                thread.join()
            self.room.games.append(game)
            if self.room.closing.is_set():
                return

    def _open_game(self, chance: random.Random) -> str:
        clock = {
            "turn_seconds": _MAIL_TURN_SECONDS if self.kind == "mail" else self.room.turn_seconds,
            "on_timeout": chance.choice(["stand_in", "lose_die", "forfeit"]),
            "max_timeouts": 2,
        }
        bots = ["normal"] * (self.kind == "bot")
        settings = {"seats": len(self.clients) + len(bots), "bots": bots, "rules": {"dice": 2}, "clock": clock}
        game = self.clients[0].call("POST", "/games", settings | PUBLIC)
        self.room.journal.note("game", game=game["id"], turn_seconds=clock["turn_seconds"])
        for guest in self.clients[1:]:
            guest.call("POST", f"/invitations/{game['join_code']}/accept")
        return str(game["id"])


class _Player:
    def __init__(self, table: Table, client: Client, game: str, index: int, chance: random.Random) -> None:
        self.table, self.room, self.client, self.game, self.chance = table, table.room, client, game, chance
        self.index, self.role = index, table.kind if index == 0 else ""
        self.note = partial(self.room.journal.note, game=game)
        self.views: SimpleQueue[Json | None] = SimpleQueue()

    def listen(self) -> None:
        try:
            self.note("listening", listener=self.index)
            for frame in self.client.follow(self.game, self.index):
                if frame["type"] == "you":
                    self.views.put(frame)
                elif "seq" in frame:
                    self.note("heard", listener=self.index, event=frame)
                    self.table.had_a_timeout |= frame["type"] == "player_timed_out"
                    if frame["type"] == "game_finished":
                        return
        finally:
            self.views.put(None)

    def act(self) -> None:
        decided = -1
        while you := self.views.get():
            if you["turn"] > decided and self.views.empty() and (move := self._choose(you["legal"])):
                decided = you["turn"]
                time.sleep(self.chance.uniform(0, 0.1 if self.room.closing.is_set() else 0.5))
                self._send({"seat": you["seat"], "turn": decided, "move": move})

    def _choose(self, legal: Json) -> Json | None:
        closing, chance = self.room.closing.is_set(), self.chance
        if self.role == "sleeper" and not (closing and self.table.had_a_timeout):
            return None
        if (
            legal["calza"] and self.table.kind in ("three", "bot") and chance.random() < 0.07
        ):  # Out of turn, it is a race.
            return {"type": "calza"}
        if legal["dudo"] and (closing or not legal["bids"] or chance.random() < 0.4):
            return {"type": "dudo"}
        if legal["bids"]:
            span = chance.choice(legal["bids"])
            return {"type": "bid", "quantity": span["min"], "face": span["face"]}
        return None

    def _send(self, intent: Json) -> None:
        self.note("sent", **intent)
        if self.role == "mail" and self._by_mail(intent):
            return
        if self.chance.random() < 0.1:  # A double click, which reaches the other node.
            self.room.spawn(partial(self._by_api, intent, queued=self.chance.random() < 0.5, elsewhere=True))
        self._by_api(intent, queued=self.chance.random() < 0.5)

    def _by_api(self, intent: Json, *, queued: bool, elsewhere: bool = False) -> None:
        body = {"turn": intent["turn"], **intent["move"]}
        answer, tries = self.client.insist(
            "POST", f"/games/{self.game}/moves", body, queued=queued, elsewhere=elsewhere
        )
        if answer.is_success:
            self.note("acknowledged", **intent, status=answer.status_code, id=answer.json()["move"]["id"], tries=tries)
        else:
            self.note("refused", **intent, code=answer.json()["code"])

    def _by_mail(self, intent: Json) -> bool:
        """Return whether the game went on. A mail that is late, or that showed an earlier turn, is no help."""
        inbox, move = self.room.post.turns[self.game], intent["move"]
        words = f"{move['quantity']}x{move['face']}" if move["type"] == "bid" else move["type"]
        ports = self.chance.sample(all_ports := [node.port for node in self.room.site.of("smtp")], len(all_ports))
        with suppress(Empty):
            while True:
                address = inbox.get(timeout=_PATIENCE_WITH_MAIL)
                tries = self.room.post.reply(ports, self.table.address, address, words)
                self.note("replied", **intent, address=address, tries=tries)
                if self.client.call("GET", f"/games/{self.game}")["turn"] > intent["turn"]:
                    return True
        return False
