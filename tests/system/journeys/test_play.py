"""Games on the real system: web server, Postgres, broker, worker and beat."""

import json
import re
import socket
import subprocess

import httpx
import pytest

from games.web.views import bundle
from tests.support.match import Match
from tests.support.paths import ROOT
from tests.support.system import eventually, operators_environment, perudo


def test_a_queued_move_a_nudge_a_timeout_a_forfeit_and_a_winner(system):
    clock = {"turn_seconds": 5, "nudges": [0.3], "on_timeout": "lose_die", "max_timeouts": 2}
    match = Match(system.player(), system.player(), clock=clock)
    active_player, seat = match.mover, match.to_move
    for timeouts in (1, 2):
        receipt = match.send(active_player, "1x2", queued=True).headers["Location"]
        eventually(lambda: active_player.get(receipt)["status"] == "applied")  # noqa: B023
        eventually(lambda: len(match.events("player_timed_out")) == timeouts)  # noqa: B023
    idle = [event for event in match.events("player_nudged", "player_timed_out", "player_out") if event["seat"] != seat]
    assert [event.get("action") or event["type"] for event in idle] == [
        *("player_nudged", "lose_die", "player_nudged", "forfeit", "player_out")
    ]
    assert match.view()["winner"] == seat


@pytest.mark.wheel
def test_workers_play_the_bots_and_the_record_replays(system):
    player = system.player()
    match = Match(player, bots=["hard"], rules={"dice": 3})
    while (game := match.view())["status"] == "active":
        if game["round"]["to_move"] == 0:
            match.play("dudo" if game["round"]["bids"] else "1x2", player)
        eventually(lambda: match.view()["turn"] > game["turn"])
    replayed = perudo("replay", "--json", "-", stdin=json.dumps(player.get(f"{match.path}/record")))
    assert (replayed.returncode, json.loads(replayed.stdout)["winner"]) == (0, game["winner"])


def test_the_game_in_the_api_guide_plays_as_written(system, tmp_path):
    guide = (ROOT / "docs" / "api.md").read_text()
    script = "\n".join(re.findall(r"```sh\n(.*?)```", guide, re.DOTALL)).replace("http://127.0.0.1:8000", system.url)
    environment = operators_environment(no_proxy="127.0.0.1")
    done = subprocess.run(["bash", "-euc", script], cwd=tmp_path, env=environment, capture_output=True, timeout=120)
    assert done.returncode == 0, done.stderr
    assert " wins." in perudo("replay", tmp_path / "game.json").stdout


def test_the_server_takes_a_chunked_body_and_refuses_a_large_one(system):
    with httpx.Client(headers={"Authorization": f"Bearer {system.player().token}"}, trust_env=False) as http:
        assert http.post(f"{system.url}/api/v1/games", content=iter([b'{"name":', b'"x"}'])).json()["name"] == "x"
        for body in (b" " * 65537, iter([b" " * 2**20] * 4)):
            assert http.post(f"{system.url}/api/v1/games", content=body).json()["code"] == "too_large"


def test_a_request_that_is_cut_off_has_no_effect(system):
    player = system.player()
    head = (
        f"POST /api/v1/games HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {player.token}\r\nContent-Length: 50\r\n\r\n"
    )
    with socket.create_connection(("127.0.0.1", system.port), timeout=30) as connection:
        connection.sendall(head.encode() + b"{}")
        connection.shutdown(socket.SHUT_WR)
        connection.recv(1000)
    player.post("/games", {"name": "whole"})
    assert [game["name"] for game in player.all("/games?mine=true")] == ["whole"]


@pytest.mark.wheel
def test_the_web_clients_files_are_served(system):
    """scripts/check-wheel runs this on an installed wheel, whose version is a hash of the files that it has."""
    with httpx.Client(base_url=system.url, trust_env=False) as http:
        assert http.get("/").content == bundle().files["index.html"].plain
        assert http.get(f"/client/{bundle().version}/locales/ru/common.js").status_code == 200


@pytest.mark.wheel
def test_the_docs_and_their_scripts_are_served(system):
    with httpx.Client(base_url=system.url, trust_env=False, follow_redirects=True) as http:
        files = re.findall(r'(?:src|href)="([^"]+)"', http.get("/api/docs").text)
        assert len(files) >= 3
        assert {http.get(path).status_code for path in [*files, "/api/v1/schema"]} == {200}
