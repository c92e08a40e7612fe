"""A stolen token can replace the address. The old address can then take the account back."""

import pytest

from tests.support.client import PASSWORD, Client
from tests.support.mail import Inbox

NEW_PASSWORD = "a cup with no dice under it"


@pytest.fixture
def inbox(clock, mailoutbox):
    return lambda name: Inbox(f"{name}@example.org", clock, mailoutbox)


@pytest.fixture
def owner(dee):
    dee.user.set_password(PASSWORD)
    dee.user.save()
    return dee


def move_to(client, inbox):
    client.ok("PATCH", "/me", {"email": inbox.address})
    Client().post("/email/verify", {"token": inbox.one().link("verify")})


def reset(mail, password):
    return Client().send("POST", "/password/reset", {"token": mail.link("reset"), "password": password}).status


def sign_in(password):
    return Client(Client().post("/tokens", {"username": "dee", "password": password})["token"])


def test_the_recovery_link_survives_everything_a_thief_can_do_but_deletion(clock, owner, inbox, anyone, client):
    first, second = inbox("thief"), inbox("den")
    move_to(owner, first)
    anyone.post("/password/forgotten", {"email": first.address})
    assert reset(first.one(), "the thief's own") == 204
    thief = sign_in("the thief's own")
    thief.post("/me/password", {"current_password": "the thief's own", "password": "and another one"})
    clock.skip(60)
    move_to(thief, second)
    thiefs_recovery_mail, recovery_mail = first.one(), owner.inbox.one()
    clock.skip(60)
    thief.ok("PATCH", "/me", {"email": "third@example.org"})  # Its mail is still to be sent.

    assert client.post(recovery_mail.link("reset"), {"password": NEW_PASSWORD}).status_code == 200
    account = sign_in(NEW_PASSWORD).get("/me")
    assert (account["email"], account["email_verified"]) == ("dee@example.org", True)
    assert (thief.send("GET", "/me").status, second.new()) == (401, [])
    assert reset(thiefs_recovery_mail, "mine once more") == reset(recovery_mail, "and a second time") == 400


def test_a_later_link_does_not_end_an_earlier_one(clock, owner, inbox):
    first = inbox("thief")
    move_to(owner, first)
    clock.skip(60)
    move_to(owner, inbox("den"))
    assert [reset(first.one(), "the thief's own"), reset(owner.inbox.one(), NEW_PASSWORD)] == [204, 204]
    assert sign_in(NEW_PASSWORD).get("/me")["email"] == "dee@example.org"


def test_an_address_that_another_account_has_verified_since_stays_with_that_account(owner, inbox, ann):
    move_to(owner, inbox("thief"))
    recovery_mail = owner.inbox.one()
    move_to(ann, owner.inbox)
    assert reset(recovery_mail, NEW_PASSWORD) == 204
    assert [player.get("/me")["email_verified"] for player in (sign_in(NEW_PASSWORD), ann)] == [False, True]


def test_the_recovery_link_neither_verifies_nor_signs_in(owner, inbox, anyone):
    move_to(owner, inbox("thief"))
    token = {"token": owner.inbox.one().link("reset")}
    assert [anyone.send("POST", path, token).status for path in ("/email/verify", "/tokens/by-link")] == [400, 400]
