"""Playing games over HTTP, and checking afterwards that every move was stored."""

import asyncio
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from math import inf
from typing import Any

import orjson

from scripts.benchmarks.client import Connection, connect
from scripts.benchmarks.report import require
from scripts.benchmarks.server import Server

AT_ONCE = 16
BIDS_IN_A_ROUND = 4
_MOVES_A_SECOND = 80


@dataclass
class Match:
    """What a client knows of a game."""

    id: str
    tokens: list[str]
    to_move: int
    turn: int = 0
    seq: int = 0
    bids: int = 0
    over: bool = False
    acknowledged: list[str] = field(default_factory=list)

    @property
    def path(self) -> str:
        return f"/api/v1/games/{self.id}"

    def next_move(self, bids_in_a_round: int = BIDS_IN_A_ROUND) -> dict[str, Any]:
        """Return the lowest bid that is not of aces, or a dudo once the round has `bids_in_a_round` bids."""
        quantity, face = divmod(self.bids, 5)
        bid = {"type": "bid", "quantity": quantity + 1, "face": face + 2}
        return {"turn": self.turn} | (bid if self.bids < bids_in_a_round else {"type": "dudo"})

    def update(self, game: dict[str, Any]) -> None:
        self.turn, self.seq, self.over = game["turn"], game["seq"], game["round"] is None
        if not self.over:
            self.to_move, self.bids = game["round"]["to_move"], len(game["round"]["bids"])

    async def read(self, client: Connection) -> Any:
        game = orjson.loads((await client.request(self.path, self.tokens[0])).body)
        self.update(game)
        return game

    async def move(self, client: Connection, bids_in_a_round: int = BIDS_IN_A_ROUND) -> float:
        move = self.next_move(bids_in_a_round)
        answer = await client.request(f"{self.path}/moves", self.tokens[self.to_move], move, expect=201)
        body = orjson.loads(answer.body)
        self.acknowledged.append(body["move"]["id"])
        self.update(body["game"])
        return answer.seconds


async def play_out(server: Server, matches: Iterable[Match], turns: float = inf) -> tuple[float, list[float]]:
    """Play the games, AT_ONCE at a time, for at most `turns`. Return the moves per second and each move's latency."""
    waiting, times = iter(matches), list[float]()

    async def table() -> None:
        async with connect(server.port) as client:
            for match in waiting:
                while not match.over and match.turn < turns:
                    times.append(await match.move(client))

    began = time.perf_counter()
    await asyncio.gather(*(table() for _ in range(AT_ONCE)))
    return len(times) / (time.perf_counter() - began), times


async def keep_moving(server: Server, waiting: Iterator[Match], done: Callable[[], bool]) -> list[float]:
    """Move at a fixed rate. A move's latency includes its wait for a slow earlier one (coordinated omission)."""
    times: list[float] = []
    gap = AT_ONCE / _MOVES_A_SECOND

    async def table(planned: float) -> None:
        async with connect(server.port) as client:
            for match in waiting:
                while not match.over:
                    behind = max(time.perf_counter() - planned, 0)
                    await asyncio.sleep(planned - time.perf_counter())
                    times.append(behind + await match.move(client))
                    planned += gap
                    if done():
                        return

    await asyncio.gather(*(table(time.perf_counter() + gap * (1 + number / AT_ONCE)) for number in range(AT_ONCE)))
    return times


def check_stored(server: Server, matches: list[Match]) -> None:
    acknowledged = [move for match in matches for move in match.acknowledged]
    statement = "SELECT count(*) FROM games_storedmove WHERE id = ANY(%s::uuid[]) AND status = 'applied'"
    [(stored,)] = server.sql(statement, acknowledged)
    require(0 < stored == len(acknowledged), f"{len(acknowledged)} moves were acknowledged, and {stored} are stored.")
