"""Our own processes are up, and yet a move cannot get through."""

import json
import signal
import threading
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx
import psycopg
import pytest

from perudo_api.common.data_folder import DataFolder
from tests.support.match import Match
from tests.support.system import System, alive, eventually, free_port

FORFEIT = {"turn_seconds": 6, "on_timeout": "forfeit"}
proxy_is_up = threading.Event()


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """Its probe goes through a proxy, which serves a page of its own while `proxy_is_up` is clear."""
    port = free_port()
    settings = {"PERUDO_PROBE_URL": f"http://127.0.0.1:{port}", "PERUDO_LOG_FORMAT": "json"}
    system = System(tmp_path_factory.mktemp("unable") / "data", **settings)

    class Proxy(BaseHTTPRequestHandler):
        def do_POST(self):
            body = b"We will be back soon."
            if proxy_is_up.is_set():
                body = client.post(system.url + self.path, headers={"X-Probe": self.headers["X-Probe"]}).content
            self.send_response(200)
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *arguments):
            pass

    proxy_is_up.set()
    with httpx.Client(trust_env=False) as client, ThreadingHTTPServer(("127.0.0.1", port), Proxy) as proxy:
        threading.Thread(target=proxy.serve_forever, daemon=True).start()
        with system:
            yield system
        proxy.shutdown()
    assert "Traceback" not in system.output()


@contextmanager
def holding(site, statement):
    sockets = str(DataFolder(site.folder).postgres_socket_dir)
    with psycopg.connect(host=sockets, user="perudo", dbname="perudo") as connection:
        connection.execute(statement)
        yield
        connection.rollback()


def wait_until_past(deadline):
    time.sleep(max((deadline - datetime.now(UTC)).total_seconds(), 0) + 3)


def test_a_dead_proxy_stops_the_clocks(site):
    match = Match(site.player(), site.player(), clock=FORFEIT)
    deadline = match.deadline
    proxy_is_up.clear()
    try:
        wait_until_past(deadline)
        assert (match.view()["status"], site.is_ready()) == ("active", True)
    finally:
        proxy_is_up.set()
    eventually(lambda: (match.deadline - deadline).total_seconds() > 6)
    eventually(lambda: match.view()["status"] == "finished")


def test_a_move_that_waits_for_a_locked_table_counts(site):
    players = site.player(), site.player()
    match, idle = Match(*players, clock=FORFEIT), Match(*players, clock=FORFEIT)
    mover, deadline, idle_deadline = match.mover, match.deadline, idle.deadline
    with ThreadPoolExecutor() as pool:
        with holding(site, "ALTER TABLE accounts_token ADD COLUMN unused int"):
            sent = pool.submit(match.send, mover, "1x2", turn=0)
            wait_until_past(deadline)
            assert not site.is_ready()
        assert sent.result().status == 201
    assert match.view()["round"]["bids"]
    eventually(lambda: (idle.deadline - idle_deadline).total_seconds() > 6)


def test_a_game_whose_lock_is_stuck_holds_up_no_other_and_its_player_loses_no_time(site):
    players = site.player(), site.player()
    stuck, other = Match(*players, clock=FORFEIT), Match(*players, clock=FORFEIT)
    mover = stuck.mover
    with holding(site, f"SELECT FROM games_game WHERE id = '{stuck.id}' FOR UPDATE"):
        assert stuck.send(mover, "1x2", turn=0).refusal == (503, "unavailable")
    time.sleep(2)  # As `Retry-After` asks.
    assert stuck.send(mover, "1x2", turn=0).status == 201
    eventually(lambda: other.view()["status"] == "finished")


@pytest.mark.parametrize(("service", "program", "processes"), [("database", "postgres", 4), ("broker", "-server", 3)])
def test_each_process_says_once_that_a_service_is_down_and_once_that_it_is_back(site, service, program, processes):
    player, logged_before = site.player(), len(site.output())

    def lines():
        return [json.loads(line) for line in site.output()[logged_before:].splitlines() if line.startswith("{")]

    def said():
        by_process = defaultdict(list)
        for line in lines():
            if line["message"].startswith(f"The {service} "):
                by_process[line["pid"]].append(line["message"].partition(":")[0])
        return list(by_process.values())

    server = site.child(program)
    site.process.send_signal(signal.SIGSTOP)  # Or it would restart the service at once.
    try:
        server.send_signal(signal.SIGINT)
        eventually(lambda: not alive(server))
        if service == "database":
            assert [player.send("GET", "/games").status for _ in range(3)] == [503] * 3
            for page in ("/readyz", "/admin/login/", f"/verify/{'a' * 43}"):
                httpx.get(site.url + page, trust_env=False)
        eventually(lambda: len(said()) >= processes)
    finally:
        site.process.send_signal(signal.SIGCONT)
    whole = [f"The {service} failed", f"The {service} works again."]
    # Either process of the games worker may stay idle, and so not find out.
    eventually(lambda: said().count(whole) >= processes - 1 and said().count(whole[:1]) <= 1)
    assert all(each in (whole, whole[:1]) for each in said())
    assert [line for line in lines() if line["logger"] not in ("perudo.services", "games.clocks.heartbeat")] == []
