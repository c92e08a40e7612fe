"""Profiles and the leaderboard."""

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.authentication import viewer
from accounts.selectors import user_named
from games.api import inputs
from games.api.base import WatchableView
from games.api.shapes.players import PastGame, Profile
from games.selectors import players
from perudo_api.common.api.answers import PageQuery, page_of, page_response


@extend_schema(tags=["players"])
class ProfileView(WatchableView):
    @extend_schema("get_profile", responses=Profile)
    def get(self, request: Request, username: str) -> Response:
        """Read a player's rating, reliability and statistics, from their finished games."""
        user = user_named(username)
        return Response(players.profile_view(user, players.standing_of(user)))


@extend_schema(tags=["players"])
class PastGamesView(WatchableView):
    @extend_schema("list_past_games", parameters=[PageQuery], responses=page_of(PastGame, "PastGamePage"))
    def get(self, request: Request, username: str) -> Response:
        """List those of a player's finished games that you may see, newest first."""
        query = PageQuery.read(request.query_params)
        return page_response(request, players.past_games(player=user_named(username), viewer=viewer(request), **query))


@extend_schema(tags=["players"])
class LeaderboardView(WatchableView):
    @extend_schema("get_leaderboard", parameters=[inputs.LeaderboardQuery], responses=page_of(Profile, "ProfilePage"))
    def get(self, request: Request) -> Response:
        """List rated players, best first."""
        return page_response(request, players.leaderboard(**inputs.LeaderboardQuery.read(request.query_params)))
