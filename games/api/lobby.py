"""The lobby, matchmaking, rematches, and the host's tools before the start."""

from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.authentication import signed_in, viewer
from accounts.api.idempotency import idempotent
from games.api import inputs
from games.api.base import GAME_PAGE, PublicReadView, game_response, games_response
from games.lobby import host_tools, matchmaking, rematches
from games.lobby.listing import open_lobbies
from games.lobby.matchmaking import MatchmakingJson, search_json
from games.models import Search
from games.play.responses import GameJson
from perudo_api.common.api.fields import NoFields
from perudo_api.common.api.schema import schema_of
from perudo_api.common.api.views import PrivateView


@extend_schema(tags=["finding"])
class LobbyView(PublicReadView):
    @extend_schema("list_lobby", parameters=[inputs.LobbyQuery], responses=GAME_PAGE)
    def get(self, request: Request) -> Response:
        """List the public games that have a free seat, newest first. Signed in: those that you can join."""
        return games_response(
            request, open_lobbies(viewer=viewer(request), **inputs.LobbyQuery.read(request.query_params))
        )


@extend_schema(tags=["finding"])
class MatchmakingView(PrivateView):
    @extend_schema("get_search", responses=schema_of(MatchmakingJson))
    def get(self, request: Request) -> Response:
        """Read the state of your search. Its game also appears on `/me/stream`."""
        return Response(search_json(Search.objects.filter(user=signed_in(request)).first()))

    @extend_schema("search", request=inputs.WantedGame, responses=schema_of(MatchmakingJson))
    def put(self, request: Request) -> Response:
        """Ask to be seated with players near your rating, under the standard rules."""
        return Response(
            search_json(matchmaking.search(player=signed_in(request), **inputs.WantedGame.read(request.data)))
        )

    @extend_schema("stop_searching", responses={204: None})
    def delete(self, request: Request) -> Response:
        """Leave the queue."""
        matchmaking.stop_searching(player=signed_in(request))
        return Response(status=204)


@extend_schema(tags=["finding"])
class RematchView(PrivateView):
    @extend_schema("rematch", request=inputs.Contribution, responses=schema_of(GameJson))
    @idempotent
    def post(self, request: Request, id: UUID) -> Response:
        """Open a new game like this one, or join the one that another player has opened. It returns the new game."""
        state = rematches.rematch(game_id=id, player=signed_in(request), **inputs.Contribution.read(request.data))
        return game_response(request, state)


class CancelView(PrivateView):
    @extend_schema("cancel_game", request=None, responses=schema_of(GameJson))
    @idempotent
    def post(self, request: Request, id: UUID) -> Response:
        """As host, cancel a game that has not started."""
        NoFields.read(request.data)
        return game_response(request, host_tools.cancel_game(game_id=id, host=signed_in(request)))


class BotsView(PrivateView):
    @extend_schema("add_bot", request=inputs.NewBot, responses=schema_of(GameJson))
    @idempotent
    def post(self, request: Request, id: UUID) -> Response:
        """As host, seat a bot. The game is then unrated."""
        state = host_tools.add_bot(game_id=id, host=signed_in(request), **inputs.NewBot.read(request.data))
        return game_response(request, state)


class RemoveView(PrivateView):
    @extend_schema("remove_player", request=inputs.SeatChoice, responses=schema_of(GameJson))
    @idempotent
    def post(self, request: Request, id: UUID) -> Response:
        """As host, remove a player or a bot before the start. The remaining seats are renumbered."""
        seat = inputs.SeatChoice.read(request.data)["seat"]
        return game_response(request, host_tools.remove_player(game_id=id, host=signed_in(request), seat_number=seat))
