from tests.support.match import rigged


def say(player, match, text):
    return player.send("POST", f"{match.path}/chat", {"text": text})


def heard(player, match, query=""):
    return [(message["seat"], message["text"]) for message in player.all(f"{match.path}/chat?{query}")]


def test_players_talk_and_spectators_see_no_trace(ann, bo, cy):
    match = rigged(ann, bo)
    before = match.view(cy)
    say(ann, match, "<b>Good</b>\n luck")
    say(bo, match, "Удачи 🎲")
    assert heard(bo, match, "limit=1") == [(0, "<b>Good</b> luck"), (1, "Удачи 🎲")]
    assert (heard(ann, match, "after=1"), match.view(cy)) == ([(1, "Удачи 🎲")], before)
    assert say(cy, match, "hi").refusal == cy.send("GET", f"{match.path}/chat").refusal == (409, "not_playing")


def test_a_message_has_a_length_and_a_rate(clock, ann, bo):
    match = rigged(ann, bo)
    assert [say(ann, match, text).status for text in ("x" * 501, " ", "\x1b[2J")] == [400] * 3
    assert [say(ann, match, "x" * 500).status for _ in range(21)] == [201] * 20 + [429]
    clock.skip(60)
    assert say(ann, match, "again").status == 201


def test_a_blocked_player_is_not_heard_by_whoever_blocked_them(ann, bo, cy):
    match = rigged(ann, bo, cy)
    ann.ok("PUT", "/me/blocks/bo")
    say(bo, match, "boo")
    assert (heard(ann, match), heard(cy, match)) == ([], [(1, "boo")])
