"""A move that is only likely is played after a yes, once, and only on the position that it answered."""

import json

import pytest

from games.engine.moves import DUDO, bid
from games.engine.orders import Order
from games.mail import questions
from games.mail.inbound.receive import receive
from games.mail.parse import commands
from tests.support.match import rigged
from tests.support.paths import DATA

SAMPLES = DATA / "mail-hard"
EXPECTED = json.loads((SAMPLES / "expected.json").read_text())
MUSING = "Three fours... tempting. Let me sleep on it."


def moves(match):
    return [
        {"type": "bid", "quantity": event["quantity"], "face": event["face"]}
        if event["type"] == "bid_made"
        else {"type": event["call"]}
        for event in match.events("bid_made", "round_ended")
    ]


@pytest.mark.parametrize("name", EXPECTED)
def test_a_hard_sample(dee, ann, name):
    expected = EXPECTED[name]
    match = rigged(ann, dee) if "standing" in expected else rigged(dee, ann)
    if standing := expected.get("standing"):
        match.play(f"{standing['quantity']}x{standing['face']}")
    mail, before, account = dee.inbox.one(), moves(match), (dee.get("/me"), dee.get("/me/preferences"))
    raw = (SAMPLES / name).read_bytes().replace(b"{FROM}", mail.to.encode()).replace(b"{TO}", mail.reply_to.encode())
    assert receive(raw, [mail.reply_to])
    answers = [answer for answer in dee.inbox.new() if answer.headers["Auto-Submitted"] == "auto-replied"]
    if expected.get("may_ask") and answers:
        dee.inbox.reply(answers.pop(), "yes")
    assert moves(match) == before + ([expected["move"]] if "move" in expected else [])
    assert len(answers) == (expected["result"] == "help")
    assert bool(dee.get("/me")["email_bounce"]) == expected.get("stops_mail", False)
    assert (dee.get("/me") | {"email_bounce": None}, dee.get("/me/preferences")) == account
    assert match.view()["status"] == "active"


def test_a_yes_plays_it_once(match, mail, dee):
    question = dee.inbox.ask(mail, MUSING)
    assert (question.headline, match.view()["turn"]) == ("Did you mean 3×4?", 1)
    assert question.button("Yes") == (question.reply_to, "yes")
    dee.inbox.reply(question, "Yes please")
    assert (moves(match)[-1], dee.inbox.new()) == (bid(3, 4).as_json(), [])
    match.play("3x5 3x6")
    dee.inbox.new()
    assert dee.inbox.ask(question, "yes").headline == "That move was already played"
    assert match.view()["turn"] == 4


def test_a_yes_is_not_played_on_a_later_position(match, mail, dee):
    question = dee.inbox.ask(mail, "I suppose that makes it eight fours, all told")
    match.play("3x2 3x3 3x4")
    dee.inbox.new()
    assert "moved on" in dee.inbox.ask(question, "yes").text
    assert match.view()["turn"] == 4


def test_a_question_that_is_sent_late_is_not_put_to_the_new_position(match, mail, dee):
    dee.inbox.reply(mail, "I suppose that makes it eight fours, all told")
    match.play("3x2 3x3 3x4")
    [answer] = [each for each in dee.inbox.new() if each.headline != "It is your turn"]
    assert "moved on" in answer.text
    dee.inbox.reply(answer, "yes")
    assert match.view()["turn"] == 4


@pytest.mark.parametrize("words", ["no", "Yes, but let me think first", "not sure"])
def test_anything_but_a_yes_plays_nothing(match, mail, dee, words):
    dee.inbox.ask(dee.inbox.ask(mail, MUSING), words)
    assert match.view()["turn"] == 1


def test_a_yes_from_another_address_or_to_another_mail_plays_nothing(match, mail, dee):
    question = dee.inbox.ask(mail, MUSING)
    dee.inbox.reply(question, "yes", sender="zoe@example.org")
    dee.inbox.reply(mail, "yes")
    assert match.view()["turn"] == 1


def test_another_move_answers_the_question_too(match, mail, dee):
    dee.inbox.reply(dee.inbox.ask(mail, MUSING), "4x5")
    assert moves(match)[-1] == bid(4, 5).as_json()


def test_a_move_that_could_not_be_played_is_not_asked_about(mail, dee):
    assert "does not beat" in dee.inbox.ask(mail, "Two twos... tempting. Let me sleep on it.").text


def test_every_command_survives_being_stored():
    orders = (Order(DUDO, None, 6, None),)
    samples = [
        *(commands.Play(bid(1, 3, palifico=True), orders), commands.SetOrders(orders), commands.SetOrders(())),
        *(commands.NewGame(("bo", "cy@example.org"), 600, 2, "plain"), commands.SetVacationUntil(3, 1)),
        *(commands.SetDigest(on=True, at="08:00"), commands.Appeal("Это не я"), commands.Rematch()),
    ]
    assert [questions.from_json(json.loads(json.dumps(questions.to_json(each)))) for each in samples] == samples


def test_a_stored_question_keeps_its_meaning():
    stored = {"command": "NewGame", "players": ["bo"], "turn_seconds": None, "dice": 2, "preset": None}
    assert questions.from_json(stored) == commands.NewGame(("bo",), dice=2)


def test_spot_on_in_reply_to_a_question_is_not_taken_for_jonti(match, mail, dee):
    second = dee.inbox.ask(dee.inbox.ask(mail, MUSING), "Spot on")
    assert (second.headline, match.view()["turn"]) == ("Did you mean Jonti (exactly right)?", 1)
    dee.inbox.reply(second, "Spot on")
    assert match.view()["last_round"]["call"] == "calza"
