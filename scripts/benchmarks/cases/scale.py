"""A site of a million running games compared with one of a thousand, and then restarted.

Both sites run at the same time, and requests to them are interleaved.
"""

import random
import tempfile
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack
from pathlib import Path

from games.clocks.sweep import sweep
from games.engine.pace import DAY
from scripts.benchmarks import restart, sites
from scripts.benchmarks.client import connect
from scripts.benchmarks.playing import check_stored
from scripts.benchmarks.report import Figure, progress, ratio
from scripts.benchmarks.server import serving
from scripts.benchmarks.sites import RARE_PRESET, RARE_SEATS, RARE_TURN_SECONDS, Site
from scripts.benchmarks.visitor import Visitor

_MOST = 1.3
_SMALL = 1000
_STORED = "SELECT sum(turn), pg_database_size('perudo') FROM games_game"
_FILTERS = {
    "a common turn length": f"min_turn_seconds={DAY}&max_turn_seconds={DAY}",
    "a rare turn length": f"min_turn_seconds={RARE_TURN_SECONDS}&max_turn_seconds={RARE_TURN_SECONDS}",
    "a rare number of seats": f"seats={RARE_SEATS}",
    "a rare preset": f"preset={RARE_PRESET}",
    "unrated games, which are rare": "rated=false",
    "all of these, with common values": f"min_turn_seconds={DAY}&seats=2&preset=standard&rated=true",
}


async def measure(size: float, keep: Path | None = None) -> list[Figure]:
    with tempfile.TemporaryDirectory(prefix="perudo-bench-") as scratch:
        large = await sites.prepare(keep or Path(scratch), round(1_000_000 * size))
        small = await sites.prepare(Path(scratch, "small"), _SMALL)
        figures = await _compare(large, small, trials=max(round(120 * size), 20))
        return figures + await restart.measure(large, down_seconds=max(60 * size, 10))


async def _compare(large: Site, small: Site, trials: int) -> list[Figure]:
    async with AsyncExitStack() as stack:
        visitors = []
        for site in (large, small):
            server = stack.enter_context(serving(None, site.folder))
            visitors.append(Visitor(site, server, await stack.enter_async_context(connect(server.port))))
            await visitors[-1].prepare(trials)
        for visitor in visitors:
            visitor.server.cache_files()
        steps: dict[str, Callable[[Visitor, int], Awaitable[float]]] = {
            "A move": Visitor.move,
            "My games": Visitor.my_games,
            "The lobby": Visitor.lobby,
            "A first sync": Visitor.first_sync,
            "A sync with no change": Visitor.next_sync,
            "The leaderboard": Visitor.leaderboard,
            "The dashboard's front page": Visitor.dashboard,
        }
        times: dict[str, tuple[list[float], list[float]]] = defaultdict(lambda: ([], []))
        for name, step in steps.items():
            for trial in progress(range(trials), name):
                for side in random.sample([0, 1], 2):
                    times[name][side].append(await step(visitors[side], trial))
        for side in [0, 1] * 10:
            visitors[side].server.use()
            times["An empty sweep"][side].extend([_sweep() for _ in range(trials // 4)][1:])  # The first connects.
        compared = f"with {large.games:,} games relative to {small.games:,}"
        figures = [ratio(f"{name}, {compared}", *both, _MOST) for name, both in times.items()]
        figures += await _filters(visitors[0], trials // 2)
        figures += [await _from_disk(visitors, trials // 3), _stored_size(visitors[0])]
        for visitor in visitors:
            check_stored(visitor.server, visitor.matches)
        return figures


def _sweep() -> float:
    began = time.perf_counter()
    sweep()
    return time.perf_counter() - began


async def _filters(visitor: Visitor, trials: int) -> list[Figure]:
    times, queries = defaultdict[str, list[float]](list), ["", *_FILTERS.values()]
    for trial in progress(range(trials), "filters"):
        for query in random.sample(queries, len(queries)):
            times[query].append(await visitor.lobby(trial, query))
    name = f"The lobby of {visitor.site.waiting:,} games by {{}}, relative to unfiltered"
    return [ratio(name.format(what), times[query], times[""], _MOST) for what, query in _FILTERS.items()]


async def _from_disk(visitors: list[Visitor], trials: int) -> Figure:
    visitors[0].server.evict_files()
    large, small = zip(*[[await visitor.move(trial) for visitor in visitors] for trial in range(trials)], strict=True)
    return ratio("A move on the large site with the kernel's cache emptied, relative to the small", large, small, None)


def _stored_size(visitor: Visitor) -> Figure:
    games, [(moves, size)] = visitor.running, visitor.server.sql(_STORED)
    whole = f"{size / 1e9:.1f} GB for {games:,} games, {moves:,} moves and {visitor.site.players:,} players"
    return Figure("Disk for a running game, with its indexes", whole, size / games / 1000, " KB")
