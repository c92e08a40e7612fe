"""The web entry point."""

import asyncio
import gc
import os
import resource
import signal
from collections.abc import Callable
from contextlib import suppress

import django

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "perudo_api.settings")
django.setup(set_prefix=False)

from django.urls import get_resolver  # noqa: E402 (models load only after the set-up)

from games.clocks.heartbeat import HeartbeatThread  # noqa: E402
from perudo_api.server.gateway import Gateway  # noqa: E402
from perudo_api.server.streams import Message, Receive, Send  # noqa: E402
from perudo_api.server.thread_pool import ThreadPool  # noqa: E402

_pool = ThreadPool()
_gateway = Gateway(_pool)
get_resolver().url_patterns  # noqa: B018 (loads every view)
gc.freeze()  # The code lives for ever, and a collection that walked it would hold every request up.
gc.set_threshold(5000, 10, 100)  # So does a full one with thousands of streams open, so it is rare.


async def application(scope: Message, receive: Receive, send: Send) -> None:
    if scope["type"] == "http":
        await _gateway(scope, receive, send)
    elif scope["type"] == "lifespan":
        await _live(receive, send)


async def _live(receive: Receive, send: Send) -> None:
    pulse = HeartbeatThread(run=_pool.beat)

    def wind_down() -> None:
        pulse.stop()
        _gateway.following.close()

    await receive()
    await asyncio.to_thread(pulse.start)
    _allow_many_sockets()
    _when_told_to_stop(wind_down)
    chores = asyncio.gather(_gateway.following.hub.run(), _pool.watch())
    await send({"type": "lifespan.startup.complete"})
    await receive()
    wind_down()
    chores.cancel()
    with suppress(asyncio.CancelledError):
        await chores
    await send({"type": "lifespan.shutdown.complete"})


def _when_told_to_stop(act: Callable[[], None]) -> None:
    """A server waits for open answers before it ends the lifespan, and a stream would keep it waiting."""
    loop = asyncio.get_running_loop()
    for number in (signal.SIGTERM, signal.SIGINT):
        theirs = signal.getsignal(number)

        def ours(*arguments: object, theirs: object = theirs) -> None:
            loop.call_soon_threadsafe(act)
            if callable(theirs):
                theirs(*arguments)

        if callable(theirs):
            with suppress(ValueError):  # Only the main thread hears signals.
                signal.signal(number, ours)


def _allow_many_sockets() -> None:
    """Each stream is an open file, and the usual soft limit is 1,024."""
    _, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (hard, hard))
