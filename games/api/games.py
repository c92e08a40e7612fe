"""Making, joining, hosting and reading games, and their history: events, record and review."""

from dataclasses import asdict
from uuid import UUID

from django.http import HttpResponse, HttpResponseNotModified
from django.utils import timezone
from drf_spectacular.utils import OpenApiParameter, OpenApiResponse, extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.authentication import device, signed_in, viewer
from accounts.api.idempotency import idempotent
from accounts.api.views import OpenView
from games.api import inputs
from games.api.base import GAME_PAGE, PublicReadView, game_response, games_response, stream_owner
from games.lobby import estimates, host_tools, listing, seats
from games.models import Game
from games.play.etags import etag_of, query_etag
from games.play.events import ANY_EVENT
from games.play.history import list_events
from games.play.reading import get_visible_game, load_visible_state
from games.play.records import RecordJson, ReviewedRoundJson, game_record, review
from games.play.responses import EstimateJson, GameJson
from perudo_api.common.api.fields import NoFields
from perudo_api.common.api.schema import schema_of
from perudo_api.common.api.views import PrivateView, absolute_url, page_of, page_response, request_etags
from perudo_api.common.database.transactions import snapshot
from perudo_api.common.feeds import Follow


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


class EstimateView(OpenView):
    open_to_strangers = True

    @extend_schema("get_estimate", parameters=[inputs.EstimateQuery], responses=schema_of(EstimateJson))
    def get(self, request: Request) -> Response:
        """Estimate how many turns and how long a game would take, before you make it."""
        return Response(asdict(estimates.estimate_game(**inputs.EstimateQuery.read(request.query_params))))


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
    @extend_schema("remove_player", request=inputs.Removal, responses=schema_of(GameJson))
    @idempotent
    def post(self, request: Request, id: UUID) -> Response:
        """As host, remove a player or a bot before the start. The remaining seats are renumbered.

        With `seq`, it is `stale_turn` if anyone has left since, so that a repeat cannot remove the next player.
        """
        given = inputs.Removal.read(request.data)
        state = host_tools.remove_player(
            game_id=id, host=signed_in(request), seat_number=given["seat"], seq=given["seq"]
        )
        return game_response(request, state)


class EventsView(PublicReadView):
    @extend_schema("list_events", parameters=[inputs.EventsQuery], responses=page_of(ANY_EVENT, "EventPage"))
    def get(self, request: Request, id: UUID) -> Response:
        """List what happened, oldest first. `seq` counts from 1, with no gaps but at `game_restored`."""
        query = inputs.EventsQuery.read(request.query_params)
        wait = query.pop("wait")
        page = list_events(game=get_visible_game(game_id=id, viewer=viewer(request)), **query)
        response = page_response(request, page, "after")
        if wait and not page.items:
            topics = {f"game:{id}"} | ({f"token:{device(request).pk}"} if viewer(request) else set())
            response.follow = Follow(stream_owner(request), topics, seconds=wait)  # type: ignore[attr-defined]
        return response


class RecordView(PublicReadView):
    @extend_schema("get_record", responses=schema_of(RecordJson))
    def get(self, request: Request, id: UUID) -> Response:
        """Get the finished rounds as a file that `perudo replay` checks."""
        get_visible_game(game_id=id, viewer=viewer(request))
        with snapshot():
            return Response(game_record(game=Game.objects.get(pk=id)))


class ReviewView(PublicReadView):
    @extend_schema("get_review", parameters=[inputs.ReviewQuery], responses=page_of(ReviewedRoundJson, "ReviewPage"))
    def get(self, request: Request, id: UUID) -> Response:
        """For each bid and call of the finished rounds, the chance that it was true as its player saw it."""
        query = inputs.ReviewQuery.read(request.query_params)
        game = get_visible_game(game_id=id, viewer=viewer(request))
        return page_response(request, review(game=game, number=query.pop("round"), **query))
