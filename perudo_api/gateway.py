"""Serving Django over ASGI through its synchronous handler, in a bounded pool of threads.

Django's own ASGI handler costs about half the speed, starts a thread (and so a database connection) for each
request, and spools a body of any size before a view can refuse it.
"""

import asyncio
import io
from collections.abc import Awaitable, Callable
from concurrent.futures import Executor
from typing import Any

from django.conf import settings
from django.core import signals
from django.core.handlers.asgi import ASGIRequest
from django.core.handlers.base import BaseHandler
from django.http import HttpResponseBase

from perudo_api.common import problems
from perudo_api.common.api.errors import respond
from perudo_api.outbox.provider import is_mail_provider

Message = dict[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]

BODY_SECONDS = 30
# A client that is still sending often misses an early answer, so some excess is read and dropped before the 413.
_MAX_DRAINED = 16 * 2**20


class Gateway(BaseHandler):
    def __init__(self, pool: Executor) -> None:
        self.pool = pool
        self.load_middleware()

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        try:
            body = await _read_body(receive, _body_limit(scope))
        except problems.Problem as problem:
            start, content = _serialise(respond(problem))
        else:
            if body is None:
                return
            start, content = await asyncio.get_running_loop().run_in_executor(self.pool, self._answer, scope, body)
        await send(start)
        await send({"type": "http.response.body", "body": content})

    def _answer(self, scope: Message, body: bytes) -> tuple[Message, bytes]:
        signals.request_started.send(sender=type(self), scope=scope)
        try:
            request = ASGIRequest(scope, io.BytesIO(body))
        except (ValueError, LookupError):
            return _serialise(respond(problems.invalid_field("request", "Its path, query or headers cannot be read.")))
        request.META["CONTENT_LENGTH"] = str(len(body))  # A chunked body has none, and DRF would take it for empty.
        response = self.get_response(request)
        try:
            return _serialise(response)
        finally:
            response.close()


def _body_limit(scope: Message) -> int:
    """Only the mail provider may make us hold a large body."""
    credentials = dict(scope["headers"]).get(b"authorization", b"").decode("latin1")
    trusted = scope["path"].startswith("/anymail/") and is_mail_provider(credentials)
    return int(settings.DATA_UPLOAD_MAX_MEMORY_SIZE if trusted else settings.MAX_BODY_BYTES)


async def _read_body(receive: Receive, limit: int) -> bytes | None:
    """Return None if the client has gone."""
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
            raise problems.Problem(408, "too_slow", f"The body took over {BODY_SECONDS} s. Send it again.") from None
    if size > limit:
        raise problems.too_large(limit)
    return bytes(body)


def _serialise(response: HttpResponseBase) -> tuple[Message, bytes]:
    headers = [(name.lower().encode("ascii"), value.encode("latin1")) for name, value in response.items()]
    headers += [(b"set-cookie", cookie.OutputString().encode("ascii")) for cookie in response.cookies.values()]
    content = b"".join(response)
    return {"type": "http.response.start", "status": response.status_code, "headers": headers}, content
