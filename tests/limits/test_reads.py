"""The rate limit on reads."""

import pytest

from perudo_api.server import read_limit
from tests.limits.table import row
from tests.support.client import Client
from tests.support.match import rigged

LIMITED = (429, "rate_limited")


@pytest.fixture
def three_reads(monkeypatch, clock):
    monkeypatch.setattr(read_limit, "MAX_READS", 3)


def statuses(reader, count=4, path="/lobby"):
    return [reader.send("GET", path).status for _ in range(count)]


@row("Reads by a user, or with no token from a network, in a web process", "most, seconds")
def test_reads(clock, ann, django_assert_num_queries, most, seconds):
    read_limit.counts.reset()
    for _ in range(most - 1):
        read_limit.counts.add(ann.user.pk)
    assert ann.send("GET", "/me").status == 200
    clock.skip(seconds - 1)
    with django_assert_num_queries(0):
        refused = ann.send("GET", "/me")
    assert (refused.refusal, refused.headers["Retry-After"]) == (LIMITED, "1")
    clock.skip(1)
    assert ann.send("GET", "/me").status == 200


def test_each_account_and_each_network_has_its_own_count(three_reads, ann, bo, anyone, client):
    assert [statuses(reader) for reader in (anyone, ann, bo)] == [[200, 200, 200, 429]] * 3
    assert client.get("/api/v1/lobby", REMOTE_ADDR="192.0.2.1").status_code == 200


def test_made_up_tokens_count_against_their_network(three_reads, ann):
    ann.get("/me")
    assert [Client(f"wrong{number}").send("GET", "/me").status for number in range(4)] == [401, 401, 401, 429]
    assert statuses(ann, 1) == [200]


def test_a_revoked_token_cannot_use_up_its_accounts_reads(three_reads, ann):
    ann.get("/me")
    ann.user.tokens.all().delete()
    assert statuses(ann) == [401, 401, 401, 429]
    assert not read_limit.counts.wait(ann.user.pk)


def test_moves_health_checks_and_the_client_are_not_limited(three_reads, ann, bo, anyone, client):
    match = rigged(ann, bo)
    assert [statuses(reader)[-1] for reader in (ann, anyone)] == [429, 429]
    assert ann.send("POST", f"{match.path}/moves", {"type": "bid", "quantity": 1, "face": 2, "turn": 0}).status < 300
    assert 429 not in [client.get(path).status_code for path in ("/healthz", "/readyz", "/", "/worker.js", "/signin")]


def test_the_limit_can_be_switched_off(three_reads, anyone, settings):
    settings.RATE_LIMITS = False
    assert statuses(anyone) == [200] * 4


def test_the_counts_take_bounded_memory(monkeypatch):
    monkeypatch.setattr(read_limit, "MAX_ENTRIES", 10)
    for number in range(100):
        read_limit.counts.accounts[number] = number
        read_limit.counts.add(number)
    assert max(len(read_limit.counts.accounts), len(read_limit.counts._reads)) <= 10
