import json

import pytest

from accounts.models import User
from games.mail.inbound import handle, receive
from games.models import InboundMail
from tests.support.match import DAY, rigged
from tests.support.paths import DATA

SAMPLES = DATA / "mail"
EXPECTED = json.loads((SAMPLES / "expected.json").read_text())


def last_bid(match):
    bid = match.view()["round"]["bids"][-1]
    return bid["seat"], bid["quantity"], bid["face"]


@pytest.mark.parametrize("name", EXPECTED)
def test_each_sample_has_its_expected_result(match, mail, dee, name):
    raw = (SAMPLES / name).read_bytes().replace(b"{FROM}", mail.to.encode()).replace(b"{TO}", mail.reply_to.encode())
    assert receive.receive(raw, [])
    result = EXPECTED[name]["result"]
    assert last_bid(match) == ((1, 3, 4) if result == "move" else (0, 2, 6))
    assert dee.inbox.headlines() == (["Nothing was played"] if result == "help" else [])
    assert dee.get("/me")["email_bounce"] is None


def test_the_address_and_the_sender_match_in_any_case(match, mail):
    assert receive.receive(mail.reply("three fours", sender="Dee <DEE@Example.ORG>"), [mail.reply_to.upper()])
    assert last_bid(match) == (1, 3, 4)


def test_an_address_that_we_never_gave_out_is_not_ours(mail):
    forged = "play-" + "0" * 22 + "@perudo.localhost"
    assert (receive.is_ours(forged), receive.receive(mail.reply("3x4"), [forged])) == (False, False)


def test_another_sender_plays_nothing_and_only_the_owner_is_notified_once(match, mail, dee, mailoutbox):
    for _ in range(2):
        dee.inbox.reply(mail, "3x4", sender="mallory@example.org", Reply_To="mallory@example.org")
    assert "an address other than this one" in dee.inbox.one().text
    assert (match.view()["turn"], {message.to[0] for message in mailoutbox}) == (1, {mail.to})


def test_after_a_change_of_address_the_old_one_cannot_play(match, mail, dee):
    assert dee.send("PATCH", "/me", {"email": "new@example.org"}).status == 400  # She has no other way to sign in.
    User.objects.update(password="usable")
    dee.ok("PATCH", "/me", {"email": "new@example.org"})
    dee.inbox.reply(mail, "3x4")
    dee.inbox.reply(mail, "3x4", sender="new@example.org")
    assert (match.view()["turn"], dee.inbox.headlines()) == (1, ["Your address was changed"])


@pytest.mark.parametrize(("words", "answers"), [("3x4", 0), ("1x2", 1)])
def test_a_duplicate_message_is_processed_once(match, mail, dee, words, answers):
    raw = mail.reply(words)
    for relay in (b"", b"Received: by another way\r\n"):
        receive.receive(relay + raw, [mail.reply_to])
    assert (match.view()["turn"], len(dee.inbox.new())) == (2 - answers, answers)


@pytest.mark.parametrize(
    ("words", "why"),
    [
        ("1x2", "does not beat"),
        ("20x2", "more dice than there are"),
        ("calzon 3x3", "Calzon can be declared only"),
        ("not dudo", "we never guess"),
        ("3x4\n4x4", "more than one thing"),
        ("yes", "could not find a move"),
    ],
)
def test_what_is_not_played_gets_one_answer_that_can_be_replied_to(match, mail, dee, words, why):
    dee.inbox.reply(mail, words, Message_ID="<mine@example.org>")
    answer = dee.inbox.one()
    assert why in answer.text
    assert "Your dice: 1 5 5 6 6" in answer.text
    assert (answer.headers["Auto-Submitted"], answer.headers["In-Reply-To"]) == ("auto-replied", "<mine@example.org>")
    dee.inbox.reply(answer, "3x4")
    assert (match.view()["turn"], last_bid(match)) == (2, (1, 3, 4))


def test_a_late_reply_is_never_played_in_a_new_position(match, mail, dee):
    match.play("3x2 3x3 3x4")
    dee.inbox.new()
    dee.inbox.reply(mail, "dudo")
    answer = dee.inbox.one()
    assert "moved on before your reply" in answer.text
    assert "ann bid 3×4" in answer.text
    assert match.view()["turn"] == 4


