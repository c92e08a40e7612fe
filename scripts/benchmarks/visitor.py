"""The requests that are timed on a site of many games. Each trial is made by another player, in another game."""

import random
from dataclasses import dataclass, field

import django.test
import orjson
from django.conf import settings

from accounts.models import User
from games.moderation import activity
from scripts.benchmarks.client import Connection
from scripts.benchmarks.playing import Match
from scripts.benchmarks.report import progress, require
from scripts.benchmarks.server import Server
from scripts.benchmarks.sites import GAMES_OF_A_PLAYER, Site

_PAGE = 20
_MY_GAMES = "/api/v1/games?mine=true&status=active"


@dataclass
class Visitor:
    site: Site
    server: Server
    client: Connection
    matches: list[Match] = field(default_factory=list)
    running: int = 0
    _cursors: dict[int, str] = field(default_factory=dict)
    _cookie: str = ""

    async def prepare(self, trials: int) -> None:
        """The time for which the site was stopped is an outage, and the first read of a game after one is a write."""
        players = random.sample(range(self.site.hosts, self.site.players), trials)
        for trial, player in enumerate(progress(players, "first reads")):
            self.matches.append(match := self.site.match_of(player, kind=trial))
            await match.read(self.client)
            await self.client.request(_MY_GAMES, match.tokens[0])
            await self.client.request(
                "/api/v1/me", match.tokens[match.to_move]
            )  # So is a token's first use in an hour.
        self.server.use()
        [(self.running,)] = self.server.sql("SELECT count(*) FROM games_game WHERE status = 'active'")
        require(self.running >= self.site.games, f"Only {self.running:,} games are running.")
        activity.store_counts()  # A worker does so every five minutes.
        browser = django.test.Client()
        browser.force_login(User.objects.filter(is_staff=True).first() or User.objects.create_superuser("operator"))
        self._cookie = f"Cookie: {settings.SESSION_COOKIE_NAME}={browser.session.session_key}"
        self.server.sql("CHECKPOINT")

    async def move(self, trial: int) -> float:
        return await self.matches[trial].move(self.client)

    async def my_games(self, trial: int) -> float:
        return await self._list(trial, _MY_GAMES, GAMES_OF_A_PLAYER)

    async def lobby(self, trial: int, query: str = "") -> float:
        return await self._list(trial, f"/api/v1/lobby?limit={_PAGE}&{query}", _PAGE)

    async def leaderboard(self, trial: int) -> float:
        return await self._list(trial, f"/api/v1/leaderboard?limit={_PAGE}", _PAGE)

    async def first_sync(self, trial: int) -> float:
        return await self._list(trial, "/api/v1/me/sync", GAMES_OF_A_PLAYER, "games")

    async def next_sync(self, trial: int) -> float:
        return await self._list(trial, f"/api/v1/me/sync?cursor={self._cursors[trial]}", 0, "games")

    async def dashboard(self, trial: int) -> float:
        answer = await self.client.request("/admin/", header=self._cookie)
        require(f">{self.running}</strong>Running".encode() in answer.body, "The dashboard has miscounted the games.")
        return answer.seconds

    async def _list(self, trial: int, path: str, length: int, key: str = "results") -> float:
        answer = await self.client.request(path, self.matches[trial].tokens[0])
        body = orjson.loads(answer.body)
        require(len(body[key]) == length, f"{path} listed {len(body[key])}, not {length}.")
        if key == "games":
            self._cursors[trial] = body["cursor"]
        return answer.seconds
