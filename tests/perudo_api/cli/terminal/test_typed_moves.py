import pytest

from perudo_api.cli.terminal.session import read_move


@pytest.mark.parametrize("line", ["3x4", "3 4", "3X4", " 3 x 4 ", "3×4", "3*4", "bid 3x4", "3 fours", "3 4s", "3 4's"])
def test_bids(line):
    assert read_move(line) == {"type": "bid", "quantity": 3, "face": 4}


@pytest.mark.parametrize(("line", "face"), [("12 aces", 1), ("12 sixes", 6), ("12 threes", 3), ("12 ones", 1)])
def test_faces_in_words(line, face):
    assert read_move(line) == {"type": "bid", "quantity": 12, "face": face}


@pytest.mark.parametrize(
    ("line", "call"), [("dudo", "dudo"), ("Doodoo!", "dudo"), ("calza", "calza"), ("JONTI", "calza")]
)
def test_calls(line, call):
    assert read_move(line) == {"type": call}


@pytest.mark.parametrize("line", ["calzon 1x3", "palifico 1 3", "1x3 Calzón"])
def test_a_declaration(line):
    assert read_move(line) == {"type": "bid", "quantity": 1, "face": 3, "palifico": True}


@pytest.mark.parametrize(
    "line", ["", "34", "3x", "3x4x5", "-3x4", "3.5 4", "calzon", "not dudo", "3x4?", "9" * 5000 + "x4"]
)
def test_nothing_is_guessed(line):
    assert read_move(line) is None
