import json

import pytest

from scripts.api_breaks import breaks
from scripts.keep_schema import BASELINE, move_forward, todays_schema

RELEASED = json.loads(BASELINE.read_bytes())
GONE = object()
TEXT = {"type": "string"}


def changed(place, value):
    """Return the baseline with one value set, removed or, under `+`, appended."""
    node = document = json.loads(BASELINE.read_bytes())
    *parents, last = (int(key) if key.isdigit() and len(key) < 3 else key for key in place.split())
    for key in (["paths"] if place.startswith("/") else ["components", "schemas"]) + parents:
        node = node[key]
    if value is GONE:
        del node[last]
    elif last == "+":
        node.append(value)
    else:
        node[last] = value
    return document


def test_the_api_breaks_no_released_client():
    assert breaks(RELEASED, todays_schema()) == []


@pytest.mark.parametrize(
    ("place", "value", "words"),
    [
        ("/api/v1/lobby", GONE, "GET /api/v1/lobby: the route is gone"),
        ("/api/v1/games post", GONE, "POST /api/v1/games: the route is gone"),
        ("/api/v1/games get operationId", "games", "operationId"),
        ("/api/v1/games get security", [{"token": []}], "signing in"),
        ("/api/v1/games get parameters 0", GONE, "is gone"),
        ("/api/v1/games get parameters 0 required", True, "is now required"),
        ("/api/v1/games get parameters 1 schema default", 20, "limit has another default"),
        ("/api/v1/games/{id}/moves post responses 202", GONE, "202 is gone"),
        ("Bid properties face", GONE, "round.bids[].face is gone"),
        ("Bid required", [], "face is now optional"),
        ("Bid properties seat", TEXT, "seat can now be of type string"),
        ("Bid properties seat type", ["integer", "null"], "seat can now be of type null"),
        ("Bid properties face maximum", 8, "face has another maximum"),
        ("BidMadeEvent properties seat", GONE, "(bid_made).seat is gone"),
        ("Event oneOf 0", GONE, "(player_joined) is gone"),
        ("Problem properties code enum 0", GONE, "code has another enum"),
        ("NewGame properties name", GONE, "name is gone"),
        ("NewGame properties name maxLength", 50, "name has another maxLength"),
        ("NewGame properties name pattern", "^a", "name has another pattern"),
        ("NewGame properties name enum", ["a"], "name has another enum"),
        ("NewGame properties seats minimum", 3, "seats has another minimum"),
        ("NewGame properties seats description", "Default: `3`.", "seats has another default"),
        ("NewGame required", ["name"], "name is now required"),
        ("CallMove properties type enum", ["dudo"], "(calza) is gone"),
        ("ProfileChanges properties email type", "string", "email can no longer be of type null"),
        ("ProfileChanges properties language enum", ["en"], "language has another enum"),
    ],
)
def test_a_break_is_named(place, value, words):
    assert words in "\n".join(breaks(RELEASED, changed(place, value)))


@pytest.mark.parametrize(
    ("place", "value"),
    [
        ("/api/v1/new", {"get": {}}),
        ("/api/v1/games get parameters +", {"in": "query", "name": "new", "schema": TEXT}),
        ("/api/v1/games get responses 304", {}),
        ("Bid properties new", TEXT),
        ("Bid properties stand_in description", "In other words."),
        ("Event oneOf +", {"type": "object", "properties": {"type": {"enum": ["new"], "type": "string"}}}),
        ("Problem properties code enum +", "new"),
        ("NewGame properties new", TEXT),
        ("NewGame properties name maxLength", 200),
        ("BidMove required", []),
        ("ProfileChanges properties username type", ["string", "null"]),
    ],
)
def test_growth_is_no_break(place, value):
    assert breaks(RELEASED, changed(place, value)) == []


def test_a_change_to_the_forms_of_a_request_is_named():
    before, after = (changed("NewAccount allOf", [{"anyOf": [{"required": names}]}]) for names in (["a"], ["a", "b"]))
    assert "has another allOf" in "\n".join(breaks(before, after))


def test_only_a_new_account_may_state_its_forms_for_the_first_time():
    forms = [{"anyOf": [{"required": ["name"]}]}]
    before, after = (changed("NewAccount allOf", forms) for _ in range(2))
    del before["components"]["schemas"]["NewAccount"]["allOf"]
    assert breaks(before, after) == []
    assert "POST /api/v1/games: request.application/json has another allOf" in breaks(
        RELEASED, changed("NewGame allOf", forms)
    )


def test_the_baseline_moves_forward_and_never_back(tmp_path):
    (baseline := tmp_path / "openapi.json").write_bytes(BASELINE.read_bytes())
    move_forward(baseline, grown := changed("Bid properties new", TEXT))
    with pytest.raises(SystemExit, match="new is gone"):
        move_forward(baseline, RELEASED)
    assert json.loads(baseline.read_bytes()) == grown
