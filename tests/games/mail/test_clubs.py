"""A club by mail: its invitation, its news, and the replies `join`, `standings` and `leave club`."""

import pytest

from games.mail.compose import groups
from perudo_api.outbox.models import Notification
from tests.support.mail import MailPlayer
from tests.support.match import DAY
from tests.support.tournament import Contest, new_club


@pytest.fixture
def club(ann, dee):
    """The path of ann's private club, of which dee is a member."""
    club = ann.post("/clubs", {"name": "Office", "access": "private", "description": "Third <floor>"})
    dee.post(f"/invitations/{club['join_code']}/accept")
    return f"/clubs/{club['id']}"


def members(owner, club):
    return sorted(row["user"]["username"] for row in owner.all(f"{club}/members"))


def test_a_stranger_joins_the_club_and_its_tournament_and_leaves_by_mail(ann, club, inbox):
    ann.post(f"{club}/invitations", {"email": "zoe@example.org"})
    zoe = inbox("zoe@example.org")
    invitation = zoe.one()
    assert "Third &lt;floor&gt;" in invitation.html
    welcome = zoe.ask(invitation, "join")
    assert (welcome.headline, members(ann, club)) == ("You are a member of the club", ["ann", "dee", "zoe"])
    assert "No game of this season has finished yet." in zoe.ask(welcome, "standings").text
    contest = Contest(ann, club=club.split("/")[2], visibility="private")
    offer = zoe.one()
    assert (offer.headline, offer.button("Join the tournament")[1]) == ("A new tournament has been announced", "join")
    joined = zoe.ask(zoe.ask(offer, "help"), "Join")
    assert (joined.headline, contest.view()["players"]) == ("You are in the tournament", 1)
    question = zoe.ask(joined, "leave the club")
    assert (question.headline, len(members(ann, club))) == ("Leave the club?", 3)
    assert zoe.ask(question, "yes").headline == "You have left the club"
    assert (members(ann, club), contest.view()["players"]) == (["ann", "dee"], 1)
    assert "You are not a member of this club." in zoe.ask(welcome, "standings").text


def test_an_announcement_stays_text_and_is_not_sent_once_deleted_or_to_someone_removed(ann, dee, club):
    deleted = ann.post(f"{club}/announcements", {"text": "Oops"})
    ann.ok("DELETE", f"{club}/announcements/{deleted['id']}")
    ann.post(f"{club}/announcements", {"text": "<b>Cake</b> {name}\n\nleave club"})
    mail = dee.inbox.one()
    assert (mail.headers["Subject"], mail.headline) == ("Perudo: Office", "An announcement from ann")
    assert "<b>Cake</b> {name}\n\nleave club" in mail.text
    assert "<b>" not in mail.html
    assert "passes it on to nobody" in dee.inbox.ask(mail, "I will bring some too").text
    ann.post(f"{club}/announcements", {"text": "Secret"})
    ann.ok("DELETE", f"{club}/members/dee")
    removed = dee.inbox.one()
    assert removed.headline == "An organiser has removed you from the club"
    assert (club in removed.text, "Your games and tournaments go on." in removed.text) == (False, True)


def test_applications_roles_seasons_and_closing(clock, dee, mailoutbox):
    eve, zed = (MailPlayer(name, clock, mailoutbox) for name in ("eve", "zed"))
    club = "/clubs/" + dee.post("/clubs", {"name": "Office", "access": "request"})["id"]
    for player in (eve, zed):
        player.post(f"{club}/join")
    applications = dee.inbox.new()
    assert sorted(mail.headline for mail in applications) == [
        f"{name} has asked to join the club" for name in ("eve", "zed")
    ]
    assert "You own this club." in dee.inbox.ask(applications[0], "leave club").text
    dee.ok("DELETE", f"{club}/members/zed")
    assert zed.inbox.headlines() == ["Your request to join the club was turned down"]
    for method, path, body, headline in (
        ("PUT", "/members/eve", {"role": "member"}, "You have been admitted to the club"),
        ("PUT", "/members/eve", {"role": "organiser"}, "You are now an organiser of the club"),
        ("POST", "/seasons", {}, "Season 2 has begun"),
        ("POST", "/close", {}, "The club has been closed"),
    ):
        dee.ok(method, club + path, body)
        assert eve.inbox.headlines() == [headline]


