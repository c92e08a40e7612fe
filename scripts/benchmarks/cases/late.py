"""A bid late in a game of twelve, compared with the first bid. Every player has bid in every round."""

from scripts.benchmarks.client import connect
from scripts.benchmarks.playing import check_stored
from scripts.benchmarks.report import Figure, progress, ratio
from scripts.benchmarks.seeding import copies, new_match
from scripts.benchmarks.server import serving

_PLAYERS = 12
_ROUNDS = 40  # Of 59 at most.


async def measure(size: float) -> list[Figure]:
    first, late, games = list[float](), list[float](), round(300 * size)
    with serving() as server:
        match = await new_match(server, _PLAYERS)
        async with connect(server.port) as client:
            fresh = copies(server, match, games)
            while match.turn < _ROUNDS * (_PLAYERS + 1) + _PLAYERS // 2:
                await match.move(client, _PLAYERS)
        aged = copies(server, match, games)
        server.settle()
        async with connect(server.port) as client:
            for young, old in progress(list(zip(fresh, aged, strict=True)), "moves"):
                first.append(await young.move(client, _PLAYERS))
                late.append(await old.move(client, _PLAYERS))
        check_stored(server, fresh + aged)
    return [ratio(f"Move {match.turn + 1} of a 12-player game, relative to the first", late, first, 1.2)]
