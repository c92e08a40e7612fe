"""The daily digest, and replies to a list of games. The clock starts at noon, and the digest is at 18:00."""

from datetime import timedelta

import pytest

from games.mail.inbound import handle, receive
from tests.support.mail import new_mail
from tests.support.match import DAY, HOUR, rigged


@pytest.fixture
def games(clock, dee, ann):
    dee.ok("PATCH", "/me", {"digest_at": "18:00"})
    games = [rigged(dee, ann, name=f"{days} days", clock={"turn_seconds": days * DAY}) for days in (3, 4)]
    assert dee.inbox.new() == []
    return games


def wait(clock, hours):
    """A postponed notification is looked at again every half hour."""
    for _ in range(2 * hours):
        clock.run(HOUR / 2)


@pytest.fixture
def digest(clock, games, dee):
    wait(clock, 6)
    return dee.inbox.one()


def turns(games):
    return [game.view()["turn"] for game in games]


def test_one_mail_has_every_turn_and_result_and_no_time_is_added(clock, games, dee, ann):
    deadlines = [game.deadline for game in games]
    rigged(ann, dee, name="Won").play("resign", ann)
    ann.post(f"{games[1].path}/chat", {"text": "hurry"})
    wait(clock, 5)
    assert {row["detail"] for row in dee.all("/me/notifications")} == {"It waits for your daily digest."}
    wait(clock, 1)
    digest = dee.inbox.one()
    assert [line for line in digest.text.splitlines() if line[:3] in ("1. ", "2. ", "3. ")][:3] == [
        "1. 3 days",
        "2. 4 days",
        "3. Won",
    ]
    assert all(text in digest.text for text in ("You won!", "ann said: “hurry”"))
    assert "References" not in digest.headers
    assert [row["status"] for row in dee.all("/me/notifications")] == ["sent"] * 3
    assert [game.deadline for game in games] == deadlines


@pytest.mark.parametrize(("hours", "at_once"), [(1, True), (11, True), (12, False)])
def test_a_turn_that_cannot_wait_is_sent_at_once(games, dee, ann, hours, at_once):
    rigged(dee, ann, clock={"turn_seconds": hours * HOUR})
    assert dee.inbox.headlines() == ["It is your turn"] * at_once


def test_turning_it_off_sends_what_waited(games, dee):
    dee.ok("PATCH", "/me", {"digest_at": None})
    assert dee.inbox.headlines() == ["It is your turn"] * 2


def test_it_follows_the_players_time_zone(clock, games, dee):
    dee.ok("PATCH", "/me", {"timezone": "Europe/Moscow"})
    wait(clock, 3)
    assert dee.inbox.headlines() == ["Your daily digest"]


def test_no_digest_is_sent_for_turns_that_were_played_elsewhere(clock, games, dee):
    for game in games:
        game.play("1x2")
    wait(clock, 6)
    assert dee.inbox.new() == []


def test_a_late_digest_gives_the_time_back_in_every_game(clock, games, dee):
    deadlines = [game.deadline + timedelta(hours=2) for game in games]
    wait(clock, 5)
    clock.run(HOUR / 2)
    clock.skip(2.5 * HOUR, down=["outbox"])
    assert dee.inbox.headlines() == ["Your daily digest"]
    assert [game.deadline for game in games] == deadlines


def test_one_reply_answers_several_games_once(games, digest, dee):
    raw = digest.reply("Hello,\n\n2: 3x4\ndudo if 6 or more\n1: two fives\n\nCheers,\nDee")
    for _ in range(2):
        assert receive.receive(raw, [digest.reply_to])
    assert [game.view()["round"]["bids"][0]["face"] for game in games] == [5, 4]
    assert (len(dee.get(f"{games[1].path}/orders")["orders"]), dee.inbox.new()) == (1, [])


def test_a_button_answers_its_own_game(games, digest, dee):
    to, words = digest.button("1×2")
    receive.receive(new_mail(dee.user.email, to, words), [to])
    assert turns(games) == [1, 0]


@pytest.mark.parametrize(
    ("words", "why"), [("3x4", "which game"), ("resign", "which game"), ("7: 3x4", "not in our list")]
)
def test_a_move_for_no_certain_game_is_not_played(games, digest, dee, words, why):
    answer = dee.inbox.ask(digest, words)
    assert (why in answer.text, turns(games)) == (True, [0, 0])
    dee.inbox.reply(answer, "2: 3x4")
    assert turns(games) == [0, 1]


def test_a_number_keeps_its_game_and_its_position(games, digest, dee):
    games[0].play("1x2 1x3")
    assert "moved on" in dee.inbox.ask(digest, "1: dudo").text
    listed = dee.inbox.ask(digest, "games")
    games[1].play("1x2")
    dee.inbox.reply(dee.inbox.ask(listed, "games"), "3x4")  # Only one game now waits for her.
    assert turns(games) == [3, 1]


def test_another_sender_plays_no_game(games, digest, dee):
    dee.inbox.reply(digest, "1: 3x4\n2: 3x4", sender="zoe@example.org")
    assert turns(games) == [0, 0]


def test_the_parts_of_a_reply_that_failed_are_played_later(clock, games, digest, dee, monkeypatch):
    with monkeypatch.context() as broken:
        broken.setattr(handle, "execute_command", lambda *arguments: 1 / 0)
        dee.inbox.reply(digest, "1: 2x5\n2: 3x4")
    clock.skip(60)
    receive.retry_failed()
    assert [game.view()["round"]["bids"][0]["face"] for game in games] == [5, 4]
