"""Reading a game in its second round, and the 304, beside `/readyz`. They take turns on one connection."""

import re

from scripts.benchmarks.report import Figure, progress, ratio
from scripts.benchmarks.seeding import new_match
from scripts.benchmarks.server import serving
from scripts.benchmarks.wire import connect


async def measure(size: float) -> list[Figure]:
    ready, read, unchanged = list[float](), list[float](), list[float]()
    with serving() as server:
        match = await new_match(server)
        async with connect(server.port) as wire:
            for _ in range(7):
                await match.move(wire)
            path, token = match.path, match.tokens[0]
            [etag] = re.findall(r"etag: (.*)\r", (await wire.ask(path, token)).head.decode())
            for _ in progress(range(round(3000 * size)), "reads"):
                ready.append((await wire.ask("/readyz")).seconds)
                read.append((await wire.ask(path, token)).seconds)
                unchanged.append((await wire.ask(path, token, header=f"If-None-Match: {etag}", expect=304)).seconds)
    return [ratio("A read, beside /readyz", read, ready, 2.5), ratio("A 304, beside /readyz", unchanged, ready, 1.5)]
