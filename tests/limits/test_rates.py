"""Rate limits."""

from uuid import uuid4

import pytest

from accounts import rate_limits
from games.engine.pace import Pace
from games.engine.rules import Rules
from games.lobby.seats import create_game
from perudo_api.outbox.models import Notification
from tests.limits.table import case, row
from tests.support.client import Client, new_player
from tests.support.match import rigged

HERE = "127.0.0.1"
WRONG = {"username": "ann", "password": "wrong"}
WRONG_CODE = {"email": "a@example.org", "code": "0000-0000"}


@pytest.mark.parametrize(
    ("most", "seconds", "rate", "who", "sent", "status"),
    [
        case("Writes by a user", "write", None, ("PATCH", "/me", {}), 200),
        case("Writes by a user", "write", None, ("POST", f"/games/{uuid4()}/moves", {"type": "resign"}), 404),
        case("Writes with no token, from a network", "anonymous_write", HERE, ("POST", "/email/verify", {}), 400),
        case("New accounts from a network", "sign_up", HERE, ("POST", "/accounts", {"kind": "guest"}), 201),
        case("Wrong passwords for a name, from a network", "guess", f"ann {HERE}", ("POST", "/tokens", WRONG), 401),
        case("Wrong passwords for a name", "guess_from_anywhere", "ann", ("POST", "/tokens", WRONG), 401),
        case(
            "Wrong sign-in codes for an address", "code", "a@example.org", ("POST", "/tokens/by-code", WRONG_CODE), 400
        ),
        case("Chat messages by a user", "chat", None, ("POST", "{game}/chat", {"text": "hi"}), 201),
        case("Reports by a user", "report", None, ("POST", "/reports", {"username": "bo", "reason": "spam"}), 201),
        case("Exports by a user", "export", None, ("GET", "/me/export", None), 200),
    ],
)
def test_a_rate(clock, ann, bo, most, seconds, rate, who, sent, status):
    method, path, body = sent
    path = path.format(game=rigged(ann, bo).path) if "{" in path else path
    client = Client() if who else ann
    for _ in range(most - 1):
        rate_limits.count_request(rate, who or ann.user.pk)
    assert client.send(method, path, body).status == status
    clock.skip(seconds - 1)
    refused = client.send(method, path, body)
    assert (refused.refusal, refused.headers["Retry-After"]) == ((429, "rate_limited"), "1")
    clock.skip(1)
    assert client.send(method, path, body).status == status


def assert_a_mail_quota(clock, most, seconds, ask, sent):
    """`ask(n)` makes the nth request for a mail. `sent` counts queued mails, which saves rendering them."""
    for number in range(most + 1):
        ask(number)
    assert sent.count() == most
    clock.skip(seconds - 1)
    ask(most + 1)
    assert sent.count() == most
    clock.skip(1)
    ask(most + 2)
    assert sent.count() == most + 1


def mails(kind):
    return Notification.objects.filter(kind=kind, channel="mail")


def invite(host, email):
    game = create_game(host=host.user, seats=2, visibility="private", rated=False, rules=Rules(), pace=Pace()).game
    return host.send("POST", f"/games/{game.pk}/invitations", {"email": email}).status


@row("Invitations from a user", "most, seconds")
def test_invitations_from_a_user(clock, ann, most, seconds):
    statuses = []
    assert_a_mail_quota(
        clock, most, seconds, lambda n: statuses.append(invite(ann, f"{n}@example.org")), mails("invitation")
    )
    assert statuses == [201] * most + [429, 429, 201]


@row("Invitation mails to an address", "most, seconds")
def test_invitations_to_an_address(clock, most, seconds):
    hosts = [new_player(f"host{number}") for number in range(4)]

    def ask(number):
        assert invite(hosts[number % 4], "Zoe@example.org" if number % 2 else "zoe@example.org") == 201

    assert_a_mail_quota(clock, most, seconds, ask, mails("invitation"))


@row("Invitation mails from a user to an address", "most, seconds")
def test_one_user_cannot_use_up_an_addresss_quota(clock, ann, most, seconds):
    theirs = mails("invitation").filter(asked_by=ann.user.pk)
    assert_a_mail_quota(clock, most, seconds, lambda _: invite(ann, "zoe@example.org"), theirs)


@row("Verification mails for a user", "most, seconds")
def test_verifications_for_a_user(clock, ann, most, seconds):
    assert_a_mail_quota(
        clock, most, seconds, lambda n: ann.ok("PATCH", "/me", {"email": f"{n}@example.org"}), mails("verify")
    )


@row("Verification mails to an address", "most, seconds")
def test_verifications_to_an_address(clock, most, seconds):
    def ask(number):
        new_player(f"zoe{number}").ok("PATCH", "/me", {"email": "zoe@example.org"})

    assert_a_mail_quota(clock, most, seconds, ask, mails("verify"))


@row("Mails that tell of a new token or app", "most, seconds")
def test_mails_about_new_access(clock, dee, most, seconds):
    body = {"name": "Bot", "scopes": ["read"]}
    assert_a_mail_quota(clock, most, seconds, lambda _: dee.post("/me/tokens", body), mails("access"))


@row("Other mailed links, of each kind", "most, seconds")
@pytest.mark.parametrize(
    ("kind", "path"), [("reset", "/password/forgotten"), ("signin", "/tokens/links"), ("delete", "/me/deletion")]
)
def test_other_links(clock, dee, most, seconds, kind, path):
    body = {} if kind == "delete" else {"email": dee.user.email}
    assert_a_mail_quota(clock, most, seconds, lambda _: dee.post(path, body), mails(kind))


@row("Answers to a player's replies in a turn", "most, seconds")
def test_an_auto_responder_cannot_keep_a_loop_going(clock, dee, ann, most, seconds):
    match = rigged(dee, ann, clock={"turn_seconds": 10 * seconds})
    answers, mails = 0, [first := dee.inbox.one()]
    while mails and answers <= most:
        dee.inbox.reply(mails[0], "Thank you for contacting us. Your ticket is open.")
        mails = dee.inbox.new()
        answers += len(mails)
        assert all(("this is the last" in mail.text) == (answers == most) for mail in mails)
    assert answers == most
    clock.skip(seconds)
    assert dee.inbox.ask(first, "status").headline == "The game as it stands"
    dee.inbox.reply(first, "3x4")
    assert match.view()["turn"] == 1
