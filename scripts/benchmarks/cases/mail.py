"""Turn mails: one move in each of many games whose players have addresses. The mails go to files."""

import time

from perudo_api.outbox.models import DeliveryStatus, Notification
from scripts.benchmarks.client import connect
from scripts.benchmarks.playing import check_stored
from scripts.benchmarks.report import Figure, progress, require
from scripts.benchmarks.seeding import new_matches
from scripts.benchmarks.server import serving, wait_for

_ADDRESSES = (
    "UPDATE accounts_user SET email = id || '@example.org', email_key = id || '@example.org', email_verified = true"
)
_DISK = "SELECT pg_total_relation_size('outbox_notification'), pg_total_relation_size('games_replyaddress')"


async def measure(size: float) -> list[Figure]:
    with serving() as server:
        matches = await new_matches(server, 3000 * size)
        server.sql(_ADDRESSES)
        server.settle()
        [before], began = server.sql(_DISK), time.perf_counter()
        async with connect(server.port) as client:
            for match in progress(matches, "moves"):
                await match.move(client)
        wait_for(lambda: not Notification.objects.filter(fate=DeliveryStatus.PENDING).exists(), "Mail was never sent.")
        seconds, [after] = time.perf_counter() - began, server.sql(_DISK)
        written = len(list((server.folder.path / "mail").iterdir()))
        require(written == len(matches), f"{len(matches)} moves led to {written} mails.")
        check_stored(server, matches)
    notification, address = ((now - then) / written / 1000 for then, now in zip(before, after, strict=True))
    return [
        Figure("Moves a second, each with its turn mail", "", written / seconds, ""),
        Figure("Disk for a mail's notification", f"and {address:.2f} KB for its reply address", notification, " KB"),
    ]
