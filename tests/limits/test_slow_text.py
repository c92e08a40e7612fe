"""Unicode normalisation sorts a run of combining marks in quadratic time, and holds the GIL meanwhile."""

import json
import unicodedata
from urllib.parse import quote

import pytest

from games.mail.parse.grammar import read_command
from perudo_api.common.text import normalize
from tests.support.match import rigged

ACCENTS = "a" + "\u0344" * 3000 + "\u0f73" * 1000 + "\uff9e" * 1000


@pytest.fixture
def lengths(monkeypatch):
    """The length of each text that is normalised."""
    seen, real = [], unicodedata.normalize
    monkeypatch.setattr(unicodedata, "normalize", lambda form, text: seen.append(len(text)) or real(form, text))
    return seen


@pytest.mark.parametrize(
    ("method", "path", "body"),
    [
        ("PATCH", "/me", {"username": ACCENTS, "timezone": ACCENTS}),
        ("POST", "{game}/chat", {"text": ACCENTS}),
        ("POST", "{game}/moves", {"type": ACCENTS, ACCENTS: 1}),
        ("GET", f"/users/{ACCENTS}", {}),
    ],
    ids=["profile", "chat", "move", "path"],
)
def test_no_request_normalises_a_long_run_of_accents(ann, bo, lengths, method, path, body):
    path = path.format(game=rigged(ann, bo).path)
    assert ann.send(method, quote(path), raw=json.dumps(body, ensure_ascii=False).encode()).status in (400, 404)
    assert 0 < max(lengths) < 200


def test_no_mail_reply_normalises_a_long_run_of_accents(monkeypatch):
    seen, real = [], unicodedata.normalize
    monkeypatch.setattr(unicodedata, "normalize", lambda form, text: seen.extend(text.split()) or real(form, text))
    read_command(ACCENTS)
    assert 0 < max(map(len, seen)) < 200


def test_ordinary_text_is_normalised_as_by_the_standard_library():
    text = "Zoe\u0308 🎲 \u1112\u1161\u11ab ｶﾞ " * 200
    assert normalize("NFKC", text) == unicodedata.normalize("NFKC", text)
