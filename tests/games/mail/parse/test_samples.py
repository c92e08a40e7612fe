"""Whole messages in the shapes that mail programs send. They are model-written and model-labelled."""

import json
import re

import pytest

from games.engine.moves import bid
from games.mail.parse.commands import Ask, Play, Unclear
from games.mail.parse.message import read_message
from tests.support.paths import DATA

MAIL = DATA / "mail"
EXPECTED = json.loads((MAIL / "expected.json").read_text())
HARD = DATA / "mail-hard"
HARD_EXPECTED = json.loads((HARD / "expected.json").read_text())


def sample(name, folder=MAIL):
    return (folder / name).read_bytes().replace(b"{FROM}", b"ann@example.org").replace(b"{TO}", b"r-abc@example.net")


def outcome(reply):
    if reply.automatic:
        return {"result": "silent"}
    if isinstance(reply.command, Play):
        return {"result": "move", "move": reply.command.move.as_json()}
    return {"result": "help" if isinstance(reply.command, Ask | Unclear) else reply.command}


def test_every_sample_has_a_label():
    assert {path.name for path in MAIL.glob("*.eml")} == set(EXPECTED)


@pytest.mark.parametrize("line_end", [b"\r\n", b"\n"])
@pytest.mark.parametrize("name", EXPECTED)
def test_sample(name, line_end):
    reply = read_message(sample(name).replace(b"\r\n", line_end))
    assert outcome(reply) == EXPECTED[name]
    assert (reply.sender, reply.recipients) == ("ann@example.org", ("r-abc@example.net",))
    assert "Your dice" not in reply.text
    assert "Ваши кости" not in reply.text


@pytest.mark.parametrize("name", [name for name in EXPECTED if b"multipart/alternative" in sample(name)])
def test_the_html_alone_gives_the_same(name):
    assert outcome(read_message(sample(name).replace(b"text/plain", b"text/x-unread"))) == EXPECTED[name]


@pytest.mark.parametrize("name", [name for name in HARD_EXPECTED if not re.search("address|robot", name)])
def test_hard_sample(name):
    command, label = read_message(sample(name, HARD)).command, HARD_EXPECTED[name]
    if name.startswith("palifico"):
        assert command == Play(bid(3, 4, palifico=True))  # The game refuses it.
    elif label["result"] == "help":
        assert isinstance(command, Ask | Unclear)
    else:
        played = command.command if label.get("may_ask") and isinstance(command, Ask) else command
        assert played.move.as_json() == label["move"]
