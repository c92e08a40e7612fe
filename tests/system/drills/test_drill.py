"""A short drill must pass. Its evidence is then falsified in one way at a time, and a check must fail for each."""

import json
import multiprocessing
import pickle
from concurrent.futures import ProcessPoolExecutor

import pytest

from scripts.drills import checks, figures
from scripts.drills.drill import Plan, run
from scripts.drills.evidence import moment
from scripts.drills.faults.kinds import FAULTS

AT = "2026-01-01T00:00:00Z"
KINDS = ["kill-web", "freeze-worker", "kill-postgres", "kill-broker", "empty-broker"]
KINDS += ["full-disk", "lock-tokens", "poison-game"]


@pytest.fixture(scope="module")
def drill_result(tmp_path_factory):
    plan = Plan(faults=len(KINDS), kinds=KINDS, tables=5, copies=1, turn_seconds=6, seed=1, pooler=None, without=None)
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return pickle.dumps(process.submit(run, plan, tmp_path_factory.mktemp("drill")).result())


@pytest.fixture
def evidence(drill_result):
    return pickle.loads(drill_result)


def violations(evidence):
    return (line for check in checks.CHECKS.values() for line in check(evidence))


def test_the_drill_finds_no_violation(evidence):
    assert list(violations(evidence)) == []
    counts = figures.counts(evidence)
    assert counts["faults"] == len(KINDS)
    assert all(counts[f"moves acknowledged {how}"] for how in ("at once", "as queued", "by mail"))
    assert counts["kinds of fault"] == sum(not FAULTS[kind].lacking() for kind in KINDS)
    assert counts["timeouts"]
    assert counts["tournaments"]
    assert counts["of those, during a fault"]
    assert all(counts[f"{via}s searched for hidden dice"] for via in ("response", "frame", "mail"))
    assert {note["during"] for note in evidence.noted("probe")} == {"Postgres down", "broker down"}


def acknowledged(evidence, status):
    """The stored row of a move that was applied."""
    ids = {note["id"] for note in evidence.noted("acknowledged") if note["status"] == status}
    return next(row for row in evidence.moves if row["id"] in ids and row["status"] == "applied")


def timeout(evidence):
    return evidence.of_type("player_timed_out")[0]


def turn_of(evidence, event):
    began = (e for e in evidence.events[event["game"]] if e["type"] == "turn_started" and e["turn"] == event["turn"])
    return moment(next(began)), moment(event)


def hide_an_outage(evidence):
    began, ended = turn_of(evidence, timeout(evidence))
    evidence.journal.append({"kind": "outage", "of": "web", "began": began, "at": ended})


def add_tries(evidence, *tries):
    """Each try is its start and end, in seconds from a deadline that was shown 20 s before a timeout, and a status."""
    event = timeout(evidence)
    deadline = moment(event) - 20
    tries = [{"began": deadline + began, "ended": deadline + ended, "status": status} for began, ended, status in tries]
    evidence.journal.append(event | {"kind": "tried", "deadline": deadline, "tries": tries})


def add_a_reply_in_time(evidence):
    event = timeout(evidence)
    evidence.journal.append(evidence.noted("replied")[0] | event | {"at": 0, "deadline": 1})


def receive(evidence, template, *, equal_hands=False, after_the_round=False):
    """Give a player a message in a game's first round, in which they hold 2 and 5, and another player 3 and 6."""
    event = next(e for e in evidence.of_type("round_ended") if e["number"] == 1 and len(e["hands"]) == 2)
    mine, theirs = (hand for hand in evidence.hands if (hand["game"], hand["round"]) == (event["game"], 1))
    mine["dice"], theirs["dice"] = [3, 6] if equal_hands else [2, 5], [3, 6]
    evidence.hands = [mine, theirs]
    [secret] = (game["secret"] for game in evidence.games if game["id"] == event["game"])
    text = template if isinstance(template, str) else json.dumps(template)
    note = {"kind": "got", "via": "response", "to": mine["user"], "about": event["game"]}
    at = moment(event) + (0.001 if after_the_round else -0.001)
    evidence.journal = [other for other in evidence.journal if other["kind"] != "got"]
    evidence.journal.append(note | {"at": at, "parts": [text.replace("SECRET", secret)]})


def overtake_a_queued_move(evidence):
    row = acknowledged(evidence, 202)
    evidence.moves.append(row | {"id": "other", "source": "timeout", "received": row["received"] + 1})
    row["status"] = "rejected"


def refuse_a_played_move(evidence):
    note = next(note for note in evidence.noted("acknowledged") if note["status"] == 201)
    evidence.journal.append(note | {"kind": "refused", "code": "stale_turn"})


def standings(evidence):
    return evidence.noted("standings")[0]


def first(by_game):
    return next(iter(by_game.values()))


