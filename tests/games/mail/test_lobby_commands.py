"""Making, starting and repeating a game by mail."""

import pytest

from games.models import Game, Invitation
from perudo_api.outbox.mailboxes import DAILY_QUOTAS, stop_mail_to
from tests.support.match import DAY, rigged


@pytest.fixture
def over(dee, eve):
    """The mails that tell dee and eve of the end of their game."""
    rigged(dee, eve).play("resign", eve)
    return dee.inbox.one(), eve.inbox.one()


def test_a_new_game_starts_when_all_have_accepted(over, dee, eve, inbox):
    zoe = inbox("zoe@example.org")
    made = dee.inbox.ask(over[0], "new game with eve, zoe@example.org, Eve, dee@example.org")
    assert (made.headline, "Yet to answer: eve, zoe@example.org." in made.text) == ("Your game is set up", True)
    seated = eve.inbox.ask(eve.inbox.one(), "accept")
    assert "Seated: dee, eve (you)." in seated.text
    assert "zoe@" not in seated.text
    zoe.reply(zoe.one(), "accept")
    assert Game.objects.filter(status="active", seat_count=3).exists()


def test_a_second_tap_makes_no_second_game(clock, over, dee, eve):
    for _ in range(2):
        answer = dee.inbox.ask(over[0], "new game with eve")
    assert "did not make a second one" in answer.text
    assert (Game.objects.count(), len(eve.inbox.new())) == (2, 1)
    clock.skip(600)
    dee.inbox.ask(over[0], "new game with eve")
    assert Game.objects.count() == 3


@pytest.mark.parametrize(
    ("words", "why"),
    [
        ("eve, nobody", "No player is called “nobody”"),
        ("eve, x@y.z", "“x@y.z” is not a mail address"),
        ("dee", "at least one other player"),
        ("eve, 9 dice", "1 to 5 dice"),
        ("eve, 0 dice", "1 to 5 dice"),
        ("eve, 5 minutes a move", "from 10 minutes to 30 days"),
        ("eve, 31 days a move", "from 10 minutes to 30 days"),
        (", ".join(f"p{number}@example.org" for number in range(12)), "at most 12 players"),
    ],
)
def test_a_wrong_new_game_invites_nobody(over, dee, words, why):
    answer = dee.inbox.ask(over[0], f"new game with {words}")
    assert (answer.headline, why in answer.text) == ("No game was made", True)
    assert (Game.objects.count(), Invitation.objects.count()) == (1, 0)


def test_past_the_quota_of_invitations_no_game_is_made(over, dee, monkeypatch):
    monkeypatch.setitem(DAILY_QUOTAS, "invitation", (1, 1))
    assert "more invitations than" in dee.inbox.ask(over[0], "new game with eve, zoe@example.org").text
    assert Game.objects.count() == 1


def test_after_a_refusal_the_host_is_told_and_starts_without_them(over, dee, eve, inbox):
    zoe = inbox("zoe@example.org")
    made = dee.inbox.ask(over[0], "new game with eve, zoe@example.org")
    assert "at least one more player" in dee.inbox.ask(made, "start").text
    zoe.ask(zoe.one(), "decline")
    told = dee.inbox.one()
    assert told.headline == "zoe@example.org has declined"
    assert dee.inbox.ask(told, "no").headline == "Nothing was changed"
    seated = eve.inbox.ask(eve.inbox.one(), "accept")
    assert "Only its host" in eve.inbox.ask(seated, "start").text
    ready = dee.inbox.one()
    dee.inbox.reply(ready, ready.button("Start the game")[1])
    assert (ready.headline, Game.objects.filter(status="active").count()) == ("Everyone has answered", 1)
    assert "The game has started" in dee.inbox.headlines()


def test_whoever_waits_at_a_table_is_told_that_it_has_expired(clock, over, dee, eve, inbox):
    zoe = inbox("zoe@example.org")
    dee.inbox.ask(over[0], "new game with eve, zoe@example.org")
    eve.inbox.ask(eve.inbox.one(), "accept")
    invitation = zoe.one()
    clock.run(15 * DAY)
    assert dee.inbox.headlines() == eve.inbox.headlines() == ["This game was cancelled"]
    assert zoe.ask(invitation, "accept").headline == "The invitation is no longer open"


def test_an_invitee_who_declined_can_start_a_game_of_their_own(over, dee, inbox):
    zoe = inbox("zoe@example.org")
    dee.inbox.ask(over[0], "new game with zoe@example.org")
    declined = zoe.ask(zoe.one(), "decline")
    assert zoe.ask(declined, "new game with eve").headline == "Your game is set up"


@pytest.mark.parametrize("by_invitation", [True, False])
def test_a_rematch(over, dee, eve, by_invitation):
    for _ in range(2):
        assert dee.inbox.ask(over[0], over[0].button("Rematch")[1]).headline == "You have offered a rematch"
    offer = eve.inbox.one()
    eve.inbox.reply(*((offer, "yes") if by_invitation else (over[1], "rematch")))
    assert (offer.headline, Game.objects.count()) == ("dee offers you a rematch", 2)
    second = Game.objects.get(status="active")
    dee.post(f"/games/{second.pk}/moves", {"type": "resign"})
    dee.inbox.new()
    assert dee.inbox.ask(over[0], "rematch").headline == "You have offered a rematch"
    assert Game.objects.count() == 3


def test_there_is_no_rematch_before_the_end(mail, dee):
    assert "after the end of a game" in dee.inbox.ask(mail, "rematch").text


def test_the_host_learns_of_an_invitation_that_bounces_and_of_an_address_that_did_before(over, dee, eve):
    dee.inbox.ask(over[0], "new game with eve, typo@example.org")
    stop_mail_to("typo@example.org", "No such user.")
    told = dee.inbox.one()
    assert "Yet to answer: eve.\nThe invitation to typo@example.org could not be" in told.text
    eve.inbox.ask(eve.inbox.one(), "accept")
    assert dee.inbox.headlines() == ["Everyone has answered"]
    assert "could not be delivered" in dee.inbox.ask(told, "new game with typo@example.org").text
