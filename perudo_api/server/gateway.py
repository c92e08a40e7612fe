"""Serving Django over ASGI through its synchronous handler, in a bounded pool of threads.

Django's own ASGI handler is about half as fast, starts a thread (and so a database connection) for each
request, and spools a body of any size before a view can refuse it.
"""

import asyncio
import io
import re
from concurrent.futures import Executor
from contextlib import nullcontext
from datetime import datetime
from typing import NamedTuple
from weakref import WeakValueDictionary

from django.conf import settings
from django.core import signals
from django.core.handlers.asgi import ASGIRequest
from django.core.handlers.base import BaseHandler
from django.http import HttpResponseBase
from django.utils import timezone

from games.clocks.in_flight import tracker
from perudo_api.common import problems
from perudo_api.common.api.errors import problem_response
from perudo_api.common.error_texts import ErrorText
from perudo_api.common.feeds import Follow
from perudo_api.common.languages import accepted_language
from perudo_api.outbox.provider import is_mail_provider
from perudo_api.server import probe
from perudo_api.server.failure_pages import as_page
from perudo_api.server.listener import wait_for_signal
from perudo_api.server.streams import Message, OpenStreams, Receive, Send
from perudo_api.server.thread_pool import ThreadPool

BODY_SECONDS = 30
# A client that is still sending often misses an early response, so up to this much excess is discarded before the 413.
_MAX_DRAINED = 16 * 2**20
_GAME_WRITE = re.compile(r"/api/v1/games/(?P<game>[0-9a-f-]{36})/(?P<move>(?:moves|orders)/?$)?")
_HASHES_A_PASSWORD = re.compile(
    r"/api/v1/(?:accounts|tokens|password/reset|me/(?:password|registration|deletion|programs|email(?:/protection)?))/?$"
    r"|/(?:reset|admin/login)/"
)


class RawResponse(NamedTuple):
    start: Message
    content: bytes
    follow: Follow | None


class Gateway(BaseHandler):
    def __init__(self, pool: ThreadPool) -> None:
        self.pool = pool
        self.streams = OpenStreams(pool.threads)
        self._game_writes: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self.load_middleware()

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        try:
            if (body := await _read_body(receive, _body_limit(scope))) is None:
                return
            response = await self._run(scope, body)
            if response.follow and response.follow.feed and scope["method"] == "GET":
                feed = response.follow.feed
                async with self.streams.waiter(response.follow, receive) as (waiter, gone):
                    await send(response.start)
                    await send({"type": "http.response.body", "body": response.content, "more_body": True})
                    del response  # The stream may last for hours, and its headers and first frames are sent.
                    await self.streams.stream(feed, waiter, gone, send)
                return
            if response.follow and response.follow.seconds:
                deadline = asyncio.get_running_loop().time() + response.follow.seconds
                async with self.streams.waiter(response.follow, receive) as (waiter, gone):
                    while response.follow and await wait_for_signal(waiter, deadline) and self.streams.is_open(gone):
                        response = await self._run(scope, body)
        except problems.Problem as problem:
            response = _refusal(scope, problem)
        await send(response.start)
        await send({"type": "http.response.body", "body": response.content})

    async def _run(self, scope: Message, body: bytes) -> RawResponse:
        if scope["path"].startswith("/healthz"):  # The liveness probe must succeed even if the pool is stalled.
            return await asyncio.to_thread(self._handle, scope, body)
        if scope["method"] in ("GET", "HEAD") or not (write := _GAME_WRITE.match(scope["path"])):
            return await self.pool.run(self._handle, scope, body, threads=self._threads_for(scope))
        arrived_at, threads = timezone.now(), self.pool.moves if write["move"] else None
        with tracker.in_flight(write["game"], arrived_at) if write["move"] else nullcontext():
            # Writes to one game take its row lock in turn. Waiting here instead, they occupy one thread at most.
            async with self._game_writes.setdefault(write["game"], asyncio.Lock()):
                return await self.pool.run(self._handle, scope, body, arrived_at, threads=threads)

    def _threads_for(self, scope: Message) -> Executor | None:
        path = scope["path"]
        if path == probe.PATH:
            return self.pool.moves
        if path.startswith("/api/v1/me/export"):
            return self.pool.exports
        return self.pool.passwords if scope["method"] == "POST" and _HASHES_A_PASSWORD.match(path) else None

    def _handle(self, scope: Message, body: bytes, arrived_at: datetime | None = None) -> RawResponse:
        signals.request_started.send(sender=type(self), scope=scope)
        try:
            request = ASGIRequest(scope, io.BytesIO(body))
        except (ValueError, LookupError):
            detail = ErrorText("unreadable_request", "Its path, query or headers cannot be read.")
            return _refusal(scope, problems.invalid_field("request", detail))
        request.META["CONTENT_LENGTH"] = str(len(body))  # A chunked body has none, and DRF would treat it as empty.
        request.arrived_at = arrived_at  # type: ignore[attr-defined]
        response = self.get_response(request)
        try:
            return _serialise(response)
        finally:
            response.close()
            _break_cycles(response)


def _break_cycles(response: HttpResponseBase) -> None:
    """DRF's view, request and response refer to each other, and all that they hold would wait for the collector."""
    if context := getattr(response, "renderer_context", None):
        vars(context["view"]).clear()
        context.clear()


def _body_limit(scope: Message) -> int:
    """Only the mail provider's authenticated webhook may have a large body buffered in memory."""
    credentials = dict(scope["headers"]).get(b"authorization", b"").decode("latin1")
    trusted = scope["path"].startswith("/anymail/") and is_mail_provider(credentials)
    return int(settings.DATA_UPLOAD_MAX_MEMORY_SIZE if trusted else settings.MAX_BODY_BYTES)


async def _read_body(receive: Receive, limit: int) -> bytes | None:
    """Return None if the client has disconnected."""
    body, size, more = bytearray(), 0, True
    try:
        async with asyncio.timeout(BODY_SECONDS):
            while more and size <= limit + _MAX_DRAINED:
                message = await receive()
                if message["type"] != "http.request":
                    return None
                size += len(chunk := message.get("body", b""))
                if size <= limit:
                    body += chunk
                more = message.get("more_body", False)
    except TimeoutError:
        if size <= limit:
            detail = ErrorText("too_slow", "The body took over {seconds} s. Send it again.", seconds=BODY_SECONDS)
            raise problems.Problem(408, "too_slow", detail) from None
    if size > limit:
        raise problems.too_large(limit)
    return bytes(body)


def _refusal(scope: Message, problem: problems.Problem) -> RawResponse:
    languages = dict(scope["headers"]).get(b"accept-language", b"").decode("latin1")
    response = problem_response(problem, accepted_language(languages if scope["path"].startswith("/api/") else ""))
    return _serialise(as_page(response, path=scope["path"], method=scope["method"], accept_language=languages))


def _serialise(response: HttpResponseBase) -> RawResponse:
    follow: Follow | None = getattr(response, "follow", None)
    if follow and follow.feed:
        del response["Content-Length"]
    headers = [(name.lower().encode("ascii"), value.encode("latin1")) for name, value in response.items()]
    headers += [(b"set-cookie", cookie.OutputString().encode("ascii")) for cookie in response.cookies.values()]
    start = {"type": "http.response.start", "status": response.status_code, "headers": headers}
    return RawResponse(start, b"".join(response), follow)
