"""A queued move beside a move at once, on an idle server. The game's stream tells when the queued one is applied."""

import asyncio
import time

import orjson

from scripts.benchmarks.playing import check_stored
from scripts.benchmarks.report import Figure, ms, percentile, progress
from scripts.benchmarks.seeding import new_matches
from scripts.benchmarks.server import serving
from scripts.benchmarks.wire import connect


async def measure(size: float) -> list[Figure]:
    at_once, queued = list[float](), list[float]()
    with serving() as server:
        matches = await new_matches(server, 300 * size)
        async with connect(server.port) as wire:
            for match in progress(matches, "moves"):
                at_once.append(await match.move(wire))
                async with connect(server.port) as stream:
                    await stream.ask(f"{match.path}/stream?after={match.seq}")
                    await asyncio.sleep(0.02)
                    move, token, began = match.next_move(), match.tokens[match.to_move], time.perf_counter()
                    answer = await wire.ask(
                        f"{match.path}/moves", token, move, header="Prefer: respond-async", expect=202
                    )
                    queued.append(await asyncio.wait_for(stream.hear("bid_made"), 30) - began)
                    match.acknowledged.append(orjson.loads(answer.body)["move"]["id"])
        check_stored(server, matches)
    more = 1000 * (percentile(queued, 50) - percentile(at_once, 50))
    return [Figure("A queued move, more than one at once", f"{ms(queued)} against {ms(at_once)}", more, " ms", 50)]
