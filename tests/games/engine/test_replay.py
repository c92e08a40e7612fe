import json

import pytest

from games.engine.dice import Cup, commitment
from games.engine.replay import replay
from tests.support.notation import move_json, read_hands
from tests.support.paths import DATA

EXAMPLES = sorted((DATA / "records").glob("*.json"))


def record(*rounds, **keys):
    """Each round is its hands, and moves such as "0:3x4 1:dudo"."""
    listed = [
        {
            "hands": [list(hand) for hand in read_hands(hands)],
            "moves": [{"seat": int(move[0]), **move_json(move[2:])} for move in moves.split()],
        }
        for hands, moves in rounds
    ]
    return {"format": "perudo-record/1", "players": ["Ann", "Bo"], "rounds": listed} | keys


def fault(data):
    found = replay(data).fault
    return found and (found.code, found.round, found.move)


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
def test_the_worked_examples(path):
    data = json.loads(path.read_text())
    assert replay(data).as_json() == data["expect"]


def test_a_fault_has_its_place_and_the_rounds_before_it_are_listed():
    result = replay(record(("22 34", "0:1x2 1:dudo"), ("22 3", "1:2x3 0:1x5"))).as_json()
    assert [finished["loser"] for finished in result["rounds"]] == [1]
    assert result["error"] == {
        "code": "bid_too_low",
        "round": 2,
        "move": 2,
        "detail": "After 2×3, bid at least 2×4, 3×2 or 1×1.",
    }


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        (record(), None),
        (record(("22 34", ""), unknown=1, rules={"house": 1}, fairness=None), None),
        (record(format="perudo-record/2"), ("invalid", None, None)),
        (record(players=["Ann"]), ("invalid", None, None)),
        (record(("27 34", "")), ("invalid", 1, None)),
        (record(("222222 34", "")), ("invalid", 1, None)),
        (record(("22 -", "")), ("invalid", 1, None)),
        (record(("22 34", "0:1x7")), ("invalid", 1, 1)),
        (record(("22 34", "0:1x2 2:dudo")), ("invalid", 1, 2)),
        (record(("22 34", "0:1x2 1:dudo 1:1x3")), ("invalid", 1, 3)),
        (record(("22 34", "0:1x2"), ("22 34", "")), ("invalid", 2, None)),
        (record(("22 34", "0:1x2 1:dudo"), ("22 34", "")), ("invalid", 2, None)),
        (record(("22 34", "0:1x2 1:dudo"), ("22 3", "0:1x2")), ("not_your_turn", 2, 1)),
        (record(("2 3", "0:1x2 1:dudo"), ("2 -", "")), ("game_not_active", 2, None)),
        (record(("22 34", "0:1x2"), roll_off=[[1, 6]]), ("not_your_turn", 1, 1)),
        (record(roll_off=[[6, 6]]), ("invalid", None, None)),
        (record(roll_off=[[6, 6], [None, 3]]), ("invalid", None, None)),
        (record(("22 34", "0:1x2"), palifico_due=True), ("invalid", 1, None)),
    ],
)
def test_faults(data, expected):
    assert fault(data) == expected


def test_with_the_secret_every_die_is_checked():
    cup = Cup(b"s" * 32, ["salt"])
    fair = {"secret": cup.secret.hex().upper(), "commitment": commitment(cup.secret), "entropy": ["salt"]}
    hands = " ".join("".join(map(str, hand)) for hand in cup.deal(1, [5, 5]))
    roll_off = [list(attempt) for attempt in cup.roll_off(2)]
    assert fault(record((hands, ""), fairness=fair, roll_off=roll_off)) is None
    assert fault(record(("66666 66666", ""), fairness=fair)) == ("unfair_dice", 1, None)
    assert fault(record((hands, ""), fairness=fair | {"entropy": []})) == ("unfair_dice", 1, None)
    assert fault(record(fairness=fair | {"commitment": "0" * 64})) == ("unfair_dice", None, None)
    assert fault(record(fairness=fair, roll_off=[a[::-1] for a in roll_off])) == ("unfair_dice", None, None)


@pytest.mark.parametrize(("saved", "blames_the_file"), [("cafe\u0301", True), ("th\xe9", False)])
def test_entropy_with_decomposed_accents_is_named_as_a_cause(saved, blames_the_file):
    cup = Cup(b"s" * 32, ["caf\xe9"])
    hands = " ".join("".join(map(str, hand)) for hand in cup.deal(1, [5, 5]))
    found = replay(record((hands, ""), fairness={"secret": cup.secret.hex(), "entropy": [saved]})).fault
    assert (found.code, "accents" in found.detail) == ("unfair_dice", blames_the_file)
