"""Profiles and the leaderboard."""

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.authentication import viewer
from accounts.users import get_user_or_404
from games.api import inputs
from games.api.base import PublicReadView
from games.models.stats import stats_of
from games.players import profiles
from games.players.profiles import PastGameJson, ProfileJson
from perudo_api.common.api.responses import PageQuery, page_of, page_response
from perudo_api.common.api.schema import schema_of


@extend_schema(tags=["players"])
class ProfileView(PublicReadView):
    @extend_schema("get_profile", responses=schema_of(ProfileJson))
    def get(self, request: Request, username: str) -> Response:
        """Read a player's rating, reliability and statistics, from their finished games."""
        user = get_user_or_404(username)
        return Response(profiles.profile_json(user, stats_of(user)))


@extend_schema(tags=["players"])
class PastGamesView(PublicReadView):
    @extend_schema("list_past_games", parameters=[PageQuery], responses=page_of(PastGameJson, "PastGamePage"))
    def get(self, request: Request, username: str) -> Response:
        """List those of a player's finished games that you may see, newest first."""
        query = PageQuery.read(request.query_params)
        return page_response(
            request, profiles.past_games(player=get_user_or_404(username), viewer=viewer(request), **query)
        )


@extend_schema(tags=["players"])
class LeaderboardView(PublicReadView):
    @extend_schema(
        "get_leaderboard", parameters=[inputs.LeaderboardQuery], responses=page_of(ProfileJson, "ProfilePage")
    )
    def get(self, request: Request) -> Response:
        """List rated players, best first."""
        return page_response(request, profiles.leaderboard(**inputs.LeaderboardQuery.read(request.query_params)))
