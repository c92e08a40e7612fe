"""Limits that the gateway and the SMTP listener enforce. They run on an event loop with a fake clock."""

import asyncio
import base64
import resource
import signal
from contextlib import AsyncExitStack, suppress
from unittest.mock import Mock

import pytest

from games.mail.inbound import smtp
from perudo_api.common.feeds import Follow
from perudo_api.common.problems import Problem
from perudo_api.server.gateway import Gateway
from perudo_api.server.streams import OpenStreams
from perudo_api.server.thread_pool import ThreadPool
from tests.limits.caps import memory_under
from tests.limits.table import case, row
from tests.support.system import free_port


class Loop(asyncio.SelectorEventLoop):
    now = 0

    def time(self):
        return self.now


def run(coroutine):
    with asyncio.Runner(loop_factory=Loop) as runner:
        return runner.run(coroutine)


async def skip(seconds):
    asyncio.get_running_loop().now += seconds
    for _ in range(10):
        await asyncio.sleep(0)


async def status_of(path, receive, headers=()):
    sent = asyncio.Queue()
    scope = {"type": "http", "method": "POST", "path": path, "headers": [(b"host", b"localhost"), *headers]}
    await Gateway(ThreadPool())(scope, receive, sent.put)
    return sent.get_nowait()["status"]


@row("Time to send a body")
def test_a_slow_body(db, most):
    def arriving_after(seconds):
        async def receive():
            await skip(seconds)
            return {"type": "http.request", "body": b"{}"}

        return receive

    assert [run(status_of("/api/v1/nowhere", arriving_after(n))) for n in (most - 0.01, most + 0.01)] == [404, 408]


@pytest.mark.parametrize(
    ("most", "secret", "taken"), [case("A call of the provider's webhook", b"a:b", 404), case("A body", b"a:c", 401)]
)
def test_only_the_provider_can_send_a_large_body(db, settings, most, secret, taken):
    settings.MAIL_WEBHOOK_SECRET = "a:b"

    def send(size):
        async def receive():
            return {"type": "http.request", "body": b" " * size}

        credentials = (b"authorization", b"Basic " + base64.b64encode(secret))
        return run(status_of("/anymail/nobody/inbound/", receive, [credentials]))

    assert [send(most), send(most + 1)] == [taken, 413]


@pytest.mark.parametrize(
    ("most", "owner_of"),
    [
        case("Streams and long polls in a web process", str),
        case("Streams and long polls of one user or network in a process", lambda _: "ann"),
    ],
)
def test_open_streams(most, owner_of, monkeypatch):
    monkeypatch.setattr(resource, "getrlimit", lambda _: (1024, 2**20))

    async def fill():
        following = OpenStreams(None)

        def stream(number):
            return following.waiter(Follow(owner_of(number), {"game:1"}), asyncio.Event().wait)

        async with AsyncExitStack() as streams:
            for number in range(most):
                await streams.enter_async_context(stream(number))
            with pytest.raises(Problem, match="Too many streams"):
                await streams.enter_async_context(stream(most))
        async with stream(most):
            pass

    run(fill())


class Sender:
    def __init__(self, reader, writer):
        self.reader, self.writer = reader, writer

    async def code(self):
        """Return None once the connection is closed."""
        return int((await self.reader.readline())[:3] or 0) or None

    async def say(self, *lines):
        for line in lines:
            self.writer.write(line + b"\r\n")
            code = await self.code()
        return code


OPENING = (b"HELO here", b"MAIL FROM:<ann@example.org>")
RECIPIENT = b"RCPT TO:<play@localhost>"


@pytest.fixture
def talk(monkeypatch):
    """Run a conversation with the listener on loopback. It accepts every address, and stores nothing."""
    for name in ("HeartbeatThread", "is_ours", "receive", "retire", "close_old_connections"):
        monkeypatch.setattr(smtp, name, Mock())
    port, senders = free_port(), []

    async def connect(greeting=220, source="127.0.0.1"):
        senders.append(Sender(*await asyncio.open_connection("127.0.0.1", port, local_addr=(source, 0))))
        assert await senders[-1].code() == greeting
        return senders[-1]

    async def with_listener(conversation):
        listener = asyncio.create_task(smtp.serve("127.0.0.1", port))
        while not (smtp.HeartbeatThread.called or listener.done()):
            await asyncio.sleep(0)
        try:
            return await conversation(connect)
        finally:
            for sender in senders:
                sender.writer.close()
                await sender.writer.wait_closed()
            if not listener.done():
                signal.raise_signal(signal.SIGTERM)
            await listener

    return lambda conversation: run(with_listener(conversation))


