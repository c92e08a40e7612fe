"""The guard and the HTTP client, against test servers on loopback."""

import itertools
import socket
import ssl
import time
from contextlib import suppress
from http.client import HTTPException
from ipaddress import ip_address
from threading import Event, Thread

import pytest
import time_machine
import trustme

from perudo_api.outbox.errors import Refused, TryLater
from perudo_api.outbox.push import client
from perudo_api.outbox.push.client import MAX_RETRY_AFTER, read_retry_after
from perudo_api.outbox.push.guard import Guard, Target, system_resolver
from tests.perudo_api.outbox.push.mocks import Answer, FakeResolver, Receiver, loopback_only  # noqa: F401

pytestmark = pytest.mark.usefixtures("loopback_only")

LOOPBACK = "127.0.0.1"
LOOPBACK_MAPPED = "::ffff:127.0.0.1"
ALLOWED = frozenset({LOOPBACK, "hook.test"})


@pytest.fixture(scope="module")
def authority():
    return trustme.CA()


@pytest.fixture
def trust(authority):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    authority.configure_trust(context)
    return context


@pytest.fixture
def secure(authority):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("hook.test").configure_cert(context)
    with Receiver(tls=context) as server:
        yield server


@pytest.fixture
def plain():
    with Receiver() as server:
        yield server


@pytest.fixture
def loopback_is_public(monkeypatch):
    monkeypatch.setattr("perudo_api.outbox.push.guard.is_public", lambda address: address == ip_address(LOOPBACK))


def drip(start):
    """A byte at a time, each well within any timeout, for much longer than the deadline."""
    yield start
    for _ in range(200):
        time.sleep(0.02)
        yield b"a"
    yield b"\r\n\r\n"


@pytest.mark.parametrize(
    ("host", "address"),
    [("hook.test", LOOPBACK), ("hook.test", LOOPBACK_MAPPED), (LOOPBACK, LOOPBACK), (f"[{LOOPBACK_MAPPED}]", LOOPBACK)],
)
def test_a_private_address_is_never_contacted(secure, trust, host, address):
    guard = Guard(frozenset({"other.test"}), FakeResolver([address]), tls=trust)
    with pytest.raises(Refused, match="public address"):
        guard.post(f"https://{host}:{secure.port}/", {}, b"")
    assert secure.connections == 0


def test_allowing_an_address_does_not_allow_names_that_lead_to_it(secure, trust):
    with pytest.raises(Refused):
        Guard(frozenset({LOOPBACK}), FakeResolver(), tls=trust).post(f"https://hook.test:{secure.port}/", {}, b"")
    assert secure.connections == 0


def test_a_named_private_host_is_reached(plain):
    plain.answers.append(Answer(202, body=b"thanks"))
    reply = Guard(ALLOWED, FakeResolver()).post(f"http://hook.test:{plain.port}/in?a=1", {"X-A": "b"}, b"hello")
    [request] = plain.requests
    assert (reply.status, reply.body) == (202, b"thanks")
    assert (request.path, request.headers["x-a"], request.body) == ("/in?a=1", "b", b"hello")


@pytest.mark.usefixtures("loopback_is_public")
def test_one_private_address_among_public_ones_is_enough_to_refuse(secure, trust):
    with pytest.raises(Refused):
        Guard(resolver=FakeResolver([LOOPBACK, LOOPBACK_MAPPED]), tls=trust).post(
            f"https://hook.test:{secure.port}/", {}, b""
        )
    assert secure.connections == 0


@pytest.mark.usefixtures("loopback_is_public")
def test_each_request_resolves_once_and_is_checked_afresh(secure, trust):
    resolver = FakeResolver([LOOPBACK], [LOOPBACK_MAPPED])
    guard, url = Guard(resolver=resolver, tls=trust), f"https://hook.test:{secure.port}/"
    assert guard.post(url, {}, b"").ok
    assert resolver.asked == ["hook.test"]
    assert secure.requests[0].headers["host"] == f"hook.test:{secure.port}"
    with pytest.raises(Refused):
        guard.post(url, {}, b"")
    assert secure.connections == 1


