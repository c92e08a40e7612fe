"""Settings, other addresses and appeals, by mail."""

import pytest

from accounts.models import ExtraAddress, User
from games.mail.inbound.receive import receive
from games.models import ReplyAddress
from games.moderation.sanctions import impose
from games.players.deletion import delete_account
from tests.games.moderation.conftest import staff_member
from tests.support.mail import PUBLIC, MailPlayer
from tests.support.match import rigged

WORK = "dee@work.example"


@pytest.mark.parametrize(
    ("words", "headline", "field", "value"),
    [
        ("name Dora", "Your name is changed", "username", "Dora"),
        ("name ANN", "Your name is unchanged", "username", "dee"),
        ("name D", "Your name is unchanged", "username", "dee"),
        ("quiet hours 10pm to 8am", "Your quiet hours are set", "quiet_hours", {"start": "22:00", "end": "08:00"}),
        ("quiet hours 08:00-22:00", "Nothing was changed", "quiet_hours", None),
        ("digest on", "You will get a daily digest", "digest_at", "08:00"),
        ("digest 00:00", "You will get a daily digest", "digest_at", "00:00"),
        (
            "vacation until 6 January",
            "Your vacation has begun",
            "vacation",
            {"until": "2027-01-07T00:00:00.000Z", "days_left": 27},
        ),
        ("vacation until 3 January", "Your vacation is unchanged", "vacation", {"until": None, "days_left": 30}),
        ("vacation until 30 February", "Your vacation is unchanged", "vacation", {"until": None, "days_left": 30}),
    ],
)
def test_a_setting(mail, dee, words, headline, field, value):
    assert (dee.inbox.ask(mail, words).headline, dee.get("/me")[field]) == (headline, value)


def test_subscribe_undoes_unsubscribe(match, mail, dee):
    before = dee.get("/me/preferences")
    off = dee.inbox.ask(mail, "unsubscribe")
    match.players[0].post(f"{match.path}/pause")
    assert dee.inbox.new() == []
    assert (dee.inbox.ask(off, "subscribe").headline, dee.get("/me/preferences")) == ("Mail is on", before)


def test_a_vacation_names_the_games_that_it_does_not_stop(dee, ann):
    strict = rigged(dee, ann, name="Strict", clock={"vacation": False})
    mail, deadline = dee.inbox.one(), strict.deadline
    rigged(ann, dee, name="Easy")
    answer = dee.inbox.ask(mail, "vacation 5 days")
    assert (answer.headline, strict.deadline) == ("Your vacation has begun, but not in this game", deadline)
    assert "their clocks keep running: Strict." in answer.text


@pytest.fixture
def work(inbox, mail, dee):
    """The inbox of an address that dee has asked to add."""
    assert "reply “add address dee@work.example”" in dee.inbox.ask(mail, "3x4", sender=WORK).text
    assert dee.inbox.ask(mail, f"add address {WORK}").headline == "Please confirm from your other address"
    return inbox(WORK)


def test_a_second_address_plays_once_it_has_said_yes_and_until_it_is_removed(match, mail, dee, work):
    question = work.one()
    dee.inbox.reply(mail, "3x4", sender=WORK)
    assert match.view()["turn"] == 1
    work.reply(question, "yes")
    assert (dee.inbox.headlines(), work.new()) == (["The address is added"], [])
    dee.inbox.reply(mail, "3x4", sender=WORK.upper())
    assert match.view()["turn"] == 2
    assert [(row["email"], row["confirmed"]) for row in dee.get("/me/export")["addresses"]] == [(WORK, True)]
    assert dee.inbox.ask(mail, f"remove address {WORK}").headline == "The address is removed"
    dee.inbox.reply(mail, "resign", sender=WORK)
    assert not match.view()["players"][1]["out"]


def test_the_mail_to_a_second_address_gives_no_hold_on_the_account(match, dee, work):
    question = work.one()
    for words in ("games", "name Thief", "yes", "games", "resign"):
        work.reply(question, words)
    work.write("games")
    assert (work.new(), dee.get("/me")["username"]) == ([], "dee")
    assert dee.inbox.headlines().count("Your games") == 1
    assert "dice" not in question.text


@pytest.mark.parametrize(("words", "sender", "left"), [("no", WORK, 0), ("yes", "dee@example.org", 1)])
def test_a_second_address_is_not_added_without_its_own_yes(dee, work, words, sender, left):
    work.reply(work.one(), words, sender=sender)
    assert dee.inbox.headlines() == ["Nothing was changed"]
    assert [row["confirmed"] for row in dee.all("/me/addresses")] == [False] * left


def test_an_invitation_to_a_second_address_reaches_the_account(dee, work, cy):
    work.reply(work.one(), "yes")
    dee.inbox.new()
    cy.post(f"/games/{cy.post('/games')['id']}/invitations", {"email": WORK})
    assert (dee.inbox.headlines(), work.new()) == (["cy invites you to play Perudo"], [])


def test_deleting_the_account_forgets_its_addresses(dee, work):
    work.one()
    delete_account(dee.user)
    assert (ExtraAddress.objects.count(), ReplyAddress.objects.count()) == (0, 0)


@pytest.mark.parametrize("sender", ["zoe@xn--bcher-kva.example", "zoe@bücher.example"])
def test_an_international_domain_matches_in_either_spelling(clock, mailoutbox, ann, sender):
    zoe = MailPlayer("zoe", clock, mailoutbox)
    User.objects.filter(username="zoe").update(email="zoe@bücher.example", email_key="zoe@bücher.example")
    zoe.inbox.address = "zoe@bücher.example"
    match = rigged(zoe, ann)
    mail = zoe.inbox.one()
    assert receive(f"From: {sender}\nTo: {mail.reply_to}\n\n3x4".encode(), [])
    assert match.view()["turn"] == 1
    assert receive(f"From: {sender}\nTo: {PUBLIC}\n\ngames".encode(), [])
    assert zoe.inbox.headlines() == ["Your games"]


def test_a_banned_player_can_appeal_once_and_do_nothing_else(match, mail, dee):
    impose(staff=staff_member("mod").user, player=dee.user, kind="ban", reason="Abuse")
    notice = dee.inbox.one()
    refused = dee.inbox.ask(mail, "new game with ann")
    assert ("suspended or banned" in refused.text, "To appeal by mail" in refused.text) == (True, True)
    assert "after it your reasons" in dee.inbox.ask(notice, "appeal").text
    assert dee.inbox.ask(notice, "Appeal how").headline == "Please confirm"
    assert "2000 characters" in dee.inbox.ask(notice, "appeal " + "word " * 500).text
    assert dee.inbox.ask(notice, "Appeal: it was my brother.\nI resign myself to it.").headline == "Your appeal is sent"
    assert dee.user.sanctions.get().appeal == "it was my brother. I resign myself to it."
    assert "only once" in dee.inbox.ask(notice, "appeal It really was my brother").text
