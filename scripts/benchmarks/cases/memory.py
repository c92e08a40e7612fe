"""The memory of all the processes of `perudo up` while games are played, and the disk space that the games take."""

import asyncio

from django.db import connection

from scripts.benchmarks.playing import check_stored, play_out
from scripts.benchmarks.report import Figure, progress
from scripts.benchmarks.seeding import new_matches
from scripts.benchmarks.server import serving

_DISK = "SELECT pg_database_size('perudo'), pg_current_wal_lsn() - '0/0'"


async def measure(size: float) -> list[Figure]:
    moves, readings = 0, list[float]()
    with serving() as server:
        [(stored, logged)] = server.sql(_DISK)
        for quarter in progress(range(1, 5), "quarters"):
            while moves < 25_000 * size * quarter:
                matches = await new_matches(server, 150 * size)
                moves += len((await play_out(server, matches))[1])
                check_stored(server, matches)
            server.settle()
            connection.close()  # The benchmark's own session is no part of the server.
            await asyncio.sleep(1)
            readings.append(server.megabytes())
        [(now_stored, now_logged)] = server.sql(_DISK)
    by_quarter = "after each quarter: " + ", ".join(f"{reading:.0f}" for reading in readings)
    log = f"and {float(now_logged - logged) / moves / 1000:.1f} KB of write-ahead log"
    return [
        Figure(f"Memory, after {moves:,} moves", by_quarter, readings[-1], " MB", 600),
        Figure("Memory growth in the second half of those moves", "", readings[-1] / readings[1], most=1.02),
        Figure("Disk for a move, with its indexes", log, (now_stored - stored) / moves / 1000, " KB"),
    ]
