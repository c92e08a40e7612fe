"""The ASGI application."""

import asyncio
import gc
import os
import resource
import signal
from collections.abc import Callable
from contextlib import suppress

import django

from perudo_api.common import settings_file

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "perudo_api.settings")
with settings_file.locating_errors():
    django.setup(set_prefix=False)

from django.urls import get_resolver

from games.clocks.heartbeat import HeartbeatThread
from perudo_api.server.connections import ConnectionGuard
from perudo_api.server.gateway import Gateway
from perudo_api.server.probe import probes
from perudo_api.server.streams import Message, Receive, Send
from perudo_api.server.thread_pool import ThreadPool

_pool = ThreadPool()
_gateway = Gateway(_pool)
_connections = ConnectionGuard()
get_resolver().url_patterns  # noqa: B018 (loads every view)
# A garbage collection pauses every request. Exclude the imported code, which is never freed, and make full
# collections rare, since they are slow with thousands of streams open.
gc.freeze()
gc.set_threshold(5000, 10, 100)


async def application(scope: Message, receive: Receive, send: Send) -> None:
    if scope["type"] == "http":
        await _connections.serve(_gateway, scope, receive, send)
    elif scope["type"] == "lifespan":
        await _lifespan(receive, send)


async def _lifespan(receive: Receive, send: Send) -> None:
    heartbeat = HeartbeatThread(run=_pool.run_heartbeat, probes=probes())

    def shut_down() -> None:
        heartbeat.stop()
        _gateway.streams.close()
        _connections.begin_shutdown()

    await receive()
    await asyncio.to_thread(heartbeat.start)
    _raise_open_file_limit()
    _connections.start()
    _on_stop_signal(shut_down)
    background = asyncio.gather(_gateway.streams.listener.run(), _pool.detect_stalls())
    await send({"type": "lifespan.startup.complete"})
    await receive()
    shut_down()
    _connections.stop()
    await asyncio.to_thread(heartbeat.close)
    background.cancel()
    with suppress(asyncio.CancelledError):
        await background
    await send({"type": "lifespan.shutdown.complete"})


def _on_stop_signal(callback: Callable[[], None]) -> None:
    """Chain onto the server's signal handlers. Its lifespan shutdown is too late: it waits for open streams first."""
    loop = asyncio.get_running_loop()
    for number in (signal.SIGTERM, signal.SIGINT):
        previous = signal.getsignal(number)

        def handler(*arguments: object, previous: object = previous) -> None:
            loop.call_soon_threadsafe(callback)
            if callable(previous):
                previous(*arguments)

        if callable(previous):
            with suppress(ValueError):  # Only the main thread can set a signal handler.
                signal.signal(number, handler)


def _raise_open_file_limit() -> None:
    """Each stream is an open file, and the usual soft limit is 1,024."""
    _, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (hard, hard))
