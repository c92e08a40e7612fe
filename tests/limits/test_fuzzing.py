"""The properties that `scripts/fuzz` checks, on its seeds and on what it has found."""

import pytest

from games.engine.moves import DUDO
from games.mail.parse.commands import Ask, Play
from games.mail.parse.grammar import read_command
from scripts.fuzzing import properties
from scripts.fuzzing.run import dictionary, seeds


@pytest.mark.parametrize("target", properties.TARGETS)
def test_the_seeds_have_the_properties(target):
    assert [properties.TARGETS[target](seed) for seed in seeds(target)]


@pytest.mark.parametrize(
    ("target", "word"),
    [("typed_move", "jonti"), ("terminal_move", "doodoo"), ("reply", "text/plain"), ("record", "roll_off")],
)
def test_the_fuzzers_dictionary_has_the_parsers_words(target, word):
    """It is read from source files, so it would silently lose its words if they moved."""
    entries = [bytes.fromhex(line.strip('"').replace("\\x", "")).decode() for line in dictionary(target).splitlines()]
    assert word in entries


def test_a_reader_that_plays_the_first_of_two_moves_is_caught(monkeypatch):
    monkeypatch.setattr(properties, "read_command", lambda text: read_command(text.splitlines()[0]))
    with pytest.raises(AssertionError, match="One of two moves"):
        properties.typed_move(b"3x4")


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_a_hidden_character_between_two_line_ends_does_not_make_them_one(end):
    assert read_command(f"I have\r\0{end}dudo") == Ask(Play(DUDO))
