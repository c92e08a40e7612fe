"""Turn mails: one move in each of many games whose players have addresses. The mails go by SMTP to loopback."""

import time

from perudo_api.outbox.models import DeliveryStatus, Notification
from scripts.benchmarks.client import connect
from scripts.benchmarks.mailing import new_matches_by_mail, smtp_sink
from scripts.benchmarks.playing import check_stored
from scripts.benchmarks.report import Figure, progress, require
from scripts.benchmarks.server import serving, wait_for

_DISK = "SELECT pg_total_relation_size('outbox_notification'), pg_total_relation_size('games_replyaddress')"


async def measure(size: float) -> list[Figure]:
    with smtp_sink() as sink, serving(PERUDO_EMAIL_URL=f"smtp://127.0.0.1:{sink.port}") as server:
        matches = await new_matches_by_mail(server, 1500 * size)
        server.settle()
        [before], began = server.sql(_DISK), time.perf_counter()
        async with connect(server.port) as client:
            for match in progress(matches, "moves"):
                await match.move(client)
        wait_for(lambda: not Notification.objects.filter(fate=DeliveryStatus.PENDING).exists(), "Mail was never sent.")
        seconds, [after] = time.perf_counter() - began, server.sql(_DISK)
        require(sink.mails == len(matches), f"{len(matches)} moves led to {sink.mails} mails.")
        check_stored(server, matches)
    notification, address = ((now - then) / sink.mails / 1000 for then, now in zip(before, after, strict=True))
    connections = f"{sink.mails:,} mails over {sink.connections:,} SMTP connections"
    return [
        Figure("Moves a second, each with its turn mail", connections, sink.mails / seconds, ""),
        Figure("Disk for a mail's notification", f"and {address:.2f} KB for its reply address", notification, " KB"),
    ]
