"""The CPU time that this version and another commit take for the same work, in alternating trials.

Both servers run throughout, and are driven by HTTP and SQL alone. The time is that of all of a server's processes,
Postgres included, so other work on the machine disturbs it less than it would a rate.
"""

from collections.abc import Awaitable, Callable, Sequence
from functools import partial

from scripts.benchmarks import versions
from scripts.benchmarks.client import connect
from scripts.benchmarks.mailing import new_matches_by_mail
from scripts.benchmarks.playing import AT_ONCE, BIDS_IN_A_ROUND, Match, check_stored, play_out
from scripts.benchmarks.report import Figure, progress, require
from scripts.benchmarks.seeding import new_matches
from scripts.benchmarks.server import Server, serving, wait_for

_Trial = Callable[[Server], Awaitable[float]]  # It returns the CPU milliseconds for a move.

_TRIALS = BIDS_IN_A_ROUND + 1  # So that the trials with mail make one whole round.
_TARGETS_ARE_FOR = "a27144f"
_PENDING = "SELECT 1 FROM outbox_notification WHERE due_at IS NOT NULL LIMIT 1"


async def measure(commit: str, size: float) -> list[Figure]:
    program = versions.install(commit)
    trials, games = _TRIALS if size == 1 else 1, max(round(200 * size), 4)
    with serving() as ours, serving(program) as theirs:
        by_mail = {server.port: await new_matches_by_mail(server, games) for server in (ours, theirs)}

        async def with_mail(server: Server) -> float:
            return await _move_in_each(server, by_mail[server.port])

        async def compare(name: str, trial: _Trial, count: int, *, warm_up: int, most: float | None = None) -> Figure:
            pairs = []
            for number in progress(range(warm_up + count), name):
                order = (theirs, ours) if number % 2 else (ours, theirs)
                cost = {server.port: await trial(server) for server in order}
                pairs.append((cost[ours.port], cost[theirs.port]))
            return _figure(name, pairs[warm_up:], commit, most if _TARGETS_ARE_FOR in str(program) else None)

        return [
            # In the two trials to warm up, each player gets a first mail.
            await compare("CPU for a move with its turn mail", with_mail, trials, warm_up=2, most=0.5),
            await compare(
                "CPU for a move",
                partial(_play_games, games=max(round(3 * AT_ONCE * size), 4)),
                trials,
                warm_up=1,
                most=0.75,
            ),
        ]


async def _move_in_each(server: Server, matches: list[Match]) -> float:
    server.settle()
    before = server.cpu_seconds()
    async with connect(server.port) as client:
        for match in matches:
            await match.move(client)
    wait_for(lambda: not server.sql(_PENDING), "Mail was never sent.")
    seconds, mails = server.cpu_seconds() - before, list(server.folder.path.glob("mail/*"))
    require(len(mails) == len(matches), f"{len(matches)} moves led to {len(mails)} mails.")
    check_stored(server, matches)
    for mail in mails:
        mail.unlink()
    return 1000 * seconds / len(matches)


async def _play_games(server: Server, games: int) -> float:
    matches = await new_matches(server, games)
    server.settle()
    before = server.cpu_seconds()
    _, times = await play_out(server, matches)
    seconds = server.cpu_seconds() - before
    check_stored(server, matches)
    return 1000 * seconds / len(times)


def _figure(name: str, pairs: Sequence[tuple[float, float]], commit: str, most: float | None) -> Figure:
    ours, theirs = (sum(costs) / len(pairs) for costs in zip(*pairs, strict=True))
    ratios = sorted(one / other for one, other in pairs)
    measured = f"{ours:.1f} ms against {theirs:.1f} ms at {commit}; trials from {ratios[0]:.2f}× to {ratios[-1]:.2f}×"
    return Figure(name, measured, ours / theirs, most=most)
