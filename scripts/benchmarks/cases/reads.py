"""Reading a game in its second round, and a 304 for it, compared with `/readyz`, interleaved on one connection."""

import re

from scripts.benchmarks.client import connect
from scripts.benchmarks.report import Figure, progress, ratio
from scripts.benchmarks.seeding import new_match
from scripts.benchmarks.server import serving


async def measure(size: float) -> list[Figure]:
    ready, read, unchanged = list[float](), list[float](), list[float]()
    with serving() as server:
        match = await new_match(server)
        async with connect(server.port) as client:
            for _ in range(7):
                await match.move(client)
            path, token = match.path, match.tokens[0]
            [etag] = re.findall(r"etag: (.*)\r", (await client.request(path, token)).head.decode())
            for _ in progress(range(round(1000 * size)), "reads"):
                ready.append((await client.request("/readyz")).seconds)
                read.append((await client.request(path, token)).seconds)
                unchanged.append(
                    (await client.request(path, token, header=f"If-None-Match: {etag}", expect=304)).seconds
                )
    return [
        ratio("A read, relative to /readyz", read, ready, 2.5),
        ratio("A 304, relative to /readyz", unchanged, ready, 1.5),
    ]
