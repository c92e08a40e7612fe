"""Moves per second, compared with the peer and the floor. Trials are interleaved, and the median is reported."""

from math import inf
from statistics import median
from typing import NamedTuple

from scripts.benchmarks import floor, peer
from scripts.benchmarks.playing import AT_ONCE, BIDS_IN_A_ROUND, check_stored, play_out
from scripts.benchmarks.report import Figure, ms, progress
from scripts.benchmarks.seeding import new_matches
from scripts.benchmarks.server import Server, serving

_PARTS = ("", "granian", "postgres")  # Substrings of the command line: every process, the web server, the database.


class _Trial(NamedTuple):
    rate: float
    times: list[float]
    cpu_ms: tuple[float, ...] = ()  # Per move, for each of _PARTS.


async def measure(size: float) -> list[Figure]:
    games, trials = max(round(96 * size), AT_ONCE), 7 if size == 1 else 1
    ours, two, theirs, bids, two_bids = (list[_Trial]() for _ in range(5))
    floors = list[float]()
    with serving() as server, serving(PERUDO_WEB_WORKERS="2") as double, peer.serving(server) as play_on_peer:
        await _trial(double, games)  # To warm up.
        await _trial(server, games)
        play_on_peer(games)
        floor.record(server, await new_matches(server, AT_ONCE * max(round(100 * size), 1)))
        for _ in progress(range(trials), "trials"):
            ours.append(await _trial(server, games))
            theirs.append(_Trial(*play_on_peer(games)))
            two.append(await _trial(double, games))
            bids.append(await _trial(server, 5 * games, BIDS_IN_A_ROUND))
            floors.append(floor.run(server))
            two_bids.append(await _trial(double, 5 * games, BIDS_IN_A_ROUND))
    with serving(PERUDO_RATE_LIMITS="on") as server:
        limited = [await _trial(server, games) for _ in progress(range(min(trials, 3) + 1), "rate limits on")][1:]
    cpu, web, postgres = map(median, zip(*(trial.cpu_ms for trial in ours), strict=True))
    peer_rate, floor_rate = _rate(theirs), median(floors)
    return [
        Figure("Moves a second", _spread(ours), _rate(ours), ""),
        Figure("Moves a second, with two web processes", _spread(two), _rate(two), ""),
        Figure("Moves a second, with rate limits on", _spread(limited), _rate(limited), ""),
        Figure("CPU time for a move", f"web {web:.1f} ms, Postgres {postgres:.1f} ms", cpu, " ms"),
        Figure(
            "Moves, relative to boardgame.io",
            f"boardgame.io: {peer_rate:,.0f} a second; {_spread(theirs)}",
            _rate(ours) / peer_rate,
        ),
        Figure(
            "Bids, relative to `pgbench`",
            f"{_rate(bids):,.0f} a second against {floor_rate:,.0f}",
            _rate(bids) / floor_rate,
            least=0.25,
        ),
        Figure(
            "Bids with two web processes, relative to `pgbench`",
            f"{_rate(two_bids):,.0f} a second",
            _rate(two_bids) / floor_rate,
            least=0.25,
        ),
        Figure("All moves, relative to `pgbench`'s bids", "", _rate(ours) / floor_rate),
    ]


async def _trial(server: Server, games: int, turns: float = inf) -> _Trial:
    matches = await new_matches(server, games)
    server.settle()
    before = {part: server.cpu_seconds(part) for part in _PARTS}
    rate, times = await play_out(server, matches, turns)
    cpu_ms = tuple(1000 * (server.cpu_seconds(part) - before[part]) / len(times) for part in _PARTS)
    check_stored(server, matches)
    server.settle()
    return _Trial(rate, times, cpu_ms)


def _rate(trials: list[_Trial]) -> float:
    return median(trial.rate for trial in trials)


def _spread(trials: list[_Trial]) -> str:
    rates, times = sorted(trial.rate for trial in trials), [time for trial in trials for time in trial.times]
    return f"{rates[0]:,.0f} to {rates[-1]:,.0f}; p50 {ms(times)}, p99 {ms(times, 99)}"
