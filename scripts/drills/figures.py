"""Statistics of a drill. They show whether the checks that passed had any cases to check."""

from collections import Counter, defaultdict
from statistics import median

from scripts.drills.evidence import Evidence


def counts(evidence: Evidence) -> dict[str, int]:
    acknowledged, frozen = evidence.noted("acknowledged"), evidence.noted("frozen")
    statuses = Counter(note["status"] for note in acknowledged)
    events = [event for events in evidence.events.values() for event in events]
    return {
        "faults": len(evidence.noted("fault")),
        "nodes frozen with a game's lock": sum(note["with_a_lock"] for note in frozen),
        "games": len(evidence.games),
        "moves applied": sum(row["status"] == "applied" for row in evidence.moves),
        "moves acknowledged at once": statuses[201],
        "moves acknowledged as queued": statuses[202],
        "moves acknowledged as repeats": statuses[200],
        "moves acknowledged by mail": len(evidence.noted("replied")),
        "moves that had to be sent again": sum(note["tries"] > 1 for note in acknowledged + evidence.noted("replied")),
        "events received on streams": len(evidence.noted("received")),
        "timeouts": sum(event["type"] == "player_timed_out" for event in events),
    }


def durations(evidence: Evidence) -> dict[str, str]:
    taken = defaultdict(list)
    for note in evidence.noted("probe"):
        taken[f"{note['expected']} with {note['during']}"].append(note["took"])
    for note in evidence.noted("stopped"):
        taken[f"SIGTERM to the end of {note['role']}"].append(note["took"])
    return {name: f"median {median(all_):.2f} s, at most {max(all_):.2f} s" for name, all_ in sorted(taken.items())}
