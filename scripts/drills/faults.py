"""The faults. Each breaks something and restarts what an operator would. The rest must recover automatically."""

import random
import signal
import socket
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial

import httpx
import psycopg

from perudo_api.cli.embedded.child import Child
from scripts.drills.players import PUBLIC, Context
from scripts.drills.site import ROLES, freeze, kill, processes, send, start, wait_for

HANG_SECONDS = 20  # A probe with no answer by then has hung.
_CATCH_LOCK_SECONDS = 5
_HOLDS_A_GAME = """
    SELECT 1 FROM pg_stat_activity JOIN games_game ON games_game.xmax = backend_xid
    WHERE application_name = %s AND state = 'idle in transaction'
"""


class Faults:
    def __init__(self, context: Context, seed: int) -> None:
        self.context, self.site, self.rng = context, context.site, random.Random(seed)
        self.prober = context.client().sign_up()

    def inject(self, name: str) -> None:
        began = time.time()
        FAULTS[name](self)
        wait_for("the system to recover by itself", self.recovered)
        self.context.journal.note("fault", name=name, began=began)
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

    def kill_a_process(self, role: str) -> None:
        """Kill a subprocess of a node. The node must restart it."""
        below = processes(self.rng.choice(self.site.of(role)))[1:]
        send(signal.SIGKILL, self.rng.sample(below, min(len(below), 1)))
        time.sleep(1)

    def kill_a_node(self, role: str) -> None:
        kill(node := self.rng.choice(self.site.of(role)))
        self._wait_out(self._random_duration(), node)
        start(node)

    def kill_every_node(self, role: str) -> None:
        kill(*self.site.of(role))
        self._wait_out(self._longer_than_a_turn(), *self.site.of(role))
        start(*self.site.of(role))

    def stop_a_node(self, role: str) -> None:
        node, began = self.rng.choice(self.site.of(role)), time.monotonic()
        process = node.process
        node.stop()
        self.context.journal.note(
            "stopped", role=role, status=process and process.returncode, took=time.monotonic() - began
        )
        start(node)

    def freeze_in_a_transaction(self, role: str) -> None:
        """Suspend a node for longer than a turn, first trying to catch it while it holds a game's lock."""
        node, deadline = self.rng.choice(self.site.of(role)), time.monotonic() + _CATCH_LOCK_SECONDS
        targets, caught = processes(node), False
        with self.site.connect() as connection:
            while not caught and time.monotonic() < deadline:
                send(signal.SIGCONT, targets)
                time.sleep(0.005)
                if connection.execute(_HOLDS_A_GAME, [node.name]).fetchone():
                    send(signal.SIGSTOP, targets)
                    time.sleep(0.05)
                    caught = bool(connection.execute(_HOLDS_A_GAME, [node.name]).fetchone())
        targets += freeze(node)
        self.context.journal.note("frozen", role=role, with_a_lock=caught)
        self._wait_out(self._longer_than_a_turn(), node)
        send(signal.SIGCONT, targets)

    def kill_postgres(self) -> None:
        kill(self.site.postgres)
        self._wait_out(
            self._random_duration(),
            self.site.postgres,
            meanwhile=partial(self._probe, "Postgres down", 503, self._read),
        )
        start(self.site.postgres)

    def freeze_postgres(self) -> None:
        targets = freeze(self.site.postgres)
        self._wait_out(
            self._random_duration(),
            self.site.postgres,
            meanwhile=partial(self._probe, "Postgres frozen", 503, self._read),
        )
        send(signal.SIGCONT, targets)

    def kill_broker(self) -> None:
        kill(self.site.broker)
        self._wait_out(
            self._random_duration(), self.site.broker, meanwhile=partial(self._probe, "broker down", 201, self._move)
        )
        start(self.site.broker)

    def freeze_broker(self) -> None:
        targets = freeze(self.site.broker)
        self._wait_out(
            self._random_duration(), self.site.broker, meanwhile=partial(self._probe, "broker frozen", 201, self._move)
        )
        send(signal.SIGCONT, targets)

    def empty_broker(self) -> None:
        """Flush the broker. The workers are suspended first, so that it has queued tasks to lose."""
        targets = freeze(*self.site.of("worker"))
        time.sleep(1.5)
        with socket.socket(socket.AF_UNIX) as connection:
            connection.connect(str(self.site.folder.broker_socket))
            connection.sendall(b"FLUSHALL\r\n")
            assert connection.recv(16).startswith(b"+OK")
        send(signal.SIGCONT, targets)

    def cut_the_power(self) -> None:
        everything = [*self.site.nodes, self.site.broker, self.site.postgres]
        kill(*everything)
        self._wait_out(self._random_duration(), *everything)
        start(*everything)

    def _random_duration(self) -> float:
        return self._longer_than_a_turn() if self.rng.random() < 0.25 else self.rng.uniform(0.5, 3)

    def _longer_than_a_turn(self) -> float:
        return self.context.turn_seconds + 1

    def _wait_out(self, seconds: float, *broken: Child, meanwhile: Callable[[], None] = lambda: None) -> None:
        """Wait, and record any outage. The recorded time is a lower bound, since it leaves out the restart."""
        began, site = time.time(), self.site
        meanwhile()
        time.sleep(max(began + seconds - time.time(), 0))
        gone = {role for role in ROLES if all(node in broken for node in site.of(role))}
        if "web" in gone or site.postgres in broken:
            self.context.journal.note("outage", of="web", began=began)
        elif gone & {"worker", "beat"} or site.broker in broken:
            self.context.journal.note("outage", of="worker", began=began)

    def _probe(self, during: str, expected: int, request: Callable[[], httpx.Response]) -> None:
        """Record a request's status. The fault lasts until this returns, so a request that blocks on it times out."""
        began, status = time.monotonic(), None
        with suppress(httpx.TransportError):
            status = request().status_code
        self.context.journal.note(
            "probe", during=during, expected=expected, status=status, took=time.monotonic() - began
        )

    def _read(self) -> httpx.Response:
        return self.prober.once("GET", "/games", timeout=HANG_SECONDS)

    def _move(self) -> httpx.Response:
        """Create a game and resign it, which sends a task to the broker."""
        made = self.prober.once("POST", "/games", {"bots": ["easy"], **PUBLIC}, timeout=HANG_SECONDS)
        if not made.is_success:
            return made
        game = made.json()
        self.context.journal.note("game", game=game["id"], turn_seconds=game["clock"]["turn_seconds"])
        self.context.journal.note("sent", game=game["id"], seat=0, turn=None, move={"type": "resign"})
        return self.prober.once("POST", f"/games/{game['id']}/moves", {"type": "resign"}, timeout=HANG_SECONDS)


FAULTS: dict[str, Callable[[Faults], None]] = {
    **{f"kill-{role}-process": partial(Faults.kill_a_process, role=role) for role in ROLES},
    **{f"kill-{role}": partial(Faults.kill_a_node, role=role) for role in ROLES},
    **{f"kill-every-{role}": partial(Faults.kill_every_node, role=role) for role in ("web", "worker")},
    **{f"stop-{role}": partial(Faults.stop_a_node, role=role) for role in ROLES},
    **{f"freeze-{role}": partial(Faults.freeze_in_a_transaction, role=role) for role in ("web", "worker", "smtp")},
    "kill-postgres": Faults.kill_postgres,
    "freeze-postgres": Faults.freeze_postgres,
    "kill-broker": Faults.kill_broker,
    "freeze-broker": Faults.freeze_broker,
    "empty-broker": Faults.empty_broker,
    "power-cut": Faults.cut_the_power,
}
