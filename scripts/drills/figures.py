"""What a drill went through. A check that passes says little unless these show that it had something to find."""

from collections import Counter, defaultdict
from statistics import median

from scripts.drills.evidence import Evidence


def counts(seen: Evidence) -> dict[str, int]:
    acknowledged, frozen = seen.noted("acknowledged"), seen.noted("frozen")
    statuses = Counter(note["status"] for note in acknowledged)
    events = [event for events in seen.events.values() for event in events]
    return {
        "faults": len(seen.noted("fault")),
        "nodes frozen with a game's lock": sum(note["with_a_lock"] for note in frozen),
        "games": len(seen.games),
        "moves applied": sum(row["status"] == "applied" for row in seen.moves),
        "moves acknowledged at once": statuses[201],
        "moves acknowledged as queued": statuses[202],
        "moves acknowledged as repeats": statuses[200],
        "moves acknowledged by mail": len(seen.noted("replied")),
        "moves that had to be sent again": sum(note["tries"] > 1 for note in acknowledged + seen.noted("replied")),
        "events heard on streams": len(seen.noted("heard")),
        "timeouts": sum(event["type"] == "player_timed_out" for event in events),
    }


def durations(seen: Evidence) -> dict[str, str]:
    taken = defaultdict(list)
    for note in seen.noted("probe"):
        taken[f"{note['expected']} with {note['during']}"].append(note["took"])
    for note in seen.noted("stopped"):
        taken[f"SIGTERM to the end of {note['role']}"].append(note["took"])
    return {name: f"median {median(all_):.2f} s, at most {max(all_):.2f} s" for name, all_ in sorted(taken.items())}