def test_a_certificate_for_another_name_is_rejected(secure, trust):
    with pytest.raises(TryLater, match="certificate"):
        Guard(frozenset({"other.test"}), FakeResolver(), tls=trust).post(f"https://other.test:{secure.port}/", {}, b"")
    assert secure.requests == []


def test_an_unknown_authority_is_rejected_by_default(secure):
    with pytest.raises(TryLater, match="certificate"):
        Guard(ALLOWED, FakeResolver()).post(f"https://hook.test:{secure.port}/", {}, b"")
    assert secure.requests == []


def test_the_next_address_is_tried_when_one_fails(plain, monkeypatch):
    connect, tried = socket.create_connection, []

    def no_ipv6(address, *args, **kwargs):
        tried.append(ip_address(address[0]).version)
        if tried[-1] == 6:
            raise ConnectionRefusedError
        return connect(address, *args, **kwargs)

    monkeypatch.setattr(socket, "create_connection", no_ipv6)
    assert Guard(ALLOWED, FakeResolver([LOOPBACK_MAPPED, LOOPBACK])).post(f"http://hook.test:{plain.port}/", {}, b"").ok
    assert tried == [6, 4]


def test_the_client_can_be_called_directly_and_raises_standard_errors(plain, secure):
    def post(url):
        target, addresses, deadline = Target.parse(url), [ip_address(LOOPBACK)], client.Deadline(5)
        return client.post(target, addresses, {}, b"", deadline=deadline, tls=client.system_tls())

    plain.answers += [Answer(429, {"retry-after": 7}, b"wait"), [b"not HTTP\r\n\r\n"]]
    assert post(plain.url) == client.Reply(429, 7, b"wait")
    with pytest.raises(HTTPException):
        post(plain.url)
    with pytest.raises(ssl.SSLCertVerificationError):
        post(secure.url)


def test_a_redirect_is_not_followed(plain):
    with Receiver() as elsewhere:
        plain.answers.append(Answer(307, {"Location": elsewhere.url}))
        assert Guard(ALLOWED).post(plain.url, {}, b"").status == 307
    assert elsewhere.connections == 0


def test_proxy_variables_are_ignored(plain, monkeypatch):
    with Receiver() as proxy:
        for name in ("http_proxy", "HTTP_PROXY", "all_proxy", "ALL_PROXY"):
            monkeypatch.setenv(name, proxy.url)
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        Guard(ALLOWED).post(plain.url, {}, b"")
    assert (proxy.connections, plain.connections) == (0, 1)


def test_the_deadline_holds_against_dripping_headers(plain):
    plain.answers.append(drip(b"HTTP/1.1 200 OK\r\nX-Slow: "))
    with pytest.raises(TryLater, match="No answer"):
        Guard(ALLOWED, timeout=0.15).post(plain.url, {}, b"")


def test_the_status_stands_when_the_body_drips(plain):
    plain.answers.append(drip(b"HTTP/1.1 200 OK\r\n\r\n"))
    reply = Guard(ALLOWED, timeout=0.7).post(plain.url, {}, b"")
    assert (reply.status, reply.body) == (200, b"")


def test_the_deadline_covers_the_tls_handshake(trust):
    with socket.create_server((LOOPBACK, 0)) as silent, pytest.raises(TryLater, match="No answer"):
        Guard(ALLOWED, timeout=0.1, tls=trust).post(f"https://{LOOPBACK}:{silent.getsockname()[1]}/", {}, b"")


def test_the_deadline_holds_against_a_dripping_tls_handshake(trust):
    def serve(server):
        with suppress(OSError), server.accept()[0] as sock:
            for chunk in drip(b"\x16\x03\x03\x10\x00"):  # The header of a handshake record of 4,096 bytes.
                sock.sendall(chunk)

    with socket.create_server((LOOPBACK, 0)) as server:
        Thread(target=serve, args=[server], daemon=True).start()
        with pytest.raises(TryLater, match="No answer"):
            Guard(ALLOWED, timeout=0.3, tls=trust).post(f"https://{LOOPBACK}:{server.getsockname()[1]}/", {}, b"")


