"""Moves a second, beside the peer and the floor. The three take turns, and the median of their trials counts."""

from collections import Counter
from statistics import median

from scripts.benchmarks import floor, peer
from scripts.benchmarks.playing import AT_ONCE, check_stored, play_out
from scripts.benchmarks.report import Figure, ms, progress
from scripts.benchmarks.seeding import new_matches
from scripts.benchmarks.server import Server, serving

_Trial = tuple[float, list[float]]
_PARTS = {"web": "granian", "Postgres": "postgres", "all": ""}  # Each by a word of its command.


async def measure(size: float) -> list[Figure]:
    games, trials = max(round(96 * size), AT_ONCE), 7 if size == 1 else 1
    ours, theirs, floors = list[_Trial](), list[_Trial](), list[float]()
    spent = Counter[str]()
    with serving() as server, peer.serving(server) as play_on_peer:
        await _trial(server, games // 2)  # To warm up.
        play_on_peer(games // 2)
        floor.record(server, await new_matches(server, AT_ONCE * max(round(100 * size), 1)))
        for _ in progress(range(trials), "trials"):
            ours.append(await _trial(server, games, spent))
            theirs.append(play_on_peer(games))
            floors.append(floor.run(server))
    with serving(PERUDO_WEB_WORKERS="2") as server:
        two = [await _trial(server, games) for _ in progress(range(trials + 1), "two web processes")][1:]
    with serving(PERUDO_RATE_LIMITS="on") as server:
        limited = [await _trial(server, games) for _ in progress(range(trials + 1), "rate limits on")][1:]
    cpu = {part: seconds / spent["moves"] for part, seconds in spent.items()}
    return [
        Figure("Moves a second", _spread(ours), _rate(ours), ""),
        Figure("CPU time for a move", f"web {cpu['web']:.1f} ms, Postgres {cpu['Postgres']:.1f} ms", cpu["all"], " ms"),
        Figure("The same, with two web processes", _spread(two), _rate(two), ""),
        Figure("The same, with rate limits on", _spread(limited), _rate(limited), ""),
        Figure(
            "Moves, beside boardgame.io",
            f"{_rate(theirs):,.0f} a second; {_spread(theirs)}",
            _rate(ours) / _rate(theirs),
            least=2.5,
        ),
        Figure("Moves, beside the floor", f"{median(floors):,.0f} a second", _rate(ours) / median(floors), least=0.25),
    ]


async def _trial(server: Server, games: int, spent: Counter[str] | None = None) -> _Trial:
    """Add its moves, and each part's milliseconds of CPU time, to `spent`."""
    matches = await new_matches(server, games)
    server.settle()
    before = {part: server.cpu_seconds(word) for part, word in _PARTS.items()}
    trial = await play_out(server, matches)
    if spent is not None:
        used = {part: round(1000 * (server.cpu_seconds(word) - before[part])) for part, word in _PARTS.items()}
        spent.update(used, moves=len(trial[1]))
    check_stored(server, matches)
    server.settle()
    return trial


def _rate(trials: list[_Trial]) -> float:
    return median(rate for rate, _ in trials)


def _spread(trials: list[_Trial]) -> str:
    rates, times = sorted(rate for rate, _ in trials), [time for _, times in trials for time in times]
    return f"{rates[0]:,.0f} to {rates[-1]:,.0f}; p50 {ms(times)}, p99 {ms(times, 99)}"
