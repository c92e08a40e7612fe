import resource
from ipaddress import ip_network

from perudo_api.server.connections import most_expendable_first
from perudo_api.server.sockets import Connection, max_connections
from perudo_api.server.streams import MAX_OPEN, max_open
from tests.limits.table import row


def test_the_largest_network_loses_its_oldest_first_and_a_proxy_last(settings):
    settings.TRUSTED_PROXIES = [ip_network("10.0.0.0/8")]
    waits = {"2001:db8::1": 3, "2001:db8::2": 2, "2001:db8::3": 1, "192.0.2.1": 9, "::ffff:10.0.0.1": 20}
    connections = [Connection(seconds, 0, (host, 1)) for host, seconds in waits.items()]
    order = [connection.quiet_seconds for connection in most_expendable_first(connections + connections[-1:] * 3)]
    assert order == [3, 2, 9, 1, 20, 20, 20, 20]


@row("Connections to a web process")
def test_connections_leave_room_for_other_files(monkeypatch, most):
    for hard, expected in ((2**20, most), (most + 256, most), (most + 255, most - 1)):
        monkeypatch.setattr(resource, "getrlimit", lambda _, hard=hard: (1024, hard))
        assert max_connections() == expected


def test_streams_leave_room_for_requests(monkeypatch):
    for hard, expected in ((2**20, MAX_OPEN), (21_256, MAX_OPEN), (16_256, 15_000), (1024, 384)):
        monkeypatch.setattr(resource, "getrlimit", lambda _, hard=hard: (1024, hard))
        assert max_open() == expected
