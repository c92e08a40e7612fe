"""One HTTP POST to addresses that are already resolved, with a total deadline and a cap on the response's size.

It uses httpcore, the transport under HTTPX, because that accepts a network stream of our own. The higher-level
clients resolve names themselves, and restart their timeouts with every byte that arrives.
"""

import ssl
import time
from collections.abc import Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from functools import cache
from http.client import HTTPException
from itertools import chain, islice

import httpcore

from perudo_api.outbox.push.guard import Address, Target

MAX_BODY = 16 * 1024
MAX_RESPONSE = 64 * 1024  # Including the headers.
MAX_RETRY_AFTER = 3600.0

_HEADERS = {"User-Agent": "perudo-server", "Accept-Encoding": "identity", "Connection": "close"}
_SOCKET_ERRORS = (httpcore.NetworkError, httpcore.TimeoutException)


@dataclass(frozen=True)
class Reply:
    status: int
    retry_after: float | None
    body: bytes = field(repr=False)

    @property
    def ok(self) -> bool:
        return 200 <= self.status < 300


class Deadline:
    def __init__(self, seconds: float) -> None:
        self._end = time.monotonic() + seconds

    def left(self) -> float:
        """The seconds that remain. Raises TimeoutError when none do."""
        seconds = self._end - time.monotonic()
        if seconds <= 0:
            raise TimeoutError
        return seconds


@dataclass
class _LimitedStream(httpcore.NetworkStream):
    stream: httpcore.NetworkStream
    deadline: Deadline
    received: int = 0

    def read(self, max_bytes: int, timeout: float | None = None) -> bytes:
        if self.received >= MAX_RESPONSE:
            raise httpcore.RemoteProtocolError("The response is too long.")
        data = self.stream.read(min(max_bytes, MAX_RESPONSE - self.received), self.deadline.left())
        self.received += len(data)
        if not self.received:  # httpcore would report this as invalid HTTP.
            raise ConnectionResetError("The peer closed the connection without responding.")
        return data

    def write(self, buffer: bytes, timeout: float | None = None) -> None:
        self.stream.write(buffer, self.deadline.left())

    def close(self) -> None:
        self.stream.close()


def post(
    target: Target,
    addresses: Sequence[Address],
    headers: Mapping[str, str],
    body: bytes,
    *,
    deadline: Deadline,
    tls: ssl.SSLContext | None,
) -> Reply:
    """Raises OSError or HTTPException. No name is looked up, no proxy is used and no redirect is followed."""
    url = httpcore.URL(scheme=target.scheme, host=target.host, port=target.port, target=target.path)
    all_headers = [*{"Host": target.authority, **_HEADERS, **headers}.items()]
    try:
        with closing(_connect(addresses, target.port, deadline)) as stream:
            if target.scheme == "https":
                stream = stream.start_tls(tls or system_tls(), target.host, deadline.left())
            with (
                httpcore.HTTP11Connection(url.origin, _LimitedStream(stream, deadline)) as connection,
                connection.stream("POST", url, headers=all_headers, content=body) as response,
            ):
                return _read_reply(response)
    except _SOCKET_ERRORS as error:
        raise error.__cause__ or OSError() from None
    except httpcore.ProtocolError:
        raise HTTPException from None  # The original error can quote the response or a secret header.


@cache
def system_tls() -> ssl.SSLContext:
    return ssl.create_default_context()


def read_retry_after(header: str) -> float | None:
    """The seconds that a Retry-After header asks for, as a number or as a date, up to `MAX_RETRY_AFTER`."""
    header = header.strip()
    if header.isdecimal():
        return min(float(header), MAX_RETRY_AFTER)
    try:
        moment = parsedate_to_datetime(header)
        seconds = (moment.replace(tzinfo=moment.tzinfo or UTC) - datetime.now(UTC)).total_seconds()
    except (ValueError, OverflowError):
        return None
    return min(max(seconds, 0.0), MAX_RETRY_AFTER)


def _connect(addresses: Sequence[Address], port: int, deadline: Deadline) -> httpcore.NetworkStream:
    *others, last = addresses
    for address in others:
        # Half the remaining time, so that an address that never responds leaves time to try the next.
        with suppress(*_SOCKET_ERRORS):
            return httpcore.SyncBackend().connect_tcp(str(address), port, deadline.left() / 2)
    return httpcore.SyncBackend().connect_tcp(str(last), port, deadline.left())


def _read_reply(response: httpcore.Response) -> Reply:
    body = b""
    # The status decides the outcome: an incomplete body must not cause a delivered message to be sent again.
    with suppress(OSError, httpcore.ProtocolError, *_SOCKET_ERRORS):
        body = bytes(islice(chain.from_iterable(response.iter_stream()), MAX_BODY))
    retry_after = next((value for name, value in response.headers if name.lower() == b"retry-after"), b"")
    return Reply(response.status, read_retry_after(retry_after.decode("latin-1")), body)
