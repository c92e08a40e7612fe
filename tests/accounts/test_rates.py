from datetime import timedelta
from ipaddress import ip_network

import pytest
from django.test import RequestFactory
from django.utils import timezone

from accounts import rate_limits
from accounts.models import Token, User
from perudo_api.common.api.clients import client_network
from tests.support.client import PASSWORD, Client, new_player
from tests.support.match import rigged


def test_wrong_passwords_are_limited_and_a_right_one_clears_the_count(clock, anyone):
    new_player("zoe", password=PASSWORD)

    def attempt(password):
        return anyone.send("POST", "/tokens", {"username": "ZOE", "password": password})

    assert [attempt(password).status for password in ["no"] * 9 + [PASSWORD] + ["no"] * 10] == [401] * 9 + [201] + [
        401
    ] * 10
    clock.skip(100)
    refused = attempt(PASSWORD)
    assert (refused.refusal, refused.headers["Retry-After"]) == ((429, "rate_limited"), "800")
    clock.skip(800)
    assert attempt(PASSWORD).status == 201


def test_sign_ups_are_limited_whatever_a_client_says_it_is(anyone, monkeypatch, settings):
    monkeypatch.setitem(rate_limits.RATES, "sign_up", (2, 3600, "accounts"))
    statuses = [
        anyone.send("POST", "/accounts", {"kind": "guest"}, X_Forwarded_For=f"192.0.2.{n}").status for n in range(3)
    ]
    assert statuses == [201, 201, 429]
    settings.RATE_LIMITS = False
    assert anyone.send("POST", "/accounts", {"kind": "guest"}).status == 201


def test_every_write_is_limited_by_user_and_no_read_is(ann, bo, monkeypatch):
    monkeypatch.setitem(rate_limits.RATES, "write", (2, 60, "requests"))
    assert [ann.send("PATCH", "/me", {}).status, *(ann.send("POST", "/games").status for _ in range(2))] == [
        200,
        201,
        429,
    ]
    assert (ann.send("GET", "/me").status, bo.send("POST", "/games").status) == (200, 201)


@pytest.mark.parametrize(
    ("fault", "status"), [("read", 403), ("chat", 403), ("expired", 401), ("banned", 403), ("suspended", 403)]
)
def test_a_move_whose_token_is_refused_uses_up_none_of_its_owners_writes(ann, bo, monkeypatch, fault, status):
    """Otherwise an app that may only read could keep a player from moving."""
    match, now, account = rigged(ann, bo), timezone.now(), User.objects.filter(pk=ann.user.pk)
    scope = fault if fault in ("read", "chat") else "play"
    app = Client(ann.post("/me/tokens", {"name": "app", "scopes": [scope]})["token"])
    Token.objects.filter(device="app").update(expires_at=now if fault == "expired" else None)
    account.update(banned=fault == "banned", suspended_until=now + timedelta(days=1) if fault == "suspended" else None)
    rate_limits.reset("write", ann.user.pk)
    monkeypatch.setitem(rate_limits.RATES, "write", (1, 60, "requests"))
    assert match.send(app, "1x2", turn=0).status == status
    account.update(banned=False, suspended_until=None)
    assert [match.send(ann, "1x2", turn=0).status for _ in range(2)] == [201, 429]


def test_a_narrow_tokens_move_is_counted_with_no_statement_of_its_own(ann, bo, monkeypatch, django_assert_num_queries):
    match = rigged(ann, bo)
    app = Client(ann.post("/me/tokens", {"name": "app", "scopes": ["chat", "play"], "expires_in_days": 1})["token"])
    User.objects.filter(pk=ann.user.pk).update(suspended_until=timezone.now())
    rate_limits.reset("write", ann.user.pk)
    monkeypatch.setitem(rate_limits.RATES, "write", (1, 60, "requests"))
    with django_assert_num_queries(4):  # Two are the savepoint.
        assert match.send(app, "1x2", turn=0).status == 201
    assert ann.send("PATCH", "/me", {}).status == 429


@pytest.mark.parametrize(
    ("peer", "forwarded", "client"),
    [
        ("192.0.2.1", "198.51.100.7", "192.0.2.1"),
        ("10.0.0.1", "203.0.113.9, 198.51.100.7, 10.0.0.2", "198.51.100.7"),
        ("10.0.0.1", "nonsense", "10.0.0.1"),
        ("::ffff:10.0.0.1", "2001:db8::1234", "2001:db8::/64"),
    ],
)
def test_forwarding_headers_are_believed_only_from_our_proxies(settings, peer, forwarded, client):
    settings.TRUSTED_PROXIES = [ip_network("10.0.0.0/8")]
    assert client_network(RequestFactory().get("/", REMOTE_ADDR=peer, HTTP_X_FORWARDED_FOR=forwarded)) == client


def test_cors_is_by_setting(db, client, settings):
    asked = {"Origin": "https://app.example.org", "Access-Control-Request-Method": "POST"}
    assert "Access-Control-Allow-Origin" not in client.options("/api/v1/games", headers=asked)
    settings.CORS_ALLOWED_ORIGINS = ["https://app.example.org"]
    assert "idempotency-key" in client.options("/api/v1/games", headers=asked)["Access-Control-Allow-Headers"]
    assert "etag" in client.get("/api/v1/games", headers=asked)["Access-Control-Expose-Headers"]