@pytest.mark.parametrize(("most", "line", "refusal"), [case("A mail", 2**16, 552), case("A line in SMTP", 2**21, 500)])
def test_the_size_of_a_mail_and_of_a_line(talk, most, line, refusal):
    def mail(size):
        whole, rest = divmod(size - 2, line)
        return (b"x" * (line - 2) + b"\r\n") * whole + b"x" * rest + b"\r\n."

    async def conversation(connect):
        return [await (await connect()).say(*OPENING, RECIPIENT, b"DATA", mail(size)) for size in (most, most + 1)]

    assert talk(conversation) == [250, refusal]


@pytest.mark.parametrize(
    ("most", "command", "refusal"),
    [case("Recipients of a mail", RECIPIENT, 452), case("SMTP commands of a kind on a connection", b"NOOP", 421)],
)
def test_repeated_smtp_commands(talk, most, command, refusal):
    async def conversation(connect):
        sender = await connect()
        return [await sender.say(*OPENING, *[command] * most), await sender.say(command)]

    assert talk(conversation) == [250, refusal]


@row("SMTP connections")
def test_open_smtp_connections(talk, most):
    async def conversation(connect):
        senders = [await connect() for _ in range(most)]
        for sender in senders:
            await sender.say(*OPENING, RECIPIENT)
        await connect(greeting=421)
        other = await connect(source="127.0.0.2")
        return [await senders[0].code(), await senders[1].say(b"NOOP"), await other.say(b"NOOP")]

    assert talk(conversation) == [421, 250, 250]


def test_a_network_that_fills_the_listener_cannot_reconnect_at_will(talk, monkeypatch):
    monkeypatch.setattr(smtp, "_REPLACE_SECONDS", float("inf"))

    async def conversation(connect):
        for _ in range(smtp.MAX_CONNECTIONS):
            await connect()
        await connect(greeting=421)
        return await (await connect(source="127.0.0.2")).say(*OPENING, RECIPIENT)

    assert talk(conversation) == 250


def test_silent_smtp_connections_make_way_for_mail(talk, monkeypatch):
    monkeypatch.setattr(smtp, "_REPLACE_SECONDS", 0)

    async def conversation(connect):
        slow, neighbour = await connect(source="127.0.0.2"), await connect()
        await neighbour.say(OPENING[0])
        silent = [await connect() for _ in range(2 * smtp.MAX_CONNECTIONS)]
        mail = (*OPENING, RECIPIENT, b"DATA", b"3x4\r\n.")
        return [await silent[0].code(), *[await each.say(*mail) for each in (slow, neighbour, await connect())]]

    assert talk(conversation) == [421, 250, 250, 250]


@pytest.mark.parametrize(
    ("sent", "stored"),
    [(b".", b""), (b"..\r\n...a.\r\n\r\n.", b".\r\n..a.\r\n\r\n"), (b"a\n.\r\nb\r.\r\n.", b"a\n.\r\nb\r.\r\n")],
)
def test_only_a_dot_between_two_line_ends_ends_a_mail(talk, sent, stored):
    async def conversation(connect):
        return await (await connect()).say(*OPENING, RECIPIENT, b"DATA", sent)

    assert (talk(conversation), smtp.receive.call_args.args[0]) == (250, stored)


@pytest.mark.parametrize("line", [b"\r\n", b"a\r\n", b"\r"])
def test_smtp_takes_memory_near_the_size_of_a_mail(talk, line):
    mail = (line * 1000 + b"\r\n") * (3 * 2**10 // len(line)) + b"."

    async def conversation(connect):
        sender = await connect()
        await sender.say(*OPENING, RECIPIENT, b"DATA")
        with memory_under(5 * len(mail)):  # This includes the sender's copies.
            return await sender.say(mail)

    assert talk(conversation) == 250


def test_malformed_smtp_commands_are_limited_too(talk):
    async def conversation(connect):
        sender = await connect()
        return [await sender.say(*[b""] * smtp.MAX_COMMANDS), await sender.say(b"")]

    assert talk(conversation) == [500, 421]


@row("Time to send a mail's text in SMTP")
@pytest.mark.parametrize(("more", "code"), [(0, 250), (2, None)])
def test_a_slow_but_steady_mail_is_taken(talk, most, more, code):
    lines = most // smtp.IDLE_SECONDS + more

    async def conversation(connect):
        sender = await connect()
        await sender.say(*OPENING, RECIPIENT, b"DATA")
        with suppress(ConnectionError):
            for _ in range(lines):
                sender.writer.write(b"x\r\n")
                await skip(0)
                await skip(smtp.IDLE_SECONDS - 1)
            return await sender.say(b".")

    assert talk(conversation) == code


@row("Idle time in SMTP")
def test_an_idle_smtp_connection_is_closed(talk, most):
    async def conversation(connect):
        sender = await connect()
        await skip(most - 0.01)
        code = await sender.say(b"NOOP")
        await skip(most + 0.01)
        sender.writer.write(b"NOOP\r\n")
        with suppress(ConnectionError):
            return code, await sender.code()
        return code, None

    assert talk(conversation) == (250, None)
