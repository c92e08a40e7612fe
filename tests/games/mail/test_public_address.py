"""Mail to the From address or the postmaster proves nothing, so it acts only when its answer gets a yes."""

import pytest

from accounts.models import User
from games.mail.inbound.receive import is_ours, receive
from games.models import Game, InboundMail, ReplyAddress
from games.retention import delete_old_rows
from perudo_api.outbox.mailboxes import stop_mail_to
from tests.support.mail import PUBLIC, new_mail
from tests.support.match import DAY, rigged


@pytest.mark.parametrize("to", [PUBLIC, "PERUDO@Perudo.Localhost", "postmaster@perudo.localhost", "Postmaster"])
def test_a_stranger_is_told_how_to_start(inbox, to):
    zoe = inbox("zoe@example.org")
    assert is_ours(to)
    assert receive(new_mail(zoe.address, PUBLIC, "Hello, what is this? http://spam.example"), [to])
    answer = zoe.one()
    assert "new game with" in answer.text
    assert "spam" not in answer.text
    assert not is_ours("postmaster@example.org")


def test_a_stranger_starts_a_game_with_a_yes_and_only_once(inbox, dee):
    zoe, yan = inbox("zoe@example.org"), inbox("yan@example.org")
    zoe.write("New game with DEE and yan@example.org, 2 days a move, 4 dice, plain")
    question = zoe.one()
    assert "invite DEE, yan@example.org (plain, 4 dice, 2 days a move)" in question.text
    assert (Game.objects.count(), User.objects.count(), yan.new(), dee.inbox.new()) == (0, 1, [], [])
    assert "You play as zoe" in zoe.ask(question, "yes").text
    assert "answered that question already" in zoe.ask(question, "yes").text
    game = Game.objects.get()
    assert (game.seat_count, game.rules.dice, game.rules.aces_wild, game.pace.turn_seconds) == (3, 4, False, 2 * DAY)
    assert yan.headlines() == dee.inbox.headlines() == ["zoe invites you to play Perudo"]


def test_a_stranger_who_writes_in_russian_is_answered_and_signed_up_in_russian(inbox, dee):
    zoe = inbox("zoe@example.org")
    zoe.write("новая игра с dee")
    assert zoe.ask(zoe.one(), "да").headline == "Игра создана"
    assert User.objects.get(username="zoe").language == "ru"


@pytest.mark.parametrize(
    "words",
    [
        *("resign", "vacation 5 days", "vacation", "vacation off", "vacation until 9 January", "unsubscribe"),
        *("subscribe", "name Dora", "timezone Berlin", "language ru", "quiet hours 22:00-08:00", "quiet hours off"),
        *("digest on", "digest off", "digest 18:00", "add address x@example.net", "remove address x@example.net"),
        *("pause", "pause 5 days", "resume", "start", "rematch", "say hello all", "appeal It was not me", "no orders"),
        *("every bid on", "every bid off", "dudo if 6 or more", "3x4", "dudo", "jonti", "new game with ann"),
    ],
)
def test_a_forged_mail_changes_nothing(match, mail, dee, words):
    def state():
        paths = (
            "/me",
            "/me/preferences",
            "/me/addresses",
            "/games?mine=true",
            f"{match.path}/chat",
            f"{match.path}/orders",
        )
        return [dee.get(path) for path in paths]

    before = state()
    dee.inbox.write(words, References=mail.headers["References"], Reply_To="mallory@example.org")
    question = dee.inbox.one()
    assert (question.button("Yes")[1], state()) == ("yes", before)
    assert "If you did not write to it, do nothing." in question.text


