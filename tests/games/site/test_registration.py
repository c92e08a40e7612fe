"""Who may make an account, by each way of making one."""

import pytest

from accounts.models import SiteInvitation, User
from games.engine.dice import MAX_ENTROPY_LENGTH
from games.moderation import sanctions
from games.retention import delete_old_rows
from games.site.invitations import invite_addresses, link_of, make_link, revoke
from tests.support.client import PASSWORD, Client, new_player
from tests.support.match import DAY, Match
from tests.support.tournament import Contest, new_club


def sign_up(name="zoe", headers=None, **fields):
    return Client().send("POST", "/accounts", {"username": name, "password": PASSWORD} | fields, **headers or {})


def outcome(answer):
    return answer.status, answer.json.get("reason")


MADE, NEEDED, BAD = (201, None), (403, "invitation_needed"), (403, "bad_invitation")


@pytest.mark.parametrize(
    ("mode", "guest", "others"),
    [("open", MADE, MADE), ("no_guests", (403, "no_guests"), MADE), ("invite", NEEDED, NEEDED)],
)
def test_each_mode(anyone, settings, mode, guest, others):
    settings.REGISTRATION = mode
    assert outcome(anyone.send("POST", "/accounts", {"kind": "guest"})) == guest
    assert outcome(sign_up()) == outcome(sign_up("robo", kind="program")) == others
    assert outcome(sign_up("yan", {"Idempotency_Key": "k" * 20})) == others
    site = anyone.get("/site")
    assert (site["registration"], "guests" in site["features"]) == (mode, mode == "open")


def test_a_stranger_does_not_learn_that_a_name_is_taken(closed, ann):
    assert outcome(sign_up("ann")) == NEEDED
    assert [outcome(sign_up("ann", invitation=code)) for code in ("nonsense", "ж", "/")] == [BAD] * 3


def test_a_mailed_invitation_makes_one_account_with_its_address_verified(closed, inbox, anyone):
    zoe = inbox("Zoe@example.org")
    invite_addresses(staff=None, text="Zoe <Zoe@example.org>")
    mail = zoe.one()
    link = mail.link("invite")
    assert (mail.headers["Subject"], mail.headline) == ("Perudo: your invitation", "You are invited to Perudo")
    assert anyone.get(f"/site/invitations/{link.rpartition('/')[2]}")["email"] == zoe.address
    assert sign_up(password="short", invitation=link).status == 400
    first, retry = (sign_up(invitation=f" {link}/ ", headers={"Idempotency_Key": "k"}).json for _ in range(2))
    assert (first["id"], first["email"], first["email_verified"], zoe.new()) == (retry["id"], zoe.address, True, [])
    assert outcome(sign_up("yan", invitation=link)) == BAD


def test_an_invitation_verifies_no_other_address(closed, clock):
    [invitation] = invite_addresses(staff=None, text="zoe@example.org").made
    account = sign_up(invitation=invitation.code.upper(), email="yan@example.org").json
    assert (account["email"], account["email_verified"]) == ("yan@example.org", False)


def test_a_link_ends_when_it_is_used_up_revoked_or_old(closed, clock, boss, anyone):
    two, revoked, old = (make_link(staff=None, max_uses=2, days=1) for _ in range(3))
    assert outcome(anyone.send("POST", "/accounts", {"kind": "guest", "invitation": two.code})) == (403, "no_guests")
    assert sign_up("boss", invitation=two.code).status == 400  # A failure uses nothing up.
    assert [outcome(sign_up(name, invitation=link_of(two))) for name in ("zoe", "yan", "xia")] == [MADE, MADE, BAD]
    revoke(staff=boss.user, invitation_id=revoked.pk)
    assert outcome(sign_up("xia", invitation=revoked.code)) == BAD
    clock.skip(DAY)
    assert outcome(sign_up("xia", invitation=old.code)) == BAD
    assert anyone.send("GET", f"/site/invitations/{old.code}").status == 404
    clock.skip(91 * DAY)
    delete_old_rows()
    assert not SiteInvitation.objects.exists()