def test_a_game_that_an_organiser_sets_up(clock, ann, dee, mailoutbox):
    boss, eve = (MailPlayer(name, clock, mailoutbox) for name in ("boss", "eve"))
    made = boss.post("/clubs", {"name": "Office", "access": "private"})
    club = f"/clubs/{made['id']}"
    for player in (dee, eve):
        player.post(f"/invitations/{made['join_code']}/accept")

    def set_up():
        return boss.post(f"{club}/games", {"players": ["dee", "eve"]})["id"], dee.inbox.one(), eve.inbox.one()

    game, for_dee, for_eve = set_up()
    assert for_dee.headline == "boss has set up a club game for you"
    assert for_dee.headers["Subject"] == f"Perudo: game with eve ({game[:6]})"
    assert "of the club “Office”, with eve." in for_dee.text
    assert "Yet to answer: eve." in dee.inbox.ask(for_dee, "accept").text
    eve.inbox.ask(for_eve, "decline")
    assert boss.inbox.headlines() == ["eve has declined a game that you set up"]
    boss.post(f"{club}/games/{game}/cancel")
    assert "An organiser has cancelled it." in dee.inbox.one().text

    game, for_dee, for_eve = set_up()
    dee.inbox.reply(for_dee, "accept")
    eve.inbox.reply(for_eve, "accept")
    eve.inbox.reply(for_eve, "resign")
    [result] = [mail for mail in dee.inbox.new() if mail.headline == "You won!"]
    assert "season 1:\n1. dee (you): 1 from 1 game\n2. eve: 0 from 1 game" in dee.inbox.ask(result, "standings").text


def test_a_push_or_a_webhook_names_the_group_and_leaves_out_an_announcements_text(ann, bo, dee, club):
    announcement = ann.post(f"{club}/announcements", {"text": "Cake"})
    row = Notification.objects.get(kind="club")
    row.channel = "webhook"
    alert = groups.compose(row)
    assert (alert.title, alert.text) == ("Perudo: Office", "An announcement from ann")
    assert alert.data.pop("url").endswith(f"/api/v1{club}")
    assert alert.data.pop("page").endswith(club)
    assert alert.data == {"club": club.split("/")[2], "what": "announcement", "announcement": announcement["id"]}
    code = ann.post(f"{club}/invitations", {"email": "zoe@example.org"})["code"]
    row = Notification.objects.get(kind="group_invitation")
    row.channel = "webpush"
    assert groups.compose_invitation(row).data["page"].endswith(f"/join/{code}")


@pytest.mark.parametrize("admitted", [False, True])
def test_a_newcomer_is_offered_a_tournament_that_was_announced_before(clock, ann, bo, cy, club, mailoutbox, admitted):
    made = ann.ok("PATCH", club, {"access": "request"})
    for player in (bo, cy):
        player.post(f"/invitations/{made['join_code']}/accept")
    Contest(ann, [bo, cy], club=made["id"]).start(clock)
    contest, zed = Contest(ann, format="knockout", club=made["id"]), MailPlayer("zed", clock, mailoutbox)
    zed.post(f"{club}/join" if admitted else f"/invitations/{made['join_code']}/accept")
    ann.ok("PUT", f"{club}/members/zed", {"role": "member"})
    [offer] = [mail for mail in zed.inbox.new() if mail.headline == "A new tournament has been announced"]
    assert "With 5 players, it lasts about 21 days at most. More players can add rounds." in offer.text
    zed.inbox.ask(offer, "join")
    assert contest.standings("games") == [("zed", 0)]


def test_a_join_in_reply_to_other_news_offers_the_tournament(ann, dee, club):
    contest = Contest(ann, club=club.split("/")[2])
    dee.inbox.one()
    ann.post(f"{club}/announcements", {"text": "Please join the cup"})
    offer = dee.inbox.ask(dee.inbox.one(), "join")
    assert ("“Winter” takes entries" in offer.text, contest.standings()) == (True, [])
    assert dee.inbox.ask(offer, "join").headline == "You are in the tournament"


def test_a_new_season_gives_its_name_and_the_last_ones_standings(clock, ann, dee, club):
    game = ann.post(f"{club}/games")["id"]
    dee.post(f"/games/{game}/join")
    ann.post(f"/games/{game}/moves", {"type": "resign"})
    dee.inbox.new()
    clock.skip(1)
    ann.post(f"{club}/seasons", {"name": "Spring"})
    text = dee.inbox.one().text
    assert ("“Spring”" in text, "season 1:\n1. dee (you): 1 from 1 game" in text) == (True, True)


def test_an_organiser_is_told_that_a_game_they_set_up_has_expired(clock, ann, bo, dee):
    dee.post(f"{new_club(dee, ann, bo)}/games", {"players": ["ann", "bo"]})
    clock.run(14 * DAY + 1)
    assert dee.inbox.one().headline.startswith("A game that you set up was cancelled")


def test_the_owner_gets_the_news_of_a_tournament_whose_creator_has_gone(clock, ann, bo, cy, dee):
    club = new_club(dee, ann, bo, cy)
    dee.ok("PUT", f"{club}/members/ann", {"role": "organiser"})
    contest = Contest(ann, [bo, cy], club=club.split("/")[2]).start(clock)
    dee.inbox.new()
    ann.post(f"{club}/leave")
    bo.post(f"{contest.path}/withdraw")
    assert sorted(dee.inbox.headlines()) == ["The tournament is over", "bo has withdrawn from the tournament"]
    assert dee.get(contest.path)["players"] == 2