def test_a_move_sent_to_the_from_address_is_asked_about_in_its_own_game(match, mail, dee, ann):
    other = rigged(dee, ann)
    dee.inbox.new()
    dee.inbox.write("3x4")
    assert "could not tell which game" in dee.inbox.one().text
    dee.inbox.write("3x4\nsay there", References=mail.headers["References"])
    dee.inbox.reply(dee.inbox.one(), "yes")
    assert (match.view()["turn"], other.view()["turn"]) == (2, 0)
    assert [message["text"] for message in ann.all(f"{match.path}/chat")] == ["there"]
    dee.inbox.write("3x4")  # Now it can mean only one game.
    dee.inbox.reply(dee.inbox.one(), "yes")
    assert other.view()["turn"] == 1


def test_a_yes_to_the_public_address_confirms_nothing(match, mail, dee):
    dee.inbox.write("3x4")
    question = dee.inbox.one()
    dee.inbox.write("yes", In_Reply_To=question.headers["Message-ID"], References=question.headers["References"])
    assert (dee.inbox.headlines(), match.view()["turn"]) == (["Nothing was changed"], 1)


def test_a_game_is_not_shown_to_a_stranger_who_names_its_thread(match, mail, inbox, eve):
    for outsider in (inbox("zoe@example.org"), eve.inbox):
        outsider.write("status", References=mail.headers["References"])
        assert "dee" not in outsider.one().text


def test_an_invitee_who_answers_the_from_address_can_still_accept(inbox, ann):
    zoe, game = inbox("zoe@example.org"), ann.post("/games")
    ann.post(f"/games/{game['id']}/invitations", {"email": zoe.address})
    zoe.write("accept", References=zoe.one().headers["References"])
    zoe.reply(zoe.one(), "yes")
    assert ann.get(f"/games/{game['id']}")["status"] == "active"


@pytest.mark.parametrize(
    ("sender", "headers"),
    [
        ("dee@example.org", {"Auto_Submitted": "auto-replied"}),
        ("dee@example.org", {"List_Id": "<news.example.org>"}),
        ("MAILER-DAEMON@example.org", {}),
        (PUBLIC, {}),
        ("anyone@perudo.localhost", {}),
        ("nobody", {}),
    ],
)
def test_automatic_mail_and_our_own_get_no_answer_and_are_not_kept(clock, dee, mailoutbox, sender, headers):
    assert receive(new_mail(sender, PUBLIC, "help", **headers), [PUBLIC])
    clock.run()
    assert (mailoutbox, InboundMail.objects.count()) == ([], 0)


def test_a_mail_that_arrives_twice_is_answered_once_and_reply_to_all_only_plays(match, mail, dee):
    raw = new_mail(mail.to, PUBLIC, "games")
    assert receive(raw, [PUBLIC, "postmaster"])
    assert receive(raw, [PUBLIC])
    assert dee.inbox.headlines() == ["Your games"]
    raw = mail.reply("3x4", Cc=PUBLIC)
    assert receive(raw, [PUBLIC])
    assert receive(raw, [mail.reply_to])
    assert (dee.inbox.new(), match.view()["turn"]) == ([], 2)


def test_a_stranger_who_unsubscribes_hears_no_more_until_they_subscribe(inbox):
    zoe = inbox("zoe@example.org")
    zoe.write("unsubscribe")
    assert zoe.ask(zoe.one(), "yes").headline == "Mail is off"
    zoe.write("help")
    assert zoe.new() == []
    zoe.write("subscribe")
    assert zoe.ask(zoe.one(), "yes").headline == "Mail is on"


def test_a_player_whose_mail_has_stopped_restarts_it_from_the_public_address(dee):
    stop_mail_to(dee.user.email, "Gone.")
    dee.inbox.write("games")
    answer = dee.inbox.one()
    assert dee.get("/me")["email_bounce"]
    dee.inbox.reply(answer, "help")
    assert dee.get("/me")["email_bounce"] is None


def test_a_strangers_address_is_not_kept(clock, inbox, mail):
    zoe = inbox("zoe@example.org")
    zoe.write("help")
    zoe.one()
    clock.skip(91 * DAY)
    delete_old_rows()
    assert list(ReplyAddress.objects.values_list("user__username", flat=True)) == ["dee"]
