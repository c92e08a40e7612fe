"""The web entry point."""

import asyncio
import os
import resource
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import django

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "perudo_api.settings")
django.setup(set_prefix=False)

from games.services.pulse import Pulse  # noqa: E402 (models load only after the set-up)
from perudo_api.gateway import Gateway  # noqa: E402
from perudo_api.live.following import Message, Receive, Send  # noqa: E402

THREADS = 8  # Each holds one database connection.

_pool = ThreadPoolExecutor(THREADS, thread_name_prefix="request")
_gateway = Gateway(_pool)


async def application(scope: Message, receive: Receive, send: Send) -> None:
    if scope["type"] == "http":
        await _gateway(scope, receive, send)
    elif scope["type"] == "lifespan":
        # The pulse waits in line with the requests, so a server too jammed to take a move counts as down.
        pulse = Pulse(run=lambda beat: _pool.submit(beat).result())
        await receive()
        await asyncio.to_thread(pulse.start)
        _allow_many_sockets()
        hub = asyncio.create_task(_gateway.following.hub.run())
        await send({"type": "lifespan.startup.complete"})
        await receive()
        pulse.stop()
        hub.cancel()
        await send({"type": "lifespan.shutdown.complete"})


def _allow_many_sockets() -> None:
    """Each stream is an open file, and the usual soft limit is 1,024."""
    _, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (hard, hard))