def test_a_games_link_admits_only_as_many_as_it_seats(closed, ann, anyone):
    game = ann.post("/games", {"seats": 2, "auto_start": False, "visibility": "private"})
    code = game["join_code"]
    assert anyone.get(f"/invitations/{code}")["invited_by"]["username"] == "ann"
    assert Client(sign_up(invitation=code).json["token"]).get(f"/games/{game['id']}")["you"]["seat"] == 1
    assert sign_up("yan", invitation=code).refusal == (409, "game_full")
    ann.post(f"/games/{game['id']}/start")
    assert outcome(sign_up("yan", invitation=code)) == BAD
    assert anyone.send("GET", f"/invitations/{code}").status == 401
    assert User.objects.count() == 2


def test_a_groups_link_admits_while_the_group_can_be_joined(closed, clock, ann, bo):
    club, cup = new_club(ann), Contest(ann, [ann, bo])
    code = ann.get(club)["join_code"]
    assert Client(sign_up(invitation=code).json["token"]).get(club)["you"]["role"] == "member"
    assert Client(sign_up("yan", invitation=cup.code).json["token"]).get(cup.path)["you"]["playing"]
    newer = ann.post(f"{club}/join-code")["join_code"]
    cup.start(clock)
    ann.post(f"{club}/close")
    assert [outcome(sign_up("xia", invitation=dead)) for dead in (code, newer, cup.code)] == [BAD] * 3


def test_a_personal_code_admits_one_stranger_and_only_if_it_went_to_an_address(closed, ann, bo):
    club = new_club(ann)
    by_name, by_address = (
        ann.post(f"{club}/invitations", who)["code"] for who in ({"username": "bo"}, {"email": "zoe@example.org"})
    )
    assert outcome(sign_up(invitation=by_name)) == BAD
    assert [outcome(sign_up(name, invitation=by_address)) for name in ("zoe", "yan")] == [MADE, BAD]
    assert not User.objects.get(username="zoe").email_verified  # The inviter knows this code too.


@pytest.mark.parametrize("way", ["reply", "link"])
@pytest.mark.parametrize("to", ["game", "club", "tournament"])
def test_a_members_invitation_by_mail_still_works(closed, inbox, ann, anyone, to, way):
    make = {
        "game": lambda: Match(ann, seats=3).path,
        "club": lambda: new_club(ann),
        "tournament": lambda: Contest(ann).path,
    }
    zoe = inbox("zoe@example.org")
    ann.post(f"{make[to]()}/invitations", {"email": zoe.address})
    if way == "reply":
        zoe.reply(zoe.one(), "accept")
    else:
        assert anyone.post(f"/invitations/{zoe.one().link('join').rpartition('/')[2]}/claim")["token"]
    assert User.objects.get(email=zoe.address).email_verified


def test_a_banned_members_invitations_admit_nobody(closed, inbox, ann, boss, anyone):
    ann.user.set_password(PASSWORD)
    ann.user.save()
    groups = [new_club(ann), Contest(ann).path]
    zoe, codes = inbox("zoe@example.org"), [ann.get(path)["join_code"] for path in groups]
    for path in [*groups, Match(ann, new_player("bo"), seats=4).path]:
        ann.post(f"{path}/invitations", {"email": zoe.address})
    mails = zoe.new()
    mailed = [mail.link("join").rpartition("/")[2] for mail in mails]
    ban = sanctions.impose(staff=boss.user, player=ann.user, kind="ban", reason="Spam")
    assert [outcome(sign_up(invitation=code)) for code in codes + mailed] == [BAD] * 5
    assert [anyone.send("GET", f"/invitations/{code}").status for code in codes + mailed] == [401] * 5
    assert [outcome(anyone.send("POST", f"/invitations/{code}/claim")) for code in mailed] == [NEEDED] * 3
    assert [zoe.ask(mail, "accept").headline for mail in mails] == ["This site is by invitation only"] * 3
    sanctions.lift(staff=boss.user, sanction_id=ban.pk, reason="A mistake")
    assert outcome(sign_up("yan", invitation=codes[0])) == MADE
    ann.post("/me/deletion", {"password": PASSWORD})
    assert [outcome(sign_up(invitation=code)) for code in mailed] == [BAD] * 3


