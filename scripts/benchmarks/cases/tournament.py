"""Starting a league of the largest size, while other games go on at a steady pace."""

import asyncio
import time
from typing import Any

import orjson

from games.scheduling.tables import MAX_ENTRANTS
from scripts.benchmarks.client import connect
from scripts.benchmarks.playing import AT_ONCE, check_stored, keep_moving, play_out
from scripts.benchmarks.report import Figure, ratio, require
from scripts.benchmarks.seeding import new_matches
from scripts.benchmarks.server import Server, serving

_ROUNDS, _GAME_SECONDS = 5, 60
_WAIT_SECONDS = 900


async def measure(size: float) -> list[Figure]:
    pairs, baseline_seconds = max(round(MAX_ENTRANTS * size / 2), 3), max(15 * size, 2)
    with serving() as server:
        await play_out(server, await new_matches(server, AT_ONCE))  # To warm up.
        tokens = [token for match in await new_matches(server, pairs) for token in match.tokens]
        clock = {"turn_seconds": 3600, "game_seconds": _GAME_SECONDS}
        settings = {"name": "League", "format": "league", "rounds": _ROUNDS, "visibility": "public", "clock": clock}
        path = "/tournaments/" + (await _post(server, "/tournaments", tokens[0], settings, 201))["id"]
        for token in tokens:
            await _post(server, f"{path}/join", token, {})
        live = await new_matches(server, 1200 * size + AT_ONCE)
        server.settle()
        waiting, until = iter(live), time.monotonic() + baseline_seconds
        baseline = await keep_moving(server, waiting, lambda: time.monotonic() >= until)
        starting = asyncio.create_task(_start(server, path, tokens[0], pairs * _ROUNDS))
        under_load = await keep_moving(server, waiting, starting.done)
        seconds = await starting
        await _wait(server, "SELECT 1 FROM games_tournament WHERE status = 'finished'")
        [(took, promised)] = server.sql("SELECT finished_at - started_at, ends_by - started_at FROM games_tournament")
        check_stored(server, live)
    return [
        Figure(f"Starting a league of {2 * pairs} players", f"{pairs * _ROUNDS} games", seconds, " s"),
        ratio("Other moves during that start, p50", under_load, baseline, 1.5),
        ratio("Other moves during that start, p99", under_load, baseline, 3, part=99),
        Figure(
            "That league with nobody moving, relative to the time that it promised",
            f"{took.total_seconds():.0f} s against {promised.total_seconds():.0f} s",
            took / promised,
            most=1,
        ),
    ]


async def _post(server: Server, path: str, token: str, body: Any, expect: int = 200) -> Any:
    async with connect(server.port) as client:
        return orjson.loads((await client.request(f"/api/v1{path}", token, body, expect=expect)).body)


async def _start(server: Server, path: str, token: str, games: int) -> float:
    """Return the seconds until every game exists."""
    began = time.monotonic()
    await _post(server, f"{path}/start", token, {})
    await _wait(server, "SELECT 1 FROM games_tournamenttable HAVING count(game_id) = %s", games)
    return time.monotonic() - began


async def _wait(server: Server, statement: str, *values: object) -> None:
    give_up_at = time.monotonic() + _WAIT_SECONDS
    while not server.sql(statement, *values):
        require(time.monotonic() < give_up_at, "The tournament has stalled.")
        await asyncio.sleep(0.5)
