"""The check that nobody was timed out who tried to move in time. Only the clients' journal says who tried."""

from collections import defaultdict
from collections.abc import Iterator

from scripts.drills.evidence import Evidence, moment
from scripts.drills.journal import Json

_TRANSIT_SECONDS = 0.1  # From the journal's note of a try to its first byte reaching the server.
_LONGEST_TRY_SECONDS = 8
_LONGEST_PAUSE_SECONDS = 2


def moves_in_time_count(evidence: Evidence) -> Iterator[str]:
    tried = defaultdict(list)
    for note in evidence.noted("tried") + evidence.noted("replied"):
        tried[note["game"], note["turn"], note["seat"]].append(note)
    for event in evidence.of_type("player_timed_out"):
        for note in tried[event["game"], event["turn"], event["seat"]]:
            # A reply counts from its acknowledgement, since a real mail server waits minutes between its tries.
            by_mail = note["kind"] == "replied"
            began = note["at"] if by_mail else note["tries"][0]["began"]
            early = note["deadline"] - began
            if early > _TRANSIT_SECONDS and (by_mail or _persisted(note["tries"], until=moment(event))):
                answers = "250" if by_mail else ", ".join(str(one["status"] or "none") for one in note["tries"])
                fault = next((f["name"] for f in reversed(evidence.noted("fault")) if f["began"] < began), "no fault")
                yield (
                    f"Game {event['game']}, turn {event['turn']}: timed out, although its player sent a move "
                    f"{early:.1f} s before the deadline, during or after {fault}. The answers: {answers}."
                )
                break


def _persisted(tries: list[Json], until: float) -> bool:
    """Whether the client kept trying until it had an answer, or until the timeout."""
    for one, following in zip(tries, [*tries[1:], None], strict=True):
        if min(one["ended"], until) - one["began"] > _LONGEST_TRY_SECONDS:
            return False
        if one["ended"] >= until or (following is None and (one["status"] or 500) < 500):
            return True
        if min(following["began"] if following else until, until) - one["ended"] > _LONGEST_PAUSE_SECONDS:
            return False
    return True
