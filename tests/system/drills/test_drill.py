"""The short drill, and then its own evidence with one thing falsified at a time."""

import copy

import pytest

from scripts.drills import checks, figures
from scripts.drills.drill import Plan, run

AT = "2026-01-01T00:00:00Z"
KINDS = ["kill-web", "freeze-worker", "kill-postgres", "kill-broker", "empty-broker"]


@pytest.fixture(scope="module")
def drilled(tmp_path_factory):
    plan = Plan(faults=len(KINDS), kinds=KINDS, tables=4, copies=1, turn_seconds=6, seed=1, pooler=None, without=None)
    return run(plan, tmp_path_factory.mktemp("drill"))


@pytest.fixture
def seen(drilled):
    return copy.deepcopy(drilled)


def breaches(seen):
    return [line for check in checks.CHECKS.values() for line in check(seen)]


def test_every_promise_holds(seen):
    assert breaches(seen) == []
    counts = figures.counts(seen)
    assert counts["faults"] == len(KINDS)
    assert all(counts[f"moves acknowledged {how}"] for how in ("at once", "as queued", "by mail"))
    assert counts["timeouts"]
    assert {note["during"] for note in seen.noted("probe")} == {"Postgres down", "broker down"}


def acknowledged(seen, status):
    """The stored row of a move that was applied."""
    ids = {note["id"] for note in seen.noted("acknowledged") if note["status"] == status}
    return next(row for row in seen.moves if row["id"] in ids and row["status"] == "applied")


def timeout(seen):
    return next(event for events in seen.events.values() for event in events if event["type"] == "player_timed_out")


def turn_of(seen, event):
    began = (e for e in seen.events[event["game"]] if e["type"] == "turn_started" and e["turn"] == event["turn"])
    return checks._moment(next(began)), checks._moment(event)


def hide_an_outage(seen):
    began, ended = turn_of(seen, timeout(seen))
    seen.journal.append({"kind": "outage", "of": "web", "began": began, "at": ended})


def send_in_vain(seen):
    event = timeout(seen)
    move = {"type": "dudo"}
    seen.journal.append(event | {"kind": "sent", "move": move, "at": turn_of(seen, event)[0]})


def overtake_a_queued_move(seen):
    row = acknowledged(seen, 202)
    seen.moves.append(row | {"id": "other", "source": "timeout", "received": row["received"] + 1})
    row["status"] = "rejected"


def refuse_a_played_move(seen):
    note = next(note for note in seen.noted("acknowledged") if note["status"] == 201)
    seen.journal.append(note | {"kind": "refused", "code": "stale_turn"})


def first(by_game):
    return next(iter(by_game.values()))


FALSEHOODS = {
    "with 201, and is not stored": lambda seen: seen.moves.remove(acknowledged(seen, 201)),
    "with 202, and is queued": lambda seen: acknowledged(seen, 202).update(status="queued"),
    "queued first, and then rejected": overtake_a_queued_move,
    "more often than its player sent it": lambda seen: seen.moves.append(acknowledged(seen, 201) | {"turn": 999}),
    "its player was told stale_turn": refuse_a_played_move,
    "was acknowledged, and is not stored": lambda seen: seen.games.pop(),
    "is stored 0 times": lambda seen: seen.replies.clear(),
    "is stored 2 times": lambda seen: seen.replies.extend(list(seen.replies)),
    "in its turn, and was not played": lambda seen: [row.update(outcome="") for row in seen.replies],
    "not numbered from 1": lambda seen: first(seen.events).pop(0),
    "a turn began twice": lambda seen: first(seen.events).append(
        {"seq": 0, "type": "turn_started", "turn": 0, "at": AT}
    ),
    "differs from the events": lambda seen: seen.journal.remove(seen.noted("heard")[0]),
    "does not replay": lambda seen: first(seen.replays).update(error={"code": "unfair_dice"}),
    "the record differs": lambda seen: first(seen.records)["rounds"].pop(),
    "is still active": lambda seen: seen.games[0].update(status="active"),
    "is not being tried": lambda seen: seen.mails[0].update(fate="pending", due_in=-600),
    "never arrived": lambda seen: seen.mails[0].update(fate="sent", id="lost"),
    "timed out 2 times": lambda seen: seen.events[timeout(seen)["game"]].append(timeout(seen)),
    "s of service": hide_an_outage,
    "had been sending": send_in_vain,
    "got no answer": lambda seen: seen.noted("probe")[0].update(status=None),
    "ended with status -9": lambda seen: seen.journal.append({"kind": "stopped", "role": "web", "status": -9}),
    "cannot go on": lambda seen: seen.logged.append("worker-1 ERROR games.services.sweep: Game 1 cannot go on."),
    "got a 500": lambda seen: seen.journal.append({"kind": "error", "text": "GET /me got a 500."}),
}


@pytest.mark.parametrize("words", FALSEHOODS)
def test_the_checker_notices(seen, words):
    FALSEHOODS[words](seen)
    assert any(words in line for line in breaches(seen))
