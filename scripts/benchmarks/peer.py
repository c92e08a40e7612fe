"""The peer that we compare with: boardgame.io with its Postgres store, installed from npm into a temporary folder."""

import json
import os
import shutil
import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from scripts.benchmarks.playing import AT_ONCE, BIDS_IN_A_ROUND
from scripts.benchmarks.report import require
from scripts.benchmarks.server import Server, free_port, wait_for


@contextmanager
def serving(server: Server) -> Iterator[Callable[[int], tuple[float, list[float]]]]:
    """Yield a function that plays a number of games, and returns the moves per second and each move's latency."""
    require(shutil.which("npm"), "The peer needs Node.js and npm. Install them, and run this again.")
    folder = shutil.copytree(Path(__file__).with_name("boardgame"), server.folder.path / "peer")
    server.sql("CREATE DATABASE peer")
    given = {"NODE_ENV": "production", "PORT": str(free_port()), "PGHOST": str(server.folder.postgres_socket_dir)}

    def run(*command: object) -> str:
        done = subprocess.run(
            list(map(str, command)), cwd=folder, env=os.environ | given, capture_output=True, timeout=900
        )
        require(done.returncode == 0, f"{command[0]} failed: {done.stderr.decode()[-500:]}")
        return done.stdout.decode()

    def stored() -> int:
        [(moves,)] = server.sql("""SELECT sum((state ->> '_stateID')::int) FROM "Games" """, database="peer")
        server.use()
        return int(moves or 0)

    def play(games: int) -> tuple[float, list[float]]:
        before, played = stored(), json.loads(run("node", "load.cjs", games, AT_ONCE, BIDS_IN_A_ROUND))
        wait_for(lambda: stored() == before + len(played["times"]), "The peer did not store every move.", 30)
        return len(played["times"]) / played["seconds"], played["times"]

    run("npm", "ci", "--ignore-scripts", "--no-audit", "--no-fund", "--prefer-offline")
    with subprocess.Popen(["node", "server.cjs"], cwd=folder, env=os.environ | given, stdout=subprocess.PIPE) as peer:
        try:
            require(peer.stdout and peer.stdout.readline(), "The peer did not start.")
            yield play
        finally:
            peer.terminate()
