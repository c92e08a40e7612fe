"""Stopping a large site and starting it again: how soon it serves, and whether its deadlines allow for the outage."""

import asyncio
import random
import time
from datetime import datetime, timedelta

from django.utils import timezone

from scripts.benchmarks.client import Connection, connect
from scripts.benchmarks.playing import Match, check_stored
from scripts.benchmarks.report import Figure, require
from scripts.benchmarks.seeding import new_match
from scripts.benchmarks.server import serving
from scripts.benchmarks.sites import Site

_CHECKED = 100
_HEARTBEAT = timedelta(seconds=2)  # An outage starts at the last heartbeat before it, and ends at the first after it.


async def measure(site: Site, down_seconds: float) -> list[Figure]:
    matches = [site.match(number) for number in random.sample(range(site.games), _CHECKED)]
    with serving(None, site.folder) as server:
        async with connect(server.port) as client:
            # Its deadline passes while the site is down.
            matches.insert(0, hurried := await new_match(server, clock={"turn_seconds": round(down_seconds)}))
            before = [await _deadline(client, match) for match in matches]
        stopping = timezone.now()
    stopped = timezone.now()
    await asyncio.sleep(down_seconds)
    starting, began = timezone.now(), time.perf_counter()
    with serving(None, site.folder) as server:
        async with connect(server.port) as client:
            after = [await _deadline(client, hurried)]
            await hurried.move(client)
            seconds, serving_again = time.perf_counter() - began, timezone.now()
            after += [await _deadline(client, match) for match in matches[1:]]
            await client.request(f"{hurried.path}/moves", hurried.tokens[0], {"type": "resign"}, expect=201)
        check_stored(server, [hurried])
        timeouts = server.sql("SELECT 1 FROM games_event WHERE game_id = %s AND type = 'player_timed_out'", hurried.id)
        require(not timeouts, "The outage cost a player a turn.")
    least, most = starting - stopped, serving_again - stopping + _HEARTBEAT
    given = sorted(later - earlier for earlier, later in zip(before, after, strict=True))
    moved = f"moved by {given[0].total_seconds():.1f} to {given[-1].total_seconds():.1f} s"
    down = f"{moved}; it was down for {least.total_seconds():.1f} to {most.total_seconds():.1f} s"
    right = sum(least <= time_given <= most for time_given in given)
    return [
        Figure(
            f"Restarting that site after {down_seconds:.0f} s down", "until a move is acknowledged", seconds, " s", 10
        ),
        Figure(
            f"Right deadlines at the first read, in {len(given)} games", down, 100 * right / len(given), "%", least=100
        ),
    ]


async def _deadline(client: Connection, match: Match) -> datetime:
    return datetime.fromisoformat((await match.read(client))["round"]["deadline"])
