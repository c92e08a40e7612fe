"""The SMTP listener. It accepts mail only for our addresses, relays nothing, and replies 250 only after storing it."""

import asyncio
import logging
import signal
import ssl
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import Any, AnyStr

from aiosmtpd.smtp import SMTP, Envelope, Session, syntax
from django.conf import settings
from django.db import close_old_connections

from games.clocks.heartbeat import HeartbeatThread, retire
from games.mail.inbound.receive import MAX_RECIPIENTS, is_ours, receive
from games.mail.inbound.smtp_accept import start_accepting
from games.mail.inbound.smtp_data import Refused, read_data
from games.models import Role
from perudo_api.common.api.clients import network_of
from perudo_api.common.database.transactions import is_database_failure
from perudo_api.common.service_log import database_log

logger = logging.getLogger(__name__)

MAX_CONNECTIONS = 100
MAX_COMMANDS = 100  # Of each kind, on one connection.
IDLE_SECONDS = 60
MAX_DATA_SECONDS = 30 * 60  # For the text of one mail, however steadily it comes.
GRACE_SECONDS = 10  # At shutdown, how long to wait for a mail that is still being received.
_REPLACE_SECONDS = 0.05
_TRY_LATER = "451 4.3.0 We cannot take mail just now. Please try again."


class _Handler:
    def __init__(self) -> None:
        self.pool = ThreadPoolExecutor(2, thread_name_prefix="smtp")

    async def handle_RCPT(self, server: SMTP, session: Session, envelope: Envelope, address: str, options: Any) -> str:
        if len(envelope.rcpt_tos) >= MAX_RECIPIENTS:
            return "452 4.5.3 Too many recipients."
        known = await self._run_in_thread(partial(is_ours, address))
        if known:
            envelope.rcpt_tos.append(address)
            return "250 2.1.5 OK"
        return _TRY_LATER if known is None else "550 5.1.1 No such address. To play, reply to a mail from your game."

    async def handle_DATA(self, server: SMTP, session: Session, envelope: Envelope) -> str:
        raw, null_sender = envelope.original_content or b"", envelope.mail_from in ("", "<>")
        stored = await self._run_in_thread(partial(receive, raw, envelope.rcpt_tos, null_sender=null_sender))
        return "250 2.0.0 Stored." if stored else _TRY_LATER

    async def _run_in_thread(self, work: Callable[[], bool]) -> bool | None:
        """Return None on any error, so that the caller can ask the sender to retry."""

        def with_fresh_connection() -> bool:
            close_old_connections()
            return work()

        try:
            return await asyncio.get_running_loop().run_in_executor(self.pool, with_fresh_connection)
        except Exception as error:
            if is_database_failure(error):
                database_log.failed(error)
            else:
                logger.warning("A mail could not be taken: %s: %s", type(error).__name__, " ".join(str(error).split()))
            return None


