"""The web entry point."""

import asyncio
import os
from concurrent.futures import ThreadPoolExecutor

import django

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "perudo_api.settings")
django.setup(set_prefix=False)

from games.pulse import Pulse  # noqa: E402 (models load only after the set-up)
from perudo_api.gateway import Gateway, Message, Receive, Send  # noqa: E402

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
        await send({"type": "lifespan.startup.complete"})
        await receive()
        pulse.stop()
        await send({"type": "lifespan.shutdown.complete"})
