"""Ordinary things to write that look like commands, and signatures that look like second thoughts."""

import pytest

from tests.support.match import DAY, rigged

SLOGAN = "\n\nDee Lee\nAcme Ltd\n+44 20 7946 0958\nBuilding a better tomorrow"


@pytest.mark.parametrize(
    "words",
    [
        *("Скажи пожалуйста, у меня тройка и пятёрка, что лучше ставить?", "Say I have two fives, what should I bid?"),
        *("Say that again?", "Скажи как сдаться", "Чат не работает, что делать?", "3x4\n\nSay hi to your mum for me"),
        *("Hi Ann,\n\nPlease resign.\n\nDee", "Hi Bo,\nResign!\nDee", "Please resign", "Vacation", "Name changed"),
        *("Well played, liar!", "Good game, you liar", "Merry Christmas, you liar!", "Talk soon, I'll call"),
        "3x4\n\nPlease ignore this email, sent in error, wrong recipient",
        "3x4\n\nThis message was sent in error, please disregard and notify the sender",
        "3x4\n\nDee\nPlease Disregard",
    ],
)
def test_nothing_happens_without_a_yes(match, mail, dee, words):
    before = match.view(dee), dee.get("/me")
    dee.inbox.ask(mail, words)
    assert ((match.view(dee), dee.get("/me")), dee.all(f"{match.path}/chat")) == (before, [])


def test_a_question_for_the_table_is_posted_after_a_yes_or_with_a_colon(match, mail, dee):
    dee.inbox.ask(dee.inbox.ask(mail, "say who is next?"), "yes")
    dee.inbox.ask(mail, "say: anyone there?")
    assert [message["text"] for message in dee.all(f"{match.path}/chat")] == ["who is next?", "anyone there?"]


@pytest.mark.parametrize("signature", [SLOGAN, "\n\nSent from a tiny keyboard", "\n-- \nDee\nЛучше меньше, да лучше"])
def test_a_signature_is_learnt_from_the_yes(match, mail, dee, signature):
    dee.inbox.reply(dee.inbox.ask(mail, f"3x4{signature}"), f"yes{signature}")
    match.play("3x5 3x6")
    mail = dee.inbox.one()
    assert dee.inbox.ask(mail, f"4x4{signature}\nNo, wait").headline == "Did you mean 4×4?"
    dee.inbox.reply(mail, f"4x4{signature}")
    assert (match.view()["turn"], dee.inbox.new()) == (5, [])


@pytest.mark.parametrize("command", ["3x4", "resign"])
def test_sending_the_same_words_twice_does_not_make_a_signature_of_them(match, mail, dee, command):
    for _ in range(2):
        mail = dee.inbox.ask(mail, f"{command}\n\nDee\nonly joking, of course")
    assert match.view()["turn"] == 1


def test_an_invitee_who_is_not_understood_is_told_so_and_can_stop_our_mail(inbox, ann):
    zoe, path = inbox("zoe@example.org"), f"/games/{ann.post('/games')['id']}"
    ann.post(f"{path}/invitations", {"email": zoe.address})
    answer = zoe.ask(zoe.one(), f"accept{SLOGAN}")
    assert (answer.headline, "List-Unsubscribe" in answer.headers) == ("We did not understand your answer", True)
    zoe.reply(answer, f"accept{SLOGAN}")
    assert ann.get(path)["status"] == "active"


def test_a_no_to_a_mail_that_asked_nothing_keeps_the_seat(dee, ann):
    path = f"/games/{ann.post('/games', {'seats': 3})['id']}"
    ann.post(f"{path}/invitations", {"username": "dee"})
    question = dee.inbox.ask(dee.inbox.ask(dee.inbox.one(), "accept"), "No")
    assert len(ann.get(path)["players"]) == 2
    assert (dee.inbox.ask(question, "yes").headline, len(ann.get(path)["players"])) == ("You have left the game", 1)


def test_a_no_closes_the_question(match, mail, dee):
    question = dee.inbox.ask(mail, "Three fours... tempting")
    dee.inbox.ask(question, "no")
    assert ("already" in dee.inbox.ask(question, "ok").text, match.view()["turn"]) == (True, 1)


def test_after_the_game_nobody_is_asked_for_a_move(dee, ann):
    rigged(dee, ann).play("resign", ann)
    over = dee.inbox.one()
    assert "no command in your reply" in dee.inbox.ask(over, "Thanks for the game!").text
    offered = dee.inbox.ask(over, "gg, rematch?")
    assert (offered.headline, "with ann" in offered.headers["Subject"]) == ("You have offered a rematch", True)


def test_the_answer_to_a_vacation_shows_the_new_deadline(match, mail, dee):
    assert "Please move by Sunday, 10 January" in dee.inbox.ask(mail, "vacation 5 days").text
    assert "in the past" in dee.inbox.ask(mail, "vacation until 3 January").text


def test_under_a_games_number_chat_is_posted_and_a_resignation_is_asked_about(dee, ann):
    dee.ok("PATCH", "/me", {"digest_at": "18:00"})
    games = [rigged(dee, ann, clock={"turn_seconds": days * DAY}) for days in (3, 4)]
    dee.inbox.write("", Subject="Games")
    listed = dee.inbox.one()
    question = dee.inbox.ask(listed, "1: resign\n2: 3x4\nsay hello")
    assert [message["text"] for message in ann.all(f"{games[1].path}/chat")] == ["hello"]
    assert [game.view()["turn"] for game in games] == [0, 1]
    assert (dee.inbox.ask(question, "yes").headline, games[0].view()["status"]) == ("You have resigned", "finished")