def test_joining_a_game_by_signing_up_adds_entropy(closed, ann):
    game = ann.post("/games", {"seats": 2})
    link = f"https://example.org/join/{game['join_code']}#top"
    for bad in ("two\nlines", "x" * (MAX_ENTROPY_LENGTH + 1)):
        assert list(sign_up(invitation=link, entropy=bad).json["errors"]) == ["entropy"]
    longest = " x".ljust(MAX_ENTROPY_LENGTH)
    assert outcome(sign_up(invitation=link, entropy=longest)) == MADE
    assert ann.get(f"/games/{game['id']}")["fairness"]["entropy"] == [longest]


def test_mail_to_the_public_address_makes_no_account_and_names_no_player(closed, inbox, ann):
    zoe = inbox("zoe@example.org")
    answers = set()
    for words in ("new game with ann", "new game with nobody", "hello"):
        zoe.write(words)
        answers.add((answer := zoe.one()).text)
    assert (len(answers), answer.headline) == (1, "This site is by invitation only")
    assert zoe.ask(answer, "new game with ann").headline == "This site is by invitation only"
    assert "new game" not in zoe.ask(answer, "help").text
    assert User.objects.count() == 1


def test_a_question_asked_before_the_site_was_closed_admits_nobody(inbox, ann, settings):
    zoe = inbox("zoe@example.org")
    zoe.write("new game with ann")
    question, settings.REGISTRATION = zoe.one(), "invite"
    assert zoe.ask(question, "yes").headline == "This site is by invitation only"
    assert User.objects.count() == 1


def test_someone_invited_to_the_site_can_start_by_mail(closed, inbox, ann):
    zoe = inbox("zoe@example.org")
    invite_addresses(staff=None, text=zoe.address)
    link = zoe.one().link("invite")
    zoe.write("new game with ann")
    assert "You play as zoe" in zoe.ask(zoe.one(), "yes").text
    assert outcome(sign_up("yan", invitation=link)) == BAD


def test_an_invitation_to_the_site_is_accepted_by_a_reply(closed, inbox, ann):
    zoe = inbox("zoe@example.org")
    invite_addresses(staff=None, text=zoe.address, language="ru")
    invitation = zoe.one()
    assert "ничего не" in zoe.ask(invitation, "no").text
    in_english = zoe.ask(invitation, "language en")
    assert "reply with just “accept”" in zoe.ask(in_english, "Hi Bob, when do we start?").text
    assert User.objects.count() == 1
    welcome = zoe.ask(invitation, "Accept")
    assert (welcome.headline, User.objects.get(email=zoe.address).email_verified) == ("У вас есть аккаунт", True)
    assert zoe.ask(invitation, "accept").headline == welcome.headline
    assert (User.objects.count(), outcome(sign_up("yan", invitation=invitation.link("invite")))) == (2, BAD)
    zoe.ask(welcome, "new game with ann")
    assert len(ann.all("/me/invitations")) == 1


def test_a_reply_to_a_revoked_invitation_makes_no_account(closed, inbox, boss):
    zoe = inbox("zoe@example.org")
    [made] = invite_addresses(staff=None, text=zoe.address).made
    invitation = zoe.one()
    revoke(staff=boss.user, invitation_id=made.pk)
    assert zoe.ask(invitation, "accept").headline == "This site is by invitation only"
    assert not User.objects.filter(email=zoe.address).exists()


def test_a_sign_in_link_makes_no_account(closed, inbox, anyone):
    anyone.post("/tokens/links", {"email": "zoe@example.org"})
    assert (inbox("zoe@example.org").new(), User.objects.count()) == ([], 0)


def test_a_guest_from_before_plays_on_and_can_register(anyone, ann, settings):
    guest = Client(anyone.post("/accounts", {"kind": "guest"})["token"])
    match = Match(guest, ann)
    settings.REGISTRATION = "invite"
    match.play("1x2 2x2")
    assert guest.post("/me/registration", {"password": PASSWORD})["kind"] == "person"


def test_an_invitation_is_exported_and_deleted_with_its_account(closed, clock):
    [invitation] = invite_addresses(staff=None, text="zoe@example.org").made
    zoe = Client(sign_up(invitation=invitation.code).json["token"])
    [exported] = zoe.get("/me/export")["site_invitations"]
    assert (exported["email"], exported["status"]) == ("zoe@example.org", "used")
    zoe.post("/me/deletion", {"password": PASSWORD})
    assert not SiteInvitation.objects.exists()
