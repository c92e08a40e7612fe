"""Moves per second with the default settings, compared with the peer and the floor.

Each trial is paired with one of the other side, and the order in a pair alternates. The median is reported.
"""

from math import inf
from statistics import median
from typing import NamedTuple

from scripts.benchmarks import floor, peer
from scripts.benchmarks.playing import AT_ONCE, BIDS_IN_A_ROUND, Match, check_stored, play_out
from scripts.benchmarks.report import Figure, ms, progress
from scripts.benchmarks.seeding import copies, new_match
from scripts.benchmarks.server import Server, serving

_PARTS = ("", "granian", "postgres")  # Substrings of the command line: every process, the web server, the database.
_DEFAULTS = {"PERUDO_RATE_LIMITS": "on"}  # The other cases turn them off.


class _Trial(NamedTuple):
    rate: float
    times: list[float]
    cpu_ms: tuple[float, ...] = ()  # Per move, for each of _PARTS.


async def measure(size: float) -> list[Figure]:
    games, bidding, trials = (2 * AT_ONCE, 12 * AT_ONCE, 5) if size == 1 else (AT_ONCE, 2 * AT_ONCE, 1)
    ours, theirs, bids = (list[_Trial]() for _ in range(3))
    floors = list[float]()
    with serving(**_DEFAULTS) as server, peer.serving(server) as play_on_peer:
        match = await new_match(server)
        floor.record(server, copies(server, match, 2 * bidding))
        await _trial(server, match, AT_ONCE)  # To warm up. The peer's compiler needs longer.
        play_on_peer(2 * games if size == 1 else games)
        for number in progress(range(trials), "trials"):
            for our_turn in (number % 2, not number % 2):
                if our_turn:
                    ours.append(await _trial(server, match, games))
                else:
                    theirs.append(_Trial(*play_on_peer(games)))
            for our_turn in (number % 2, not number % 2):
                if our_turn:
                    bids.append(await _trial(server, match, bidding, BIDS_IN_A_ROUND))
                else:
                    floors.append(floor.run(server))
    with serving(PERUDO_WEB_WORKERS="2", **_DEFAULTS) as server:
        match = await new_match(server)
        two = [await _trial(server, match, AT_ONCE) for _ in progress(range(min(trials, 3) + 1), "two processes")][1:]
    cpu, web, postgres = map(median, zip(*(trial.cpu_ms for trial in ours), strict=True))
    return [
        _rate("Moves a second", ours),
        _rate("Moves a second, with two web processes", two),
        _rate("Moves a second of boardgame.io", theirs),
        Figure("CPU time for a move", f"web {web:.1f} ms, Postgres {postgres:.1f} ms", cpu, " ms"),
        _relative("Moves, relative to boardgame.io", ours, [trial.rate for trial in theirs], least=1.1),
        _relative("Bids, relative to `pgbench`", bids, floors, least=0.3),
    ]


async def _trial(server: Server, match: Match, games: int, turns: float = inf) -> _Trial:
    matches = copies(server, match, games)
    server.settle()
    before = {part: server.cpu_seconds(part) for part in _PARTS}
    rate, times = await play_out(server, matches, turns)
    cpu_ms = tuple(1000 * (server.cpu_seconds(part) - before[part]) / len(times) for part in _PARTS)
    check_stored(server, matches)
    server.settle()
    return _Trial(rate, times, cpu_ms)


def _rate(name: str, trials: list[_Trial]) -> Figure:
    rates, times = sorted(trial.rate for trial in trials), [time for trial in trials for time in trial.times]
    return Figure(name, f"{rates[0]:,.0f} to {rates[-1]:,.0f}; p50 {ms(times)}, p99 {ms(times, 99)}", median(rates), "")


def _relative(name: str, trials: list[_Trial], beside: list[float], least: float) -> Figure:
    ratios = sorted(trial.rate / other for trial, other in zip(trials, beside, strict=True))
    rates = f"{median(trial.rate for trial in trials):,.0f} a second against {median(beside):,.0f}"
    return Figure(name, f"{rates}; trials from {ratios[0]:.2f}× to {ratios[-1]:.2f}×", median(ratios), least=least)
