"""Streams and long polls over real connections, with two web processes."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from itertools import islice

import httpx
import psycopg

from perudo_api.common.data_folder import DataFolder
from tests.support.match import Match
from tests.support.schema import read_frames
from tests.support.system import eventually, operators_environment


@contextmanager
def frames(player, path, **headers):
    headers |= {"Authorization": f"Bearer {player.token}", "Accept": "text/event-stream"}
    with httpx.stream("GET", f"{player.url}/api/v1{path}", headers=headers, timeout=40, trust_env=False) as response:
        assert response.status_code == 200

        def read():
            block = ""
            for line in response.iter_lines():
                block += f"{line}\n"
                if not line:
                    yield from read_frames(block.encode())
                    block = ""

        yield read()


def sql(system, statement):
    host = str(DataFolder(system.folder).postgres_socket_dir)
    with psycopg.connect(host=host, port=5432, user="perudo", dbname="perudo", autocommit=True) as connection:
        return connection.execute(statement).fetchall()


def test_a_stream_that_drops_resumes_with_no_gap_and_no_repeat(system):
    match = Match(system.player(), system.player())
    seen = []
    for quantity in range(1, 7):  # The last bid of each pair is made while no stream is open.
        with frames(match.players[0], f"{match.path}/stream", **{"Last-Event-ID": str(len(seen))}) as stream:
            seq = match.play(f"{quantity}x2")["seq"]
            seen += [frame.data for frame in islice((frame for frame in stream if frame.id), seq - len(seen))]
        match.play(f"{quantity}x3")
    assert seen == match.events()[:-2]


def test_a_long_poll_waits_for_an_event_or_comes_back_empty(system):
    match = Match(system.player(), system.player())
    path = f"{match.path}/events?after={match.view()['seq']}&wait="
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(match.waiter.get, f"{path}30")
        assert match.waiter.get(f"{path}1")["results"] == []
        assert not waiting.done()
        match.send(match.mover, "1x2", queued=True)
        assert waiting.result()["results"][0]["type"] == "bid_made"


def test_a_stream_survives_lost_notifications_and_ends_with_its_token_or_a_ban(system):
    match = Match(system.player(), system.player())
    first, second = match.players
    name = second.get("/me")["username"]
    first.post("/me/inbox/read")
    with frames(first, "/me/stream") as mine, frames(second, f"{match.path}/stream?after=5") as theirs:
        assert (next(mine).name, next(theirs).name) == ("games", "you")
        listening = "query ~ '^(LISTEN|SELECT pg_notify.*json_each_text)'"
        assert sql(system, f"SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE {listening}")
        match.play("1x2")
        assert next(mine).data["type"] == "bid_made"
        first.ok("DELETE", "/tokens/current")
        sql(system, f"UPDATE accounts_user SET banned = true WHERE username = '{name}' RETURNING id")
        assert [list(stream)[-1].data["code"] for stream in (mine, theirs)] == ["unauthenticated", "banned"]


def test_idle_streams_hold_no_thread_and_no_connection_and_get_keep_alives(system):
    match = Match(system.player(), system.player())
    with ExitStack() as stack:
        http = stack.enter_context(httpx.Client(timeout=40, trust_env=False, limits=httpx.Limits(max_connections=None)))
        url = f"{system.url}/api/v1{match.path}/stream?after=5"
        streams = [stack.enter_context(http.stream("GET", url)).iter_lines() for _ in range(200)]
        assert all(":" in lines for lines in streams)
        assert sum(process.num_threads() for process in system.child("granian").children()) < 80
        assert sql(system, "SELECT count(*) FROM pg_stat_activity WHERE datname = 'perudo'")[0][0] < 45
        match.play("1x2")
        assert all("id: 6" in lines for lines in streams)


def test_workers_rate_a_matched_game(system):
    players = system.player(), system.player()
    game = [player.ok("PUT", "/me/matchmaking") for player in players][-1]["game"]
    players[0].post(f"/games/{game}/moves", {"type": "resign"})
    profile = f"/users/{players[1].get('/me')['username']}"
    eventually(lambda: players[0].get(profile)["rated_games"])
    assert players[0].get(profile)["rating"] > 1000


def test_schemathesis_finds_no_server_error_and_no_mismatch(system, tmp_path):
    player = system.player()
    match = Match(player, system.player(), visibility="private")
    match.play("1x2 dudo")
    (tmp_path / "schemathesis.toml").write_text(f'[parameters]\n"path.id" = "{match.id}"\n')
    checks = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
    # These would revoke the token, block, or have the server call a URL that the fuzzer made up.
    left_out = "^(sign_out|delete_account|stream_.*|list_events|add_endpoint)$"
    options = f"--seed 1 --max-examples 8 --phases fuzzing --generation-database none --checks {checks}"
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{system.url}/api/v1/schema/closed", *options.split()]
    command += ["--exclude-operation-id-regex", left_out, "--header", f"Authorization: Bearer {player.token}"]
    environment = operators_environment(no_proxy="127.0.0.1")
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stdout[-6000:] + done.stderr
    assert "passed" in done.stdout
