"""A bid late in a game of twelve, beside its first. Each round has had a bid from every player."""

from scripts.benchmarks.playing import check_stored
from scripts.benchmarks.report import Figure, progress, ratio
from scripts.benchmarks.seeding import copies, new_match
from scripts.benchmarks.server import serving
from scripts.benchmarks.wire import connect

_PLAYERS = 12
_ROUNDS = 40  # Of 59 at most.


async def measure(size: float) -> list[Figure]:
    first, late, games = list[float](), list[float](), round(500 * size)
    with serving() as server:
        match = await new_match(server, _PLAYERS)
        async with connect(server.port) as wire:
            fresh = copies(server, match, games)
            while match.turn < _ROUNDS * (_PLAYERS + 1) + _PLAYERS // 2:
                await match.move(wire, _PLAYERS)
        aged = copies(server, match, games)
        server.settle()
        async with connect(server.port) as wire:
            for young, old in progress(list(zip(fresh, aged, strict=True)), "moves"):
                first.append(await young.move(wire, _PLAYERS))
                late.append(await old.move(wire, _PLAYERS))
        check_stored(server, fresh + aged)
    return [ratio(f"Move {match.turn + 1} in a game of twelve, beside the first", late, first, 1.2)]
