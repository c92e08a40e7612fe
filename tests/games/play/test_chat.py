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


def test_a_message_is_visible_text(ann, bo):
    match = rigged(ann, bo)
    assert [say(ann, match, text).status for text in (" ", "\x1b[2J")] == [400] * 2


def test_a_blocked_player_is_not_heard_by_whoever_blocked_them(ann, bo, cy):
    match = rigged(ann, bo, cy)
    ann.ok("PUT", "/me/blocks/bo")
    say(bo, match, "boo")
    assert (heard(ann, match), heard(cy, match)) == ([], [(1, "boo")])