FALSIFICATIONS = {
    "with 201, and is not stored": lambda evidence: evidence.moves.remove(acknowledged(evidence, 201)),
    "with 202, and is queued": lambda evidence: acknowledged(evidence, 202).update(status="queued"),
    "queued first, and then rejected": overtake_a_queued_move,
    "more often than its player sent it": lambda evidence: evidence.moves.append(
        acknowledged(evidence, 201) | {"turn": 999}
    ),
    "its player was told stale_turn": refuse_a_played_move,
    "was acknowledged, and is not stored": lambda evidence: evidence.games.pop(),
    "is stored 0 times": lambda evidence: evidence.replies.clear(),
    "is stored 2 times": lambda evidence: evidence.replies.extend(list(evidence.replies)),
    "in its turn, and was not played": lambda evidence: [row.update(outcome="") for row in evidence.replies],
    "not numbered from 1": lambda evidence: first(evidence.events).pop(0),
    "a turn began twice": lambda evidence: first(evidence.events).append(
        {"seq": 0, "type": "turn_started", "turn": 0, "at": AT}
    ),
    "differs from the events": lambda evidence: evidence.journal.remove(evidence.noted("received")[0]),
    "does not replay": lambda evidence: first(evidence.replays).update(error={"code": "unfair_dice"}),
    "the record differs": lambda evidence: first(evidence.records)["rounds"].pop(),
    "is still active": lambda evidence: evidence.games[0].update(status="active"),
    "is not being tried": lambda evidence: evidence.mails[0].update(fate="pending", due_in=-600),
    "never arrived": lambda evidence: evidence.mails[0].update(fate="sent", id="lost"),
    "it never ended": lambda evidence: evidence.journal.remove(standings(evidence)),
    "by the day that it promised": lambda evidence: standings(evidence)["started"].update(ends_by=AT),
    "seated too often": lambda evidence: standings(evidence)["tables"].extend(standings(evidence)["tables"][:1]),
    "another number of rounds": lambda evidence: standings(evidence)["ended"].update(rounds=3),
    "its standings differ": lambda evidence: standings(evidence)["rows"][0].update(points=9),
    "timed out 2 times": lambda evidence: evidence.events[timeout(evidence)["game"]].append(timeout(evidence)),
    "s of service": hide_an_outage,
    "The answers: 503, none, none, 409": lambda evidence: add_tries(
        evidence, (-1, 0, 503), (1.5, 9, None), (10, 17, None), (18, 21, 409)
    ),
    "The answers: 202": lambda evidence: add_tries(evidence, (-1, 0, 202)),
    "The answers: 250": add_a_reply_in_time,
    "live dice, in anything": lambda evidence: receive(evidence, {"deep": [{"anything": [6, 3]}]}),
    "live dice, in flattened": lambda evidence: receive(evidence, {"flattened": [2, 5, 3, 6]}),
    "live dice, in digits": lambda evidence: receive(evidence, {"digits": "36"}),
    "live dice, in hand.": lambda evidence: receive(evidence, {"you": {"hand": [3, 6]}}),
    "live dice, in hands": lambda evidence: receive(evidence, {"last_round": {"hands": [[2, 5], [3, 6]]}}),
    "live dice, in text": lambda evidence: receive(evidence, "Your dice: 3 6\nTheirs: ⚂⚅", equal_hands=True),
    "held its secret": lambda evidence: receive(evidence, "X-Debug: 0xSECRET"),
    "in vain for an idle player's timeout": lambda evidence: [n.update(met=False) for n in evidence.noted("expected")],
    "got no answer": lambda evidence: evidence.noted("probe")[0].update(status=None),
    "ended with status -9": lambda evidence: evidence.journal.append({"kind": "stopped", "role": "web", "status": -9}),
    "cannot go on": lambda evidence: evidence.logged.append("worker-1 ERROR games.clocks.sweep: Game 1 cannot go on."),
    "got a 500": lambda evidence: evidence.journal.append({"kind": "error", "text": "GET /me got a 500."}),
}


@pytest.mark.parametrize("words", FALSIFICATIONS)
def test_falsified_evidence_fails_a_check(evidence, words):
    FALSIFICATIONS[words](evidence)
    assert any(words in line for line in violations(evidence))


@pytest.mark.parametrize(
    "tries",
    [[(0.5, 21, 409)], [(-1, 0, 503)], [(-1, 0, 503), (3, 21, 409)], [(-1, 9, None), (9, 21, 409)]],
    ids=["began late", "gave up", "paused too long", "waited too long"],
)
def test_a_player_who_did_not_keep_trying_in_time_may_be_timed_out(evidence, tries):
    add_tries(evidence, *tries)
    assert list(checks.moves_in_time_count(evidence)) == []


@pytest.mark.parametrize(
    ("message", "when"),
    [
        ({"you": {"hand": [3, 6]}}, {"equal_hands": True}),
        ("Your dice: 3 6", {"equal_hands": True}),
        ({"hands": [[2, 5], [3, 6]]}, {"after_the_round": True}),
    ],
)
def test_dice_that_the_receiver_may_see_are_no_leak(evidence, message, when):
    receive(evidence, message, **when)
    assert list(checks.nothing_hidden_is_received(evidence)) == []
