"""Keeps tests on loopback, even if the code under test is broken."""

import socket

import pytest

_LOOPBACK = ("127.0.0.1", "::1", "::ffff:127.0.0.1", "::ffff:7f00:1")


@pytest.fixture
def loopback_only(monkeypatch):
    """Fails the test, before any packet leaves, if it looks up a name or connects to anything but loopback."""
    connect, getaddrinfo = socket.socket.connect, socket.getaddrinfo
    blocked = []

    def check(host):
        if host not in _LOOPBACK:
            blocked.append(host)
            raise OSError(f"{host} is not loopback")

    def checked_connect(sock, address):
        if sock.family in (socket.AF_INET, socket.AF_INET6):
            check(address[0])
        return connect(sock, address)

    def checked_getaddrinfo(host, *args, **kwargs):
        check(host)
        return getaddrinfo(host, *args, **kwargs)

    monkeypatch.setattr(socket.socket, "connect", checked_connect)
    monkeypatch.setattr(socket, "getaddrinfo", checked_getaddrinfo)
    yield
    assert blocked == []


class FakeResolver:
    """Returns each list of addresses in turn, then repeats the last, and records the names in `asked`."""

    def __init__(self, *answers):
        self.answers = list(answers) or [["127.0.0.1"]]
        self.asked = []

    def __call__(self, host):
        self.asked.append(host)
        return self.answers.pop(0) if len(self.answers) > 1 else self.answers[0]
