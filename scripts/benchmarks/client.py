"""A minimal HTTP client. A full one would use more of the shared CPU than the server, and distort the ratios."""

import asyncio
import re
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any, NamedTuple

import orjson

from scripts.benchmarks.report import InvalidRun

_LENGTH = re.compile(rb"\r\ncontent-length: (\d+)")


class Answer(NamedTuple):
    head: bytes
    body: bytes
    seconds: float


class Connection:
    """One connection, kept alive."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader, self._writer = reader, writer

    async def request(
        self, path: str, token: str = "", body: Any = None, *, expect: int = 200, header: str = ""
    ) -> Answer:
        """Send a GET, or a POST if there is a body. Any status but `expect` ends the benchmark."""
        lines = [f"{'GET' if body is None else 'POST'} {path} HTTP/1.1", "Host: 127.0.0.1", header]
        content = b"" if body is None else orjson.dumps(body)
        lines += [token and f"Authorization: Bearer {token}", f"Content-Length: {len(content)}" * bool(content)]
        message = "\r\n".join(filter(None, lines)).encode() + b"\r\n\r\n" + content
        began = time.perf_counter()
        self._writer.write(message)
        head = await self._reader.readuntil(b"\r\n\r\n")
        length = _LENGTH.search(head) if head[9:12] != b"304" else None
        answer = Answer(head, await self._reader.readexactly(int(length[1])) if length else b"", time.perf_counter())
        if int(head[9:12]) != expect:
            raise InvalidRun(f"{path} got {head[9:12].decode()}, not {expect}: {answer.body[:300]!r}")
        return answer._replace(seconds=answer.seconds - began)

    async def wait_for_text(self, text: str) -> float:
        """Wait for `text` on a stream, and return the time at which it arrived."""
        await self._reader.readuntil(text.encode())
        return time.perf_counter()


@asynccontextmanager
async def connect(port: int) -> AsyncIterator[Connection]:
    reader, writer = await asyncio.open_connection("127.0.0.1", port, limit=2**22)
    try:
        yield Connection(reader, writer)
    finally:
        writer.close()
