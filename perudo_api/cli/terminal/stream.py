"""Reads a game's server-sent events, and reconnects when the connection drops."""

import socket
import threading
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from http.client import HTTPException

from perudo_api.cli.terminal.api import Api, Refused, Unreachable
from perudo_api.cli.terminal.decoding import Json, decode

READ_TIMEOUT_SECONDS = 40  # Long enough for two keep-alives to be missed.


def read_frames(lines: Iterable[bytes]) -> Iterator[Json]:
    """Yield the data of each complete frame. The `event:` line is ignored, since the data's `type` repeats it."""
    data: list[bytes] = []
    for line in lines:
        if line.startswith(b"data:"):
            data.append(line.removeprefix(b"data:"))
        elif line in (b"\n", b"\r\n"):
            if frame := decode(b"".join(data)):
                yield frame
            data = []


class Stream:
    def __init__(self, api: Api, game: str, *, seq: int, chat: int) -> None:
        self._api, self._game, self._seq, self._chat = api, game, seq, chat
        self._closed = threading.Event()
        self._socket: socket.socket | None = None
        self._failures = 0

    def frames(self) -> Iterator[Json]:
        """Runs until any thread calls `close`. Raises Refused for any refusal other than a rate limit."""
        while not self._closed.is_set():
            retry_after = 0
            try:
                yield from self._connect()
            except (OSError, HTTPException, Unreachable):
                pass
            except Refused as refusal:
                if refusal.status != 429:
                    raise
                retry_after = refusal.retry_after
            if self._failures == 1 and not self._closed.is_set():  # Only once the first reconnection has failed.
                self._api.notify("The connection is lost. Reconnecting.")
            self._failures += 1
            pause = self._api.pauses[min(self._failures, len(self._api.pauses) - 1)]
            self._closed.wait(max(pause, retry_after))

    def close(self) -> None:
        self._closed.set()
        if self._socket:
            with suppress(OSError):
                self._socket.shutdown(socket.SHUT_RDWR)

    def _connect(self) -> Iterator[Json]:
        path = f"/games/{self._game}/stream?after={self._seq}&chat_after={self._chat}"
        with closing(self._api.address.connection(READ_TIMEOUT_SECONDS)) as connection:
            connection.connect()
            self._socket = connection.sock
            if self._closed.is_set():
                return
            headers = self._api.headers() | {"Accept": "text/event-stream"}
            connection.request("GET", self._api.address.target(path), headers=headers)
            with connection.getresponse() as response:
                if response.status != 200:
                    raise self._api.failure(response)
                for frame in read_frames(response):
                    if self._failures > 1:
                        self._api.notify("Connected again.")
                    self._failures = 0
                    self._seq = frame.get("seq", self._seq)
                    if frame.get("type") == "chat":
                        self._chat = frame["number"]
                    yield frame
