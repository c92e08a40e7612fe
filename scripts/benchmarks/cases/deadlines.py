"""Many deadlines in one second, while other games go on at a steady pace."""

import asyncio
from datetime import datetime, timedelta

from django.utils import timezone

from games.engine.clock import TurnClock
from games.models import Event, Game
from scripts.benchmarks.playing import AT_ONCE, check_stored, keep_moving, play_out
from scripts.benchmarks.report import Figure, progress, ratio, require
from scripts.benchmarks.seeding import new_matches
from scripts.benchmarks.server import Server, serving

_WAIT_SECONDS = 300


async def measure(size: float) -> list[Figure]:
    count, baseline_seconds = round(10_000 * size), max(15 * size, 2)
    with serving() as server:
        await play_out(server, await new_matches(server, AT_ONCE))  # To warm up.
        idle = [match.id for match in await new_matches(server, count, clock={"nudges": []})]
        live = await new_matches(server, 1200 * size + AT_ONCE)
        due = timezone.now() + timedelta(seconds=baseline_seconds + 10 * size + 1)
        clock = TurnClock(due - timedelta(days=1), turn_seconds=86400)
        Game.objects.filter(pk__in=idle).update(turn_clock=clock.as_json(), deadline=due, due_at=due)
        server.settle()
        waiting = iter(live)
        baseline = await keep_moving(server, waiting, lambda: timezone.now() >= due)
        handled = asyncio.create_task(_watch(server, due))
        under_load = await keep_moving(server, waiting, handled.done)
        await handled
        timeouts = list(Event.objects.filter(type="player_timed_out").values_list("game", "at"))
        require(sorted(str(game) for game, _ in timeouts) == sorted(idle), "Not every game timed out exactly once.")
        check_stored(server, live)
    seconds = (max(at for _, at in timeouts) - due).total_seconds()
    return [
        Figure(
            f"{count:,} deadlines in one second",
            f"each handled once, {count / seconds:.0f} a second",
            seconds,
            " s",
            60,
        ),
        ratio("Other moves during those deadlines, p99", under_load, baseline, 3, part=99),
    ]


async def _watch(server: Server, due: datetime) -> None:
    def left() -> bool:
        return bool(server.sql("SELECT 1 FROM games_game WHERE due_at <= %s ORDER BY due_at LIMIT 1", due))

    for _ in progress(iter(left, False), "seconds"):
        require(timezone.now() < due + timedelta(seconds=_WAIT_SECONDS), "The deadlines were never all handled.")
        await asyncio.sleep(1)
