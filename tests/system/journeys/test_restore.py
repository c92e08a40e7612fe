"""An operator backs up a running server, restores it elsewhere, and reads its metrics and logs."""

import json
import random
import re

import httpx

from tests.support.match import Match
from tests.support.system import System, eventually, perudo

TOKEN = "a-token-for-prometheus"
PUBLIC = {
    "PERUDO_BASE_URL": "https://perudo.example.org",
    "PERUDO_METRICS_TOKEN": TOKEN,
    "PERUDO_WEB_WORKERS": "2",
    "PERUDO_LOG_FORMAT": "json",
    "PERUDO_LOG_LEVEL": "debug",
}


def test_play_goes_on_after_a_restore(system, tmp_path):
    ann, bo = system.player(), system.player()
    match = Match(ann, bo, rules={"dice": 2})
    match.play("1x2 dudo 1x2")
    file, folder = tmp_path / "backup.zip", tmp_path / "data"
    assert perudo("backup", file, "--data-dir", system.folder).returncode == 0
    lost = match.play("resign")
    assert "Stop the server" in perudo("restore", file, "--replace", "--data-dir", system.folder).stderr
    outside = {"PERUDO_DATABASE_URL": f"postgres://perudo@/perudo?host={system.folder.resolve()}/postgres/data"}
    assert "A server is running" in perudo("restore", file, "--replace", "--data-dir", folder, **outside).stderr

    done = perudo("restore", file, "--data-dir", folder)
    assert (done.returncode, done.stderr) == (0, "")
    with System(folder, **PUBLIC) as restored:
        ann.url = bo.url = restored.url
        assert match.send(match.mover, "2x3", turn=lost["turn"] - 1).refusal == (409, "stale_turn")
        assert ann.get(f"{match.path}/events?after={lost['seq']}")["results"][0]["type"] == "game_restored"
        game = match.finish(random.Random(1))
        (tmp_path / "record.json").write_text(json.dumps(ann.get(f"{match.path}/record")))
        assert "the 2 secrets, which fit their commitments" in perudo("replay", tmp_path / "record.json").stdout

        moves = game["turn"] - match.events("turn_started")[4]["turn"]
        for _ in range(4):  # Whichever process answers, it counts the moves of both.
            text = httpx.get(
                f"{restored.url}/metrics", headers={"Authorization": f"Bearer {TOKEN}"}, trust_env=False
            ).text
            assert re.search(r'seconds_count{.*/moves",status="201"} (\d+)', text)[1] == str(moves)
        eventually(lambda: perudo("doctor", "--data-dir", folder).returncode == 0, seconds=120)

    lines = [json.loads(line) for line in restored.output().splitlines() if line.startswith("{")]
    assert sum(line.get("status") == 201 for line in lines) == moves
    for secret in (ann.token, TOKEN, game["fairness"]["redeals"][0]["secret"], "Traceback"):
        assert secret not in restored.output()
