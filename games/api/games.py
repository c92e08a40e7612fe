"""Making, finding, joining and reading games."""

from uuid import UUID

from django.http import HttpResponse, HttpResponseNotModified
from django.utils import timezone
from drf_spectacular.utils import OpenApiParameter, OpenApiResponse, extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.authentication import signed_in, viewer
from accounts.api.idempotency import idempotent
from games.api import inputs
from games.api.base import GAME_PAGE, PublicReadView, game_response, games_response
from games.lobby import listing, seats
from games.play.etags import etag_of, query_etag
from games.play.reading import load_visible_state
from games.play.responses import GameJson
from perudo_api.common.api.fields import NoFields
from perudo_api.common.api.responses import absolute_url, request_etags
from perudo_api.common.api.schema import schema_of
from perudo_api.common.api.views import PrivateView


class GamesView(PublicReadView):
    @extend_schema("list_games", parameters=[inputs.GamesQuery], responses=GAME_PAGE)
    def get(self, request: Request) -> Response:
        """List public games, or your own."""
        query = inputs.GamesQuery.read(request.query_params)
        personal = query.pop("mine") or query["your_turn"] is not None
        return games_response(request, listing.list_games(player=signed_in(request) if personal else None, **query))

    @extend_schema("create_game", request=inputs.NewGame, responses={201: schema_of(GameJson)})
    @idempotent
    def post(self, request: Request) -> Response:
        """Make a game, and take seat 0."""
        state = seats.create_game(host=signed_in(request), **inputs.NewGame.read(request.data))
        location = absolute_url(request, f"/api/v1/games/{state.game.pk}")
        return game_response(request, state, status=201, headers={"Location": location})


class GameView(PublicReadView):
    @extend_schema(
        "get_game",
        parameters=[OpenApiParameter("If-None-Match", str, OpenApiParameter.HEADER, description="An earlier `ETag`.")],
        responses={200: schema_of(GameJson), 304: OpenApiResponse(description="Nothing that you can see has changed.")},
    )
    def get(self, request: Request, id: UUID) -> HttpResponse:
        """Read a game, as far as you may see it."""
        user, now, held = viewer(request), timezone.now(), request_etags(request)
        if held and (tag := query_etag(id, user, now)) and held & {tag, "*"}:
            return HttpResponseNotModified(headers={"ETag": tag})
        state = load_visible_state(game_id=id, viewer=user)
        return game_response(request, state, headers={"ETag": etag_of(state, user, now)})


class JoinView(PrivateView):
    @extend_schema("join_game", request=inputs.Contribution, responses=schema_of(GameJson))
    @idempotent
    def post(self, request: Request, id: UUID) -> Response:
        """Take a seat in a public game. Joining twice changes nothing."""
        state = seats.join(game_id=id, player=signed_in(request), **inputs.Contribution.read(request.data))
        return game_response(request, state)


class StartView(PrivateView):
    @extend_schema("start_game", request=inputs.Contribution, responses=schema_of(GameJson))
    @idempotent
    def post(self, request: Request, id: UUID) -> Response:
        """Start a game that you host, with the players who are there."""
        state = seats.start(game_id=id, player=signed_in(request), **inputs.Contribution.read(request.data))
        return game_response(request, state)


class LeaveView(PrivateView):
    @extend_schema("leave_game", request=None, responses=schema_of(GameJson))
    @idempotent
    def post(self, request: Request, id: UUID) -> Response:
        """Give up your seat, before the start."""
        NoFields.read(request.data)
        return game_response(request, seats.leave(game_id=id, player=signed_in(request)))
