"""The web client's cookie, and signing in by a typed code."""

import re

import pytest

from accounts.models import User
from accounts.rate_limits import RATES
from perudo_api.server import read_limit
from tests.support.match import DAY, HOUR

OWN_PAGE = {"X-Perudo-Session": "http"}


def move_to_cookie(client, player, headers=OWN_PAGE):
    return client.put("/api/v1/tokens/cookie", headers={"Authorization": f"Bearer {player.token}", **headers})


@pytest.mark.parametrize(
    ("scheme", "host", "name"), [("http", "localhost:8001", "perudo8001"), ("https", "localhost", "__Host-perudo")]
)
def test_the_cookie_is_hidden_from_scripts_and_renewed_by_each_visit(client, ann, scheme, host, name):
    headers = {"X-Perudo-Session": scheme, "Host": host}
    for answer in move_to_cookie(client, ann, headers), client.get("/api/v1/tokens/session", headers=headers):
        cookie = answer.cookies[name]
        assert (cookie["httponly"], cookie["samesite"], cookie["max-age"]) == (True, "Lax", 400 * DAY)
        assert bool(cookie["secure"]) == (scheme == "https")
        assert answer.json()["account"]["username"] == "ann"
        assert ann.token not in answer.text


def test_the_cookie_counts_only_with_a_header_that_no_other_site_may_send(client, ann, settings):
    settings.CORS_ALLOW_ALL_ORIGINS = True
    assert not move_to_cookie(client, ann, {}).cookies
    move_to_cookie(client, ann)
    assert client.post("/api/v1/games").status_code == 401
    assert client.get("/api/v1/tokens/session").json()["account"] is None
    assert client.post("/api/v1/games", {}, "application/json", headers=OWN_PAGE).status_code == 201

    asks = {"Origin": "https://other.example", "Access-Control-Request-Method": "POST"}
    allowed = client.options("/api/v1/games", headers=asks).headers
    assert "authorization" in allowed["Access-Control-Allow-Headers"]
    assert "perudo" not in allowed["Access-Control-Allow-Headers"]
    assert "Access-Control-Allow-Credentials" not in allowed


def test_a_bearer_token_comes_before_the_cookie(client, ann, bo):
    move_to_cookie(client, ann)
    headers = {**OWN_PAGE, "Authorization": f"Bearer {bo.token}"}
    assert client.get("/api/v1/me", headers=headers).json()["username"] == "bo"


def test_a_session_tells_of_a_ban_and_ends_with_its_token(client, ann):
    move_to_cookie(client, ann)
    User.objects.update(banned=True)
    assert client.get("/api/v1/tokens/session", headers=OWN_PAGE).json()["banned"]
    assert client.get("/api/v1/me", headers=OWN_PAGE).status_code == 403
    assert client.delete("/api/v1/tokens/current", headers=OWN_PAGE).cookies["perudo"]["max-age"] == 0
    client.cookies["perudo"] = ann.token
    assert client.get("/api/v1/tokens/session", headers=OWN_PAGE).json() == {"account": None, "banned": False}
    assert client.get("/api/v1/lobby", headers=OWN_PAGE).status_code == 401


def test_reads_by_cookie_count_for_the_account_and_not_its_network(client, ann, anyone, monkeypatch, settings):
    settings.RATE_LIMITS = True
    monkeypatch.setattr(read_limit, "MAX_READS", 1)
    monkeypatch.setattr(read_limit, "WINDOW_SECONDS", HOUR)
    move_to_cookie(client, ann)
    anyone.get("/lobby")
    assert [client.get("/api/v1/tokens/session", headers=OWN_PAGE).status_code for _ in range(2)] == [200, 429]


def mailed_code(player, anyone):
    anyone.post("/tokens/links", {"email": player.user.email})
    mail = player.inbox.one()
    return re.search(r"\b[0-9A-Z]{4}-[0-9A-Z]{4}\b", mail.text)[0], mail.link("signin")


def try_code(anyone, player, code):
    return anyone.send("POST", "/tokens/by-code", {"email": player.user.email.upper(), "code": code})


def test_a_code_signs_in_its_own_address_once_however_it_is_typed(dee, eve, anyone):
    code, link = mailed_code(dee, anyone)
    assert try_code(anyone, eve, code).refusal == (400, "invalid")
    assert anyone.send("POST", "/tokens/by-link", {"token": code}).status == 400
    dee.token = try_code(anyone, dee, code.lower().replace("-", " ").replace("0", "o")).json["token"]
    assert dee.get("/me")["username"] == "dee"
    assert try_code(anyone, dee, code).status == anyone.send("POST", "/tokens/by-link", {"token": link}).status == 400


def test_a_code_expires_and_cannot_be_guessed_at_length(dee, anyone, clock, settings):
    settings.RATE_LIMITS = True
    code, _ = mailed_code(dee, anyone)
    assert {try_code(anyone, dee, "0000-0000").status for _ in range(RATES["code"][0])} == {400}
    assert try_code(anyone, dee, code).status == 429
    clock.skip(HOUR / 2)
    assert try_code(anyone, dee, code).status == 400