class _Connection(SMTP):
    line_length_limit = 2**20  # The standard allows 1,000, but real mail clients exceed that.
    _open: dict["_Connection", str] = {}  # Each one's network, oldest first.
    _replaced_at = 0.0
    _malformed = 0
    _data_deadline = 0.0

    @classmethod
    def admits(cls, network: str) -> bool:
        """When we are full, the network that has most connections may replace its own only now and then."""
        held = Counter(cls._open.values())
        if len(cls._open) < MAX_CONNECTIONS or held[network] < max(held.values()):
            return True
        if time.monotonic() - cls._replaced_at < _REPLACE_SECONDS:
            return False
        cls._replaced_at = time.monotonic()
        return True

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        super().connection_made(transport)
        peer = transport.get_extra_info("peername")
        self._open[self] = network_of(peer[0]) if peer else ""
        if len(self._open) > MAX_CONNECTIONS:
            self._most_expendable()._close_with_421("Too many connections.")

    def connection_lost(self, error: Exception | None) -> None:
        self._open.pop(self, None)
        super().connection_lost(error)

    def data_received(self, data: bytes) -> None:
        """aiosmtpd restarts its idle timer only for each command."""
        if self.loop.time() < self._data_deadline:
            self._reset_timeout()
        super().data_received(data)

    @syntax("DATA")
    async def smtp_DATA(self, arg: str) -> None:
        if arg or not (self.session and self.envelope and self.envelope.rcpt_tos):
            await super().smtp_DATA(arg)  # It refuses the command.
            return
        await self.push("354 End data with <CR><LF>.<CR><LF>")
        self._data_deadline = self.loop.time() + MAX_DATA_SECONDS
        try:
            self.envelope.original_content = await read_data(
                self._reader, max_bytes=settings.MAX_MAIL_BYTES, max_line=self.line_length_limit
            )
            status = await self.event_handler.handle_DATA(self, self.session, self.envelope)
        except Refused as refusal:
            status = str(refusal)
        self.envelope, self._data_deadline = Envelope(), 0.0
        await self.push(status)

    async def push(self, status: AnyStr) -> None:
        """aiosmtpd does not count malformed commands, and answers a buffer full of them without yielding."""
        self._malformed += status[:3] == "500"
        if self._malformed > MAX_COMMANDS:
            self._close_with_421("Too many malformed commands.")
            raise asyncio.CancelledError
        await super().push(status)

    def _timeout_cb(self) -> None:
        if isinstance(self.transport, asyncio.WriteTransport):
            self.transport.abort()  # `close` would wait for ever for a peer that does not read.

    @classmethod
    def _most_expendable(cls) -> "_Connection":
        """In the network that has most connections, the oldest of those that have got least far with a mail."""
        held = Counter(cls._open.values())
        return min(cls._open, key=lambda connection: (-held[cls._open[connection]], connection._progress()))

    def _progress(self) -> tuple[bool, bool]:
        return bool(self.envelope and self.envelope.rcpt_tos), bool(self.session and self.session.host_name)

    def _close_with_421(self, reason: str) -> None:
        self._open.pop(self, None)
        if isinstance(self.transport, asyncio.WriteTransport) and not self.transport.is_closing():
            self.transport.write(f"421 4.3.2 {reason} Please try again.\r\n".encode())
            self.transport.abort()

    @classmethod
    async def close_all(cls) -> None:
        """Close each connection as soon as no mail is in progress on it."""
        deadline = time.monotonic() + GRACE_SECONDS
        while cls._open and time.monotonic() < deadline:
            for connection in list(cls._open):
                if not (connection.envelope and connection.envelope.mail_from):
                    connection._close_with_421("We are shutting down.")
            await asyncio.sleep(0.05)


async def serve(host: str, port: int) -> None:
    loop, stopped, tls = asyncio.get_running_loop(), asyncio.Event(), None
    if settings.SMTP_CERTIFICATE:
        tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        tls.load_cert_chain(settings.SMTP_CERTIFICATE)
    handler = _Handler()
    protocol = partial(
        _Connection,
        handler,
        hostname=settings.MAIL_DOMAIN,
        ident="Perudo",
        data_size_limit=settings.MAX_MAIL_BYTES,
        enable_SMTPUTF8=True,
        timeout=IDLE_SECONDS,
        tls_context=tls,
        command_call_limit=MAX_COMMANDS,
    )
    for number in (signal.SIGINT, signal.SIGTERM):
        loop.add_signal_handler(number, stopped.set)
    hosts = [host, "0.0.0.0"] if host == "::" else host  # As for the web server, `::` includes IPv4.
    server = await loop.create_server(protocol, hosts, port, start_serving=False)
    accepting = start_accepting(server, protocol, _Connection.admits)
    heartbeat = HeartbeatThread(Role.LISTENER, lambda beat: handler.pool.submit(beat).result())
    await asyncio.to_thread(heartbeat.start)
    if not settings.MAIL_ACCOUNT:
        await loop.run_in_executor(handler.pool, retire, Role.MAILBOX)
    await stopped.wait()
    heartbeat.stop()
    accepting.cancel()
    server.close()
    with suppress(asyncio.CancelledError):
        await accepting
    await _Connection.close_all()
    await asyncio.to_thread(heartbeat.close)
