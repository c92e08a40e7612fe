"""A short drill must pass. Its evidence is then falsified in one way at a time, and a check must fail for each."""

import copy

import pytest

from scripts.drills import checks, figures
from scripts.drills.drill import Plan, run

AT = "2026-01-01T00:00:00Z"
KINDS = ["kill-web", "freeze-worker", "kill-postgres", "kill-broker", "empty-broker"]


@pytest.fixture(scope="module")
def drill_result(tmp_path_factory):
    plan = Plan(faults=len(KINDS), kinds=KINDS, tables=4, copies=1, turn_seconds=6, seed=1, pooler=None, without=None)
    return run(plan, tmp_path_factory.mktemp("drill"))


@pytest.fixture
def evidence(drill_result):
    return copy.deepcopy(drill_result)


def violations(evidence):
    return [line for check in checks.CHECKS.values() for line in check(evidence)]


def test_the_drill_finds_no_violation(evidence):
    assert violations(evidence) == []
    counts = figures.counts(evidence)
    assert counts["faults"] == len(KINDS)
    assert all(counts[f"moves acknowledged {how}"] for how in ("at once", "as queued", "by mail"))
    assert counts["timeouts"]
    assert {note["during"] for note in evidence.noted("probe")} == {"Postgres down", "broker down"}


def acknowledged(evidence, status):
    """The stored row of a move that was applied."""
    ids = {note["id"] for note in evidence.noted("acknowledged") if note["status"] == status}
    return next(row for row in evidence.moves if row["id"] in ids and row["status"] == "applied")


def timeout(evidence):
    return next(event for events in evidence.events.values() for event in events if event["type"] == "player_timed_out")


def turn_of(evidence, event):
    began = (e for e in evidence.events[event["game"]] if e["type"] == "turn_started" and e["turn"] == event["turn"])
    return checks._moment(next(began)), checks._moment(event)


def hide_an_outage(evidence):
    began, ended = turn_of(evidence, timeout(evidence))
    evidence.journal.append({"kind": "outage", "of": "web", "began": began, "at": ended})


def add_an_unanswered_move(evidence):
    event = timeout(evidence)
    move = {"type": "dudo"}
    evidence.journal.append(event | {"kind": "sent", "move": move, "at": turn_of(evidence, event)[0]})


def overtake_a_queued_move(evidence):
    row = acknowledged(evidence, 202)
    evidence.moves.append(row | {"id": "other", "source": "timeout", "received": row["received"] + 1})
    row["status"] = "rejected"


def refuse_a_played_move(evidence):
    note = next(note for note in evidence.noted("acknowledged") if note["status"] == 201)
    evidence.journal.append(note | {"kind": "refused", "code": "stale_turn"})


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
    "timed out 2 times": lambda evidence: evidence.events[timeout(evidence)["game"]].append(timeout(evidence)),
    "s of service": hide_an_outage,
    "had been sending": add_an_unanswered_move,
    "got no answer": lambda evidence: evidence.noted("probe")[0].update(status=None),
    "ended with status -9": lambda evidence: evidence.journal.append({"kind": "stopped", "role": "web", "status": -9}),
    "cannot go on": lambda evidence: evidence.logged.append("worker-1 ERROR games.clocks.sweep: Game 1 cannot go on."),
    "got a 500": lambda evidence: evidence.journal.append({"kind": "error", "text": "GET /me got a 500."}),
}


@pytest.mark.parametrize("words", FALSIFICATIONS)
def test_falsified_evidence_fails_a_check(evidence, words):
    FALSIFICATIONS[words](evidence)
    assert any(words in line for line in violations(evidence))
