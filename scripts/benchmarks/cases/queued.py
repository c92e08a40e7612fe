"""A queued move compared with an immediate one, on an idle server. It is timed until its event is on the stream."""

import asyncio
import time

import orjson

from scripts.benchmarks.client import connect
from scripts.benchmarks.playing import check_stored
from scripts.benchmarks.report import Figure, ms, percentile, progress
from scripts.benchmarks.seeding import new_matches
from scripts.benchmarks.server import serving


async def measure(size: float) -> list[Figure]:
    at_once, queued = list[float](), list[float]()
    with serving() as server:
        matches = await new_matches(server, 200 * size)
        async with connect(server.port) as client:
            for match in progress(matches, "moves"):
                at_once.append(await match.move(client))
                async with connect(server.port) as stream:
                    await stream.request(f"{match.path}/stream?after={match.seq}")
                    await asyncio.sleep(0.02)
                    move, token, began = match.next_move(), match.tokens[match.to_move], time.perf_counter()
                    answer = await client.request(
                        f"{match.path}/moves", token, move, header="Prefer: respond-async", expect=202
                    )
                    queued.append(await asyncio.wait_for(stream.wait_for_text("bid_made"), 30) - began)
                    match.acknowledged.append(orjson.loads(answer.body)["move"]["id"])
        check_stored(server, matches)
    more = 1000 * (percentile(queued, 50) - percentile(at_once, 50))
    return [Figure("Extra latency of a queued move", f"{ms(queued)} against {ms(at_once)}", more, " ms", 50)]
