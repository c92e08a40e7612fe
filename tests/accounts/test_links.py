"""Verifying, resetting and unsubscribing."""

import pytest

from perudo_api.outbox.mailboxes import DAILY_QUOTAS
from tests.support.client import PASSWORD, Client
from tests.support.mail import Inbox
from tests.support.match import DAY, HOUR, rigged


@pytest.fixture
def inbox(clock, mailoutbox):
    return Inbox("zoe@example.org", clock, mailoutbox)


def sign_up(name="zoe", email="zoe@example.org"):
    return Client(Client().post("/accounts", {"username": name, "password": PASSWORD, "email": email})["token"])


def token(mail, kind):
    return mail.link(kind).rpartition("/")[2]


def test_the_token_verifies_the_address(inbox, anyone):
    zoe = sign_up()
    anyone.post("/email/verify", {"token": token(inbox.one(), "verify")})
    assert zoe.get("/me")["email_verified"]


def test_a_scanner_that_opens_the_link_verifies_nothing(inbox, client):
    zoe = sign_up()
    link = inbox.one().link("verify")
    assert b"<form" in client.get(link).content
    assert not zoe.get("/me")["email_verified"]
    client.post(link)
    assert zoe.get("/me")["email_verified"]


def test_a_link_expires_with_age_and_with_a_change_of_address(clock, inbox, anyone, client):
    zoe = sign_up()
    mail = inbox.one()
    zoe.ok("PATCH", "/me", {"email": "other@example.org"})
    assert anyone.send("POST", "/email/verify", {"token": token(mail, "verify")}).refusal == (400, "invalid")
    zoe.ok("PATCH", "/me", {"email": "zoe@example.org"})
    link = inbox.one().link("verify")
    clock.skip(7 * DAY)
    assert client.post(link).status_code == 404


def test_only_one_account_can_verify_an_address(dee, anyone, client):
    sign_up(email=dee.user.email)
    mail = dee.inbox.one()
    assert anyone.send("POST", "/email/verify", {"token": token(mail, "verify")}).refusal == (409, "address_in_use")
    assert client.post(mail.link("verify")).status_code == 409


def test_nobody_can_flood_an_address_with_verifications(inbox):
    players = [sign_up(f"zoe{number}") for number in range(DAILY_QUOTAS["verify"][1] + 2)]
    assert len(inbox.new()) == DAILY_QUOTAS["verify"][1]
    assert players[0].send("POST", "/email/verifications").refusal == (429, "rate_limited")


def test_a_reset_sets_the_password_once_and_signs_every_device_out(dee, anyone):
    known, unknown = (
        anyone.send("POST", "/password/forgotten", {"email": to}) for to in ("DEE@example.org", "no@b.org")
    )
    assert (known.status, known.content) == (unknown.status, unknown.content) == (202, b"")
    reset = {"token": token(dee.inbox.one(), "reset"), "password": PASSWORD}
    assert anyone.send("POST", "/email/verify", {"token": reset["token"]}).status == 400
    assert [anyone.send("POST", "/password/reset", reset).status for _ in range(2)] == [204, 400]
    assert dee.send("GET", "/me").status == 401
    assert anyone.send("POST", "/tokens", {"username": "dee@example.org", "password": PASSWORD}).status == 201


def test_the_reset_page(clock, dee, anyone, client):
    anyone.post("/password/forgotten", {"email": dee.user.email})
    link = dee.inbox.one().link("reset")
    clock.skip(2 * HOUR - 1)
    assert client.get(link).status_code == 200
    assert [client.post(link, {"password": typed}).status_code for typed in ("short", "", PASSWORD)] == [400, 400, 200]
    assert anyone.send("POST", "/tokens", {"username": "dee", "password": PASSWORD}).status == 201


def test_one_click_unsubscribes_and_can_be_undone(dee, ann, client, settings):
    settings.SITE_URL = "https://a-name-long-enough-to-make-a-mail-library-fold-the-header.example.org"
    rigged(dee, ann)
    mail = dee.inbox.one()
    link = mail.link("unsubscribe")
    assert f"<{link}>".encode() in mail.raw
    assert mail.headers["List-Unsubscribe-Post"] == "List-Unsubscribe=One-Click"
    for method, body, mails in [
        (client.get, {}, 1),
        (client.post, {"List-Unsubscribe": "One-Click"}, 0),
        (client.post, {"undo": ""}, 1),
    ]:
        assert method(link, body).status_code == 200
        rigged(dee, ann)
        assert len(dee.inbox.new()) == mails


def test_preferences_by_kind_and_channel(clock, dee, ann):
    rigged(dee, ann)
    chosen = dee.ok("PATCH", "/me/preferences", {"turn": {"mail": False}})
    assert (chosen["turn"], chosen["bid"]["mail"]) == ({"mail": False, "push": True, "webhook": True}, False)
    assert dee.inbox.new() == []
    clock.run(DAY / 2)
    assert dee.inbox.headlines() == ["A reminder: it is still your turn"]
    assert list(dee.send("PATCH", "/me/preferences", {"verify": {"mail": False}}).json["errors"]) == ["verify"]
