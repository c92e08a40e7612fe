"""Closing HTTP connections that wait without a request, so that they cannot use up a web process's connections.

granian's own timeout starts only once it knows that a connection is HTTP/1, and it has no limit for each client.
"""

import logging
import math
import threading
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterable

from perudo_api.common.api.clients import is_trusted_proxy, network_of
from perudo_api.server import sockets
from perudo_api.server.sockets import Connection, Peer
from perudo_api.server.streams import Message, Receive, Send

logger = logging.getLogger(__name__)

Application = Callable[[Message, Receive, Send], Awaitable[None]]

IDLE_SECONDS = 30
SCAN_SECONDS = 4  # An idle connection is closed by the second scan that finds it.
SHUTDOWN_SECONDS = 5  # For a request that has begun to arrive. granian kills a process that takes 10 s to stop.
_COUNT_SECONDS = 0.1
_FLOOD_RATE = 40_000  # Connections a second, which is more than a process can accept.


class ConnectionGuard:
    """A connection is *busy* from the last byte of a request to the end of its response, and otherwise *waiting*."""

    def __init__(self) -> None:
        self._sockets = sockets.AcceptedSockets()
        self._capacity = sockets.max_connections()
        # Numbers of requests, since HTTP/2 has several on a connection. Only the event loop writes these.
        self._started: dict[Peer, int] = {}
        self._busy: dict[Peer, int] = {}
        self._idle: set[Peer] = set()
        self._close_all_at = math.inf
        self._stopped = threading.Event()

    async def serve(self, application: Application, scope: Message, receive: Receive, send: Send) -> None:
        host, port = scope.get("client") or ("", 0)
        peer, received = (host, int(port)), False
        if not self._sockets.ports and (server := scope.get("server")):  # A shutdown may come before the first scan.
            self._sockets.ports.add(int(server[1]))

        async def receive_and_track() -> Message:
            nonlocal received
            message = await receive()
            if not (received or message.get("more_body")):
                received = True
                _add(self._busy, peer, 1)
            return message

        _add(self._started, peer, 1)
        try:
            await application(scope, receive_and_track, send)
        finally:
            _add(self._started, peer, -1)
            if received:
                _add(self._busy, peer, -1)

    def start(self) -> None:
        threading.Thread(target=self._run, name="connections", daemon=True).start()

    def begin_shutdown(self) -> None:
        """granian waits for a request that is half sent, so close all waiting connections after SHUTDOWN_SECONDS."""
        self._close_all_at = min(self._close_all_at, time.monotonic() + SHUTDOWN_SECONDS)

    def stop(self) -> None:
        self._stopped.set()

    def _run(self) -> None:
        pause, scan_at = _COUNT_SECONDS, 0.0
        while not self._stopped.wait(pause):
            try:
                began = time.thread_time()
                free = self._room() - (sockets.open_files() - len(self._busy))
                # Counting is slow on old kernels. Keep it under 1% of a core.
                pause = min(max(_COUNT_SECONDS, free / _FLOOD_RATE, 100 * (time.thread_time() - began)), 1)
                if free < 0 and self._close_excess():
                    pause = 0
                if time.monotonic() >= self._close_all_at:
                    self._close(self._sockets.all_except(self._busy))
                if time.monotonic() >= scan_at:
                    self._close_idle()
                    scan_at = time.monotonic() + SCAN_SECONDS
            except OSError as error:
                logger.warning("Idle connections cannot be closed: %s", error)
                pause = SCAN_SECONDS

    def _room(self) -> int:
        """Waiting connections may take half of what busy ones leave. The rest is for those that arrive meanwhile."""
        return max(self._capacity - len(self._busy), 0) // 2

    def _close_idle(self) -> None:
        """It takes two scans, since one could catch a request that granian has not yet passed on, or its response."""
        idle = [each for each in self._sockets.all_except(self._started) if each.quiet_seconds >= IDLE_SECONDS]
        self._close(each for each in idle if each.peer in self._idle and each.peer not in self._started)
        self._idle = {each.peer for each in idle}

    def _close_excess(self) -> bool:
        """Close down to half of the room, so that a flood needs few scans. Return whether any was closed."""
        excess = most_expendable_first(self._sockets.all_except(self._busy))
        del excess[max(len(excess) - self._room() // 2, 0) :]
        self._close(excess)
        return bool(excess)

    def _close(self, connections: Iterable[Connection]) -> None:
        for connection in connections:
            if connection.peer not in self._busy:
                sockets.shut_down(connection)


def most_expendable_first(connections: Iterable[Connection]) -> list[Connection]:
    """Take the longest waiting from the network that has most, and so on. A trusted proxy's connections come last."""
    networks: dict[str, list[Connection]] = defaultdict(list)
    for connection in sorted(connections):
        networks[network_of(connection.peer[0])].append(connection)
    ranked = [
        (-1 if is_trusted_proxy(connection.peer[0]) else newer, connection)
        for network in networks.values()
        for newer, connection in enumerate(network)
    ]
    return [connection for _, connection in sorted(ranked, reverse=True)]


def _add(counts: dict[Peer, int], peer: Peer, change: int) -> None:
    if count := counts.get(peer, 0) + change:
        counts[peer] = count
    else:
        del counts[peer]
