"""What a player sees, and which turn their move carries."""

import pytest

from perudo_api.cli.terminal.console import Console
from perudo_api.cli.terminal.session import Screen

DEADLINE = "2100-01-01T00:00:00Z"
NOTHING = {"bids": [], "palifico_bids": [], "dudo": False, "calza": False}
BID = {"type": "bid_made", "seq": 6, "seat": 1, "quantity": 2, "face": 4, "palifico": False, "stand_in": False}
TURN = {"type": "turn_started", "seq": 7, "turn": 1, "seat": 0, "deadline": DEADLINE}
RAISES = [{"face": 5, "min": 2, "max": 4}]
YOU = {"type": "you", "turn": 1, "seat": 0, "hand": [1, 3], "legal": NOTHING | {"bids": RAISES, "dudo": True}}
ENDED = {"type": "round_ended", "call": "dudo", "caller": 0, "stand_in": False, "bid": BID, "count": 2, "loser": 0}
ENDED |= {"gainer": None, "hands": [[1, 3], [4, 6]], "counting_faces": [1, 4], "dice": [1, 2], "void_reason": None}


@pytest.fixture
def console():
    return Console()


@pytest.fixture
def screen(console, capsys):
    players = [
        {"seat": seat, "user": {"username": name}, "bot": None, "dice": 2} for seat, name in enumerate(["ann", "bo"])
    ]
    game = {"status": "active", "seq": 5, "turn": 0, "winner": None, "players": players, "last_round": None}
    game["round"] = {"number": 1, "palifico": False, "bids": [], "to_move": 1, "deadline": DEADLINE}
    made = Screen(console, game | {"you": {"seat": 0, "hand": [1, 3], "legal": NOTHING}}, [])
    capsys.readouterr()
    return made


@pytest.fixture
def show(screen, capsys):
    def show(*frames):
        for frame in frames:
            screen.receive(frame)
        return capsys.readouterr().out.splitlines()

    return show


@pytest.mark.parametrize("frames", [(BID, TURN, YOU), (YOU, BID, TURN)])
def test_a_turn_is_offered_once_and_after_the_bid_that_led_to_it(show, screen, frames):
    lines = show(*frames[:2])
    assert "Your turn" not in "".join(lines)
    assert screen.turn_seen("dudo") == 0
    bid, hand, turn, *choices = lines + show(frames[2], YOU)
    assert (bid, hand, turn[:9]) == ("bo bid 2×4.", "Your dice: 1 3", "Your turn")
    assert choices == ["  Bid at least: 2x5", "  Or call: dudo (too high)"]
    assert screen.turn_seen("dudo") == 1


@pytest.mark.parametrize(("entered", "turn"), [("calza", 0), ("dudo", 1)])
def test_a_line_belongs_to_the_turn_in_which_it_was_begun(show, screen, console, entered, turn):
    console.typed = lambda: "cal"
    show(BID, TURN, YOU)
    assert screen.turn_seen(entered) == turn
    assert screen.turn_seen(entered) == 1


def test_a_reveal_marks_the_dice_that_counted(show):
    assert show(ENDED) == ["You called dudo on 2×4.", "  You  [1] 3", "  bo   [4] 6", "2 dice counted. You lost a die."]


def test_in_a_void_round_no_die_counts(show):
    void = ENDED | {"call": "void", "caller": None, "count": None, "void_reason": "resigned"}
    assert show(void) == ["The round is void (resigned).", "  You   1  3", "  bo    4  6"]


CALZA = {"call": "calza", "loser": None, "gainer": 0}
VOID = {"call": "void", "caller": None, "count": None, "loser": 1}


@pytest.mark.parametrize("sends_outcome", [True, False], ids=["current server", "older server"])
@pytest.mark.parametrize(
    ("changes", "outcome", "last_line"),
    [
        (
            CALZA | {"dice": [2, 2]},
            (0, "kept_full_hand", "exact"),
            "2 dice counted. You called it exactly, but had no die to regain.",
        ),
        (CALZA | {"dice": [3, 2]}, (0, "regained_die", "exact"), "2 dice counted. You regained a die."),
        ({}, (0, "lost_die", "holds"), "2 dice counted. You lost a die."),
        (
            {"hands": [[2, 3], [4]], "count": 1, "loser": 1, "dice": [2, 0]},
            (1, "lost_last_die", "fails"),
            "1 die counted. bo lost a die.",
        ),
        (VOID | {"void_reason": "timeout", "dice": [2, 1]}, (1, "lost_die", None), "bo lost a die."),
        (VOID | {"void_reason": "resigned", "dice": [2, 0]}, (1, "left_game", None), "  bo    4  6"),
    ],
)
def test_a_reveal_ends_with_the_effect_of_the_round(show, sends_outcome, changes, outcome, last_line):
    sent = {"outcome": dict(zip(("seat", "effect", "verdict"), outcome, strict=True))} if sends_outcome else {}
    assert show(ENDED | changes | sent)[-1] == last_line


def test_the_servers_outcome_wins_over_the_other_fields(show):
    outcome = {"seat": 1, "effect": "regained_die", "verdict": "exact"}
    assert show(ENDED | {"outcome": outcome})[-1] == "2 dice counted. bo regained a die."


def test_an_unknown_effect_is_left_out(show):
    outcome = {"seat": None, "effect": "swapped_dice", "verdict": "close"}
    assert show(ENDED | {"outcome": outcome})[-1] == "2 dice counted."


def test_a_long_message_cannot_wrap_into_a_line_of_the_game(show, monkeypatch):
    monkeypatch.setenv("COLUMNS", "40")
    rows = show({"type": "chat", "number": 1, "user": {"username": "bo"}, "text": "a" * 34 + "bo bid 9×6."})
    assert rows[-1] == "| bid 9×6."
    assert all(row.startswith("| ") and len(row) < 40 for row in rows)


def test_an_unknown_event_is_ignored(show, screen):
    assert show({"type": "fireworks", "seq": 6}) == []
    assert screen.board.seq == 6


@pytest.mark.parametrize(
    ("terminal", "settings", "coloured"),
    [(True, {}, True), (False, {}, False), (True, {"NO_COLOR": "1"}, False), (True, {"TERM": "dumb"}, False)],
)
def test_colour(monkeypatch, terminal, settings, coloured):
    monkeypatch.setattr("sys.stdout.isatty", lambda: terminal)
    for name, value in ({"TERM": "xterm", "NO_COLOR": ""} | settings).items():
        monkeypatch.setenv(name, value)
    assert Console().paint("dudo", "red") == ("\x1b[31mdudo\x1b[0m" if coloured else "dudo")


def test_the_bots_concession_is_no_resignation_and_no_round(show, screen):
    screen.board.bots = [True, True]
    started = {"type": "round_started", "number": 2, "dice": [2, 2], "palifico": False}
    out = {"type": "player_out", "seat": 1, "reason": "resigned", "place": 2}
    assert show(started, ENDED | VOID, out) == ["Only bots are left, so bo conceded: place 2."]


@pytest.mark.parametrize(
    ("frame", "words"),
    [
        ({"type": "pause_agreed", "until": DEADLINE, "proposed": True}, "bo asked for a pause"),
        ({"type": "pause_agreed", "until": DEADLINE, "proposed": False}, "bo agreed to a pause"),
        ({"type": "pause_declined", "withdrawn": True}, "bo withdrew"),
        ({"type": "pause_declined", "withdrawn": False}, "bo turned"),
    ],
)
def test_each_answer_to_a_pause_is_worded(show, frame, words):
    assert show(frame | {"seat": 1})[0].startswith(words)
