import pytest

from accounts.models import User
from games.models import Invitation
from tests.support.mail import Inbox
from tests.support.match import Match


@pytest.fixture
def stranger(clock, mailoutbox):
    return Inbox("Zoe.Smith@example.org", clock, mailoutbox)


@pytest.fixture
def match(ann):
    return Match(ann, seats=2, visibility="private")


def invite(match, **whom):
    return match.players[0].send("POST", f"{match.path}/invitations", whom)


def test_a_stranger_takes_a_seat_by_replying(match, stranger, ann):
    ann.ok("PATCH", "/me", {"timezone": "Europe/Berlin"})
    invite(match, email=stranger.address)
    mail = stranger.one()
    assert (mail.headline, User.objects.count()) == ("ann invites you to play Perudo", 1)
    stranger.reply(mail, "What is this?")
    stranger.reply(stranger.one(), "Yes")
    game, user = match.view(), User.objects.get(email=stranger.address)
    assert (game["status"], game["players"][1]["user"]["username"]) == ("active", "Zoe")
    assert (user.email_verified, user.has_usable_password(), user.timezone) == (True, False, "Europe/Berlin")
    assert "You have a seat" in stranger.headlines()
    stranger.reply(mail, "accept")
    assert (stranger.headlines(), User.objects.count()) == (["The game as it stands"], 2)


def test_an_invitation_can_be_in_russian(match, stranger):
    invite(match, email=stranger.address, language="ru")
    stranger.reply(stranger.one(), "Принимаю")
    assert "Вы за столом" in stranger.headlines()


def test_a_seat_is_held_until_it_is_declined(match, stranger, bo):
    invite(match, email=stranger.address)
    accept = f"/invitations/{match.view()['join_code']}/accept"
    assert (bo.send("POST", accept).refusal, match.view()["held_seats"]) == ((409, "game_full"), 1)
    assert invite(match, username="bo").refusal == (409, "game_full")
    mail = stranger.one()
    stranger.reply(mail, "No, thanks")
    assert bo.post(accept)["status"] == "active"
    stranger.reply(mail, "accept")
    assert set(stranger.headlines()) == {"You have declined", "The game has started without you"}
    assert not User.objects.filter(email=stranger.address).exists()


def test_a_withdrawn_invitation_seats_nobody(match, stranger, ann):
    sent = invite(match, email=stranger.address).json
    mail = stranger.one()
    ann.ok("DELETE", f"{match.path}/invitations/{sent['id']}")
    stranger.reply(mail, "accept")
    assert (stranger.headlines(), match.view()["held_seats"]) == (["The invitation is no longer open"], 0)


def test_an_invitation_by_name_is_for_that_user_alone(match, dee, bo):
    assert invite(match, username="DEE").json == invite(match, username="dee").json
    [received] = dee.all("/me/invitations")
    assert (received["invited_by"]["username"], received["free_seats"], len(dee.inbox.new())) == ("ann", 1, 1)
    assert bo.send("POST", f"/invitations/{received['code']}/accept").status == 404
    assert dee.post(f"{match.path}/join")["status"] == "active"
    assert dee.all("/me/invitations") == []


def test_the_code_in_a_mailed_invitation_works_once(ann, stranger, bo, cy, anyone):
    match = Match(ann, seats=3, visibility="private")
    invite(match, email=stranger.address)
    code = Invitation.objects.get().code
    assert code in stranger.one().text
    assert [player.send("POST", f"/invitations/{code}/accept").status for player in (bo, bo, cy)] == [200, 200, 404]
    anyone.post(f"/invitations/{code}/decline")
    assert [(sent["status"], sent["email"]) for sent in bo.all(f"{match.path}/invitations")] == [("accepted", None)]


def test_an_invitation_does_not_show_whether_an_address_has_an_account(ann, dee, eve, stranger):
    match = Match(ann, eve, seats=5)
    answers = [invite(match, email=address).json for address in (stranger.address, dee.user.email, eve.user.email)]
    assert {(answer["user"], answer["status"]) for answer in answers} == {(None, "pending")}
    dee.inbox.reply(dee.inbox.one(), "accept")
    assert match.view(dee)["you"]["seat"] == 2


@pytest.mark.parametrize(
    "whom", [{}, {"username": "nobody"}, {"username": "ann"}, {"email": "x"}, {"username": "a", "email": "a@b.org"}]
)
def test_a_bad_invitation_holds_no_seat(match, whom):
    assert (invite(match, **whom).refusal, match.view()["held_seats"]) == ((400, "invalid"), 0)


def test_only_the_host_invites(ann, bo):
    assert bo.send("POST", f"{Match(ann, bo, seats=3).path}/invitations", {"username": "ann"}).refusal == (
        403,
        "forbidden",
    )


def test_a_stranger_can_stop_invitations(match, stranger, ann, client):
    invite(match, email=stranger.address)
    client.post(stranger.one().link("unsubscribe"), {"List-Unsubscribe": "One-Click"})
    assert invite(Match(ann, seats=2), email=stranger.address).status == 201
    assert stranger.new() == []


@pytest.mark.parametrize("words", ["accept", "decline"])
def test_a_player_who_has_a_seat_frees_the_one_held_for_their_address(ann, dee, words):
    match = Match(ann, dee, seats=3)
    invite(match, email=dee.user.email)
    dee.inbox.reply(dee.inbox.one(), words)
    assert (match.view()["held_seats"], len(match.view()["players"])) == (0, 2)


def test_a_player_by_mail_can_leave_a_lobby(ann, stranger):
    match = Match(ann, seats=3)
    invite(match, email=stranger.address)
    stranger.reply(stranger.one(), "accept")
    stranger.reply(stranger.one(), "resign")
    assert (stranger.headlines(), len(match.view()["players"])) == (["You have left the game"], 1)


@pytest.mark.parametrize(("turn_seconds", "by_mail"), [(60, False), (3600, True)])
def test_an_invitation_links_to_its_own_seat_in_the_web_client(clock, ann, bo, mailoutbox, turn_seconds, by_mail):
    game = ann.post("/games", {"clock": {"turn_seconds": turn_seconds}})
    ann.post(f"/games/{game['id']}/invitations", {"email": "far@example.org"})
    mail = Inbox("far@example.org", clock, mailoutbox).one()
    assert f'href="{mail.link("join")}"' in mail.html
    assert ("body=accept" in mail.html) == by_mail
    assert bo.post(f"/invitations/{mail.link('join').rpartition('/')[2]}/accept")["status"] == "active"
