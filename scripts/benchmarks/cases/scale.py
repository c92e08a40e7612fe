"""A large site compared with a small one. Both run at the same time, and requests to them are interleaved."""

import random
import time
from collections import defaultdict
from contextlib import AsyncExitStack

import orjson
from django.utils import timezone

from games.clocks.sweep import sweep
from games.models import Outage, Role
from games.play.outages import MAX_HEARTBEAT_GAP
from scripts.benchmarks.client import Connection, connect
from scripts.benchmarks.playing import Match, check_stored
from scripts.benchmarks.report import Figure, progress, ratio, require
from scripts.benchmarks.seeding import copies, new_match, new_matches
from scripts.benchmarks.server import Server, serving, wait_for

_MINE = 20
_LISTS = {"My games": "/api/v1/games?mine=true&status=active", "The lobby": f"/api/v1/lobby?limit={_MINE}"}


async def measure(size: float) -> list[Figure]:
    sizes, turns = (round(100_000 * size), round(1000 * size)), round(1000 * size)
    times: dict[str, tuple[list[float], list[float]]] = defaultdict(lambda: ([], []))
    async with AsyncExitStack() as stack:
        servers = [stack.enter_context(serving()) for _ in sizes]
        sites = [await _fill(server, games, turns) for server, games in zip(servers, sizes, strict=True)]
        clients = [await stack.enter_async_context(connect(server.port)) for server in servers]
        for turn in progress(range(turns), "requests"):
            for side in random.sample([0, 1], 2):
                matches, token = sites[side]
                times["A move"][side].append(await matches[turn].move(clients[side]))
                for name, path in _LISTS.items():
                    times[name][side].append(await _list(clients[side], path, token))
        for side in [0, 1] * 5:
            servers[side].use()
            times["An empty sweep"][side].extend(_sweep() for _ in range(turns // 10))
        for server, (matches, _) in zip(servers, sites, strict=True):
            check_stored(server, matches)
        [(bids,)] = servers[0].sql("SELECT count(*) FROM games_bid")
        require(bids >= 10 * sizes[0], f"Only {bids} bids are stored.")
        large, small = (_outage(server) for server in servers)
    compared = f"with {sizes[0]:,} games relative to {sizes[1]:,}"
    outage = Figure(f"Recording an outage, with {sizes[0]:,} games", f"{small:.2f} s with {sizes[1]:,}", large, " s")
    return [*(ratio(f"{name}, {compared}", *both, 1.2) for name, both in times.items()), outage]


async def _fill(server: Server, games: int, picked: int) -> tuple[list[Match], str]:
    """Create active games of ten bids each, a twentieth as many lobbies, and one player with _MINE games."""
    match = await new_match(server)
    async with connect(server.port) as client:
        for _ in range(12):
            await match.move(client)
    matches = copies(server, match, games)
    await new_matches(server, max(games // 20, _MINE), players=1, seats=2)
    for _ in range(_MINE - 1):
        await new_match(server, host=match.tokens[0])
    server.settle()
    return random.Random(1).sample(matches, picked), match.tokens[0]


async def _list(client: Connection, path: str, token: str) -> float:
    answer = await client.request(path, token)
    require(len(orjson.loads(answer.body)["results"]) == _MINE, f"{path} did not list {_MINE} games.")
    return answer.seconds


def _sweep() -> float:
    began = time.perf_counter()
    sweep()
    return time.perf_counter() - began


def _outage(server: Server) -> float:
    """Suspend the web server for long enough to count as an outage, and return how soon afterwards it is recorded."""
    server.use()
    web = next(child for child in server.process.children() if "granian" in child.cmdline()).children()
    try:
        for process in web:
            process.suspend()
        time.sleep(MAX_HEARTBEAT_GAP["web"].total_seconds() + 1)
    finally:
        since, began = timezone.now(), time.perf_counter()
        for process in web:
            process.resume()
    outages = Outage.objects.filter(role=Role.WEB, ended_at__gt=since)
    wait_for(outages.exists, "The outage was not seen.")
    seconds = time.perf_counter() - began
    time.sleep(2 * MAX_HEARTBEAT_GAP["web"].total_seconds())
    require(outages.count() == 1, "Recording an outage caused another.")
    return seconds