def test_a_mail_that_showed_no_position_takes_no_move(clock, dee, ann):
    match = rigged(dee, ann, clock={"on_timeout": "lose_die", "nudges": []})
    dee.inbox.new()
    clock.skip(DAY)
    timed_out = dee.inbox.one()
    match.play("1x2")
    dee.inbox.reply(timed_out, "dudo")
    assert match.view()["turn"] == 2
    assert "Nothing was played" in dee.inbox.headlines()


def test_an_old_address_takes_orders_for_its_round_and_resign_for_its_game(match, mail, dee):
    dee.inbox.reply(mail, "3x4")
    dee.inbox.reply(mail, "dudo if 6 or more")
    assert "When the bid is 6 or more, you call Doodoo." in dee.inbox.one().text
    assert match.play("5x4 9x4")["last_round"]["caller"] == 1
    dee.inbox.reply(mail, "dudo if 2 or more")
    assert (dee.inbox.headlines(), dee.get(f"{match.path}/orders")["orders"]) == (["Nothing was played"], [])
    dee.inbox.reply(mail, "resign")
    assert (match.view()["players"][1]["out"], dee.inbox.headlines()) == ("resigned", ["You are out"])


def test_a_reply_after_the_end_is_answered_with_the_result(match, mail, dee, ann, bo):
    for player in (ann, bo):
        match.play("resign", player)
    assert dee.inbox.headlines() == ["You won!"]
    dee.inbox.reply(mail, "3x4")
    assert "This game is over, and dee won." in dee.inbox.one().text


@pytest.mark.parametrize(
    ("words", "headline", "field", "value"),
    [
        ("timezone Berlin", "Your time zone is set", "timezone", "Europe/Berlin"),
        ("часовой пояс Москва", "Your time zone is set", "timezone", "Europe/Moscow"),
        ("timezone Atlantis", "Your time zone is unchanged", "timezone", "UTC"),
        ("language ru", "Будем писать по-русски", "language", "ru"),
        (
            "vacation 5 days",
            "Your vacation has begun",
            "vacation",
            {"until": "2027-01-09T12:00:00.000Z", "days_left": 25},
        ),
        ("vacation 99 days", "Your vacation is unchanged", "vacation", {"until": None, "days_left": 30}),
        ("status", "The game as it stands", "username", "dee"),
    ],
)
def test_settings_by_mail(mail, dee, words, headline, field, value):
    dee.inbox.reply(mail, words)
    assert (dee.inbox.headlines(), dee.get("/me")[field]) == ([headline], value)


def test_a_mail_on_every_bid_lets_a_player_call_jonti_out_of_turn(match, mail, dee):
    dee.inbox.reply(mail, "every bid on")
    dee.inbox.reply(mail, "3x4")
    dee.inbox.new()
    match.play("5x6")
    told = dee.inbox.one()
    dee.inbox.reply(told, "Jonti!")
    assert (told.headline, match.view()["last_round"]["gainer"]) == ("bo has bid", 1)


def test_any_reply_takes_a_seat_back_from_the_substitute(clock, dee, ann):
    match = rigged(ann, dee, visibility="private", clock={"nudges": []})
    match.play("1x2")
    dee.inbox.new()
    clock.run(DAY / 2)
    ann.post(f"{match.path}/substitute", {"seat": 1})
    dee.inbox.reply(dee.inbox.one(), "status")
    assert not match.view()["players"][1]["substituted"]


def test_our_own_mail_and_one_with_no_return_path_are_ignored(match, mail, dee):
    receive.receive(mail.raw, [mail.reply_to])
    receive.receive(mail.reply("3x4"), [mail.reply_to], null_sender=True)
    assert (match.view()["turn"], dee.inbox.new()) == (1, [])


def test_a_reply_that_raises_is_stored_and_played_later(clock, match, mail, dee, monkeypatch):
    with monkeypatch.context() as broken:
        broken.setattr(handle, "execute_command", lambda *arguments: 1 / 0)
        dee.inbox.reply(mail, "3x4")
    clock.skip(60)
    receive.retry_failed()
    assert (last_bid(match), InboundMail.objects.get().raw) == ((1, 3, 4), b"")
