"""What all faults share: timing, requests made while one is in force, and waiting for the recovery."""

import random
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

import httpx
import psycopg

from scripts.drills.client import Client
from scripts.drills.players import PUBLIC, Context
from scripts.drills.site import wait_for

HANG_SECONDS = 20  # A probe with no answer by then has hung.


class Injector:
    def __init__(self, context: Context, seed: int) -> None:
        self.context, self.site, self.journal, self.rng = context, context.site, context.journal, random.Random(seed)
        self.prober = context.client(keep_alive=False).sign_up()
        self.longer_than_a_turn = context.turn_seconds + 1

    def inject(self, name: str, fault: Callable[["Injector"], None]) -> None:
        began = time.time()
        fault(self)
        wait_for("the system to recover by itself", self.recovered)
        self.journal.note("fault", name=name, began=began)
        time.sleep(0.5)

    def recovered(self) -> bool:
        since = "SELECT 1 FROM games_heartbeat WHERE role = 'worker' AND at > now() - interval '2 s'"
        with suppress(httpx.TransportError, psycopg.OperationalError):
            serving = (self.prober.once("GET", "/me", node=node) for node in range(len(self.site.of("web"))))
            return (
                all(answer.is_success for answer in serving)
                and all(node.ready() for node in self.site.nodes)
                and bool(self.site.rows(since))
            )
        return False

    @contextmanager
    def lasting(self, seconds: float | None = None, *, outage_of: str | None = None) -> Iterator[None]:
        """Make the block last this long, or else longer than a turn. An outage's time leaves out the recovery."""
        began = time.time()
        yield
        time.sleep(max(began + (seconds or self.longer_than_a_turn) - time.time(), 0))
        if outage_of:
            self.journal.note("outage", of=outage_of, began=began)

    def probe(self, during: str, expected: int, request: Callable[[], httpx.Response]) -> None:
        """Record a request's status. The fault lasts until this returns, so a request that blocks on it times out."""
        began, status = time.monotonic(), None
        with suppress(httpx.TransportError):
            status = request().status_code
        self.journal.note("probe", during=during, expected=expected, status=status, took=time.monotonic() - began)

    def expect(self, during: str, what: str, happened: Callable[[], object], within: float = HANG_SECONDS) -> None:
        """Record whether something happens while the fault is still in force."""
        began = time.monotonic()
        while not (met := bool(happened())) and time.monotonic() < began + within:
            time.sleep(0.2)
        self.journal.note("expected", during=during, what=what, met=met, took=time.monotonic() - began)

    def expect_a_timeout(self, during: str, game: str) -> None:
        """The player in this game, which `open_game` made, never moves."""
        over = "SELECT 1 FROM games_game WHERE id = %s AND status = 'finished'"
        within = self.context.turn_seconds + HANG_SECONDS
        self.expect(during, "an idle player's timeout", lambda: self.site.rows(over, game), within)

    def open_game(self, player: Client, **settings: object) -> str:
        """Create a game, by default one against a bot that ends at the player's first timeout."""
        clock = {"turn_seconds": self.context.turn_seconds, "on_timeout": "forfeit"}
        game = player.call("POST", "/games", {"bots": ["easy"], "clock": clock, **PUBLIC, **settings})
        self.journal.note("game", game=game["id"], turn_seconds=self.context.turn_seconds)
        return str(game["id"])

    def resign(self, player: Client, game: str) -> None:
        self.journal.note("sent", game=game, seat=0, turn=None, move={"type": "resign"})
        player.retry("POST", f"/games/{game}/moves", {"type": "resign"})

    def read(self) -> httpx.Response:
        return self.prober.once("GET", "/games", timeout=HANG_SECONDS)

    def move(self) -> httpx.Response:
        """Create a game and resign it, with no retries. That also sends a task to the broker."""
        made = self.prober.once("POST", "/games", {"bots": ["easy"], **PUBLIC}, timeout=HANG_SECONDS)
        if not made.is_success:
            return made
        game = made.json()
        self.journal.note("game", game=game["id"], turn_seconds=game["clock"]["turn_seconds"])
        self.journal.note("sent", game=game["id"], seat=0, turn=None, move={"type": "resign"})
        return self.prober.once("POST", f"/games/{game['id']}/moves", {"type": "resign"}, timeout=HANG_SECONDS)