@pytest.mark.parametrize(
    "rest",
    [
        b"Content-Length: 100\r\n\r\nshort",
        b"Transfer-Encoding: chunked\r\n\r\nnot a chunk\r\n",
        b"Transfer-Encoding: chunked\r\n\r\n1;" + b"a" * client.MAX_RESPONSE,
    ],
    ids=["truncated", "bad chunk", "too long"],
)
def test_the_status_stands_when_the_body_is_broken(plain, rest):
    plain.answers.append([b"HTTP/1.1 201 Created\r\n" + rest])
    assert Guard(ALLOWED).post(plain.url, {}, b"").status == 201


def test_informational_responses_are_skipped_but_count_towards_the_size_cap(plain):
    hint = b"HTTP/1.1 103 Early Hints\r\n\r\n"
    plain.answers += [[hint, *Answer(204).chunks()], itertools.repeat(hint)]
    assert Guard(ALLOWED).post(plain.url, {}, b"").status == 204
    with pytest.raises(TryLater, match="too long"):
        Guard(ALLOWED).post(plain.url, {}, b"")


def test_the_deadline_covers_the_lookup():
    release = Event()

    def stuck(host):
        release.wait(4)
        return []

    with pytest.raises(TryLater, match="No answer"):
        Guard(resolver=stuck, timeout=0.05).post("https://hook.test/", {}, b"")
    release.set()


def test_an_endless_body_is_cut_off(plain):
    plain.answers.append(itertools.chain([b"HTTP/1.1 200 OK\r\n\r\n"], itertools.repeat(b"a" * 4096)))
    assert Guard(ALLOWED).post(plain.url, {}, b"").body == b"a" * client.MAX_BODY


@pytest.mark.parametrize(
    "chunks",
    [[b"SSH-2.0-secret\r\n"], [b"HTTP/1.1 200 OK\r\n", *[b"X: " + b"a" * 4096 + b"\r\n"] * 20, b"\r\n"]],
    ids=["not HTTP", "huge headers"],
)
def test_a_bad_answer_is_reported_without_its_content(plain, chunks):
    plain.answers.append(chunks)
    with pytest.raises(TryLater, match=r"^The answer was not valid HTTP, or was too long\.$"):
        Guard(ALLOWED).post(plain.url, {}, b"")


def test_hanging_up_is_a_temporary_failure(plain):
    plain.answers.append([])
    with pytest.raises(TryLater, match="connection failed"):
        Guard(ALLOWED).post(plain.url, {}, b"")


def unknown_name(host):
    raise socket.gaierror(socket.EAI_NONAME, "unknown")


@pytest.mark.parametrize("resolver", [unknown_name, FakeResolver([])])
def test_an_unknown_name_is_a_temporary_failure(resolver):
    with pytest.raises(TryLater, match="not found"):
        Guard(resolver=resolver).post("https://hook.test/", {}, b"")


def test_the_system_resolver_gives_addresses_as_text():
    assert system_resolver(LOOPBACK) == [LOOPBACK]


@pytest.mark.parametrize(
    ("header", "seconds"),
    [
        ("120", 120),
        pytest.param("9" * 5000, MAX_RETRY_AFTER, id="huge"),
        ("Tue, 01 Jan 2030 00:01:30 GMT", 90),
        ("Tue Jan  1 00:01:30 2030", 90),
        ("Mon, 01 Jan 2029 00:00:00 GMT", 0),
        ("Wed, 01 Jan 2031 00:00:00 GMT", MAX_RETRY_AFTER),
        *[(text, None) for text in ("", "-5", "nan", "²", "soon", "Tue, 99 Jan 2030 00:00:00 GMT")],
    ],
)
def test_retry_after_is_read_and_bounded(header, seconds):
    with time_machine.travel("2030-01-01T00:00:00+00:00", tick=False):
        assert read_retry_after(header) == seconds
