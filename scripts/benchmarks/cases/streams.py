"""Idle streams on one web process. In each game, one player follows the game's stream and the other their own."""

import asyncio
import time
from contextlib import AsyncExitStack

from perudo_api.server.listener import CHECK_SECONDS
from perudo_api.server.streams import KEEP_ALIVE_SECONDS, max_open
from perudo_api.server.thread_pool import THREADS
from scripts.benchmarks.client import Connection, connect
from scripts.benchmarks.playing import Match, check_stored, play_out
from scripts.benchmarks.report import Figure, ms, percentile, progress
from scripts.benchmarks.seeding import new_matches
from scripts.benchmarks.server import Server, serving

_Table = tuple[Match, list[Connection]]

_STREAMS = 20_000
_CONNECTIONS = "SELECT count(*) FROM pg_stat_activity WHERE datname = 'perudo' AND pid <> pg_backend_pid()"


async def measure(size: float) -> list[Figure]:
    async with AsyncExitStack() as stack:
        server = stack.enter_context(serving())
        await play_out(server, warming := await new_matches(server, 2 * THREADS))
        await asyncio.gather(*(_keep_reading(server, match) for match in warming))  # Every thread has its connection.
        matches = await new_matches(server, min(_STREAMS * size, max_open()) // 2)  # `ulimit -Hn` can lower it.
        server.settle()
        await asyncio.sleep(2 * size)
        before, [(connections,)] = server.megabytes("granian"), server.sql(_CONNECTIONS)
        first, moves = round(_STREAMS * size / 8), round(500 * size)
        tables = await _follow_all(stack, server, matches[:first])
        await asyncio.sleep(2 * CHECK_SECONDS * size)  # The first poll wakes each new stream once.
        delays = [await _delay(server, tables, moves, most=50)]
        tables += await _follow_all(stack, server, matches[first:])
        began, cpu = time.perf_counter(), server.cpu_seconds()
        await asyncio.sleep(max((KEEP_ALIVE_SECONDS + 1) * size, 1))
        busy = 100 * (server.cpu_seconds() - cpu) / (time.perf_counter() - began)
        grown, [(now,)], count = server.megabytes("granian") - before, server.sql(_CONNECTIONS), 2 * len(tables)
        delays.append(await _delay(server, tables, moves))
        check_stored(server, matches)
    return [
        Figure(f"Memory for each of {count:,} idle streams", f"{grown:.0f} MB in all", 1000 * grown / count, " KB", 40),
        Figure("CPU for those streams", "of one core, Postgres included", busy, "%"),
        Figure(
            "Database connections that those streams add",
            f"{now} with them, {connections} without",
            now - connections,
            "",
        ),
        *delays,
    ]


async def _keep_reading(server: Server, match: Match) -> None:
    async with connect(server.port) as client:
        for _ in range(10):
            await match.read(client)


async def _delay(server: Server, tables: list[_Table], moves: int, most: float | None = None) -> Figure:
    """Move in the games that were opened last."""
    delays = []
    async with connect(server.port) as client:
        for match, streams in progress(tables[-moves:], "moves"):
            arrivals = asyncio.gather(*(stream.wait_for_text("bid_made") for stream in streams))
            began = time.perf_counter()
            await match.move(client)
            delays.append(max(await asyncio.wait_for(arrivals, 30)) - began)
            await asyncio.sleep(0.01)
    name = f"From sending a move to its streams, with {2 * len(tables):,} open, p99"
    return Figure(name, f"p50 {ms(delays)}", 1000 * percentile(delays, 99), " ms", most)


async def _follow_all(stack: AsyncExitStack, server: Server, matches: list[Match]) -> list[_Table]:
    waiting, tables = iter(progress(matches, "opening streams")), []

    async def keep_opening() -> None:
        for match in waiting:
            tables.append((match, await _follow(stack, server, match)))

    await asyncio.gather(keep_opening(), keep_opening())
    return tables


async def _follow(stack: AsyncExitStack, server: Server, match: Match) -> list[Connection]:
    streams = []
    for path, token in zip((f"{match.path}/stream?after={match.seq}", "/api/v1/me/stream"), match.tokens, strict=True):
        streams.append(await stack.enter_async_context(connect(server.port)))
        await streams[-1].request(path, token)
    return streams
