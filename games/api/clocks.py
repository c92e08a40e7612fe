"""A game's clock: its history, pauses, and what a host can do for a late player."""

from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.authentication import signed_in
from accounts.api.idempotency import idempotent
from games.api import inputs
from games.api.base import game_response
from games.clocks import late_players
from games.clocks.history import ClockedTurnJson, clock_history
from games.play import pauses
from games.play.reading import load_visible_state
from games.play.responses import GameJson
from perudo_api.common.api.responses import PageQuery, page_of, page_response
from perudo_api.common.api.schema import schema_of
from perudo_api.common.api.views import PrivateView


@extend_schema(tags=["clocks"])
class ClockView(PrivateView):
    @extend_schema("get_clock", parameters=[PageQuery], responses=page_of(ClockedTurnJson, "ClockPage"))
    def get(self, request: Request, id: UUID) -> Response:
        """Read the history of your own clock, newest turn first: why you did or did not time out."""
        player, query = signed_in(request), PageQuery.read(request.query_params)
        return page_response(
            request, clock_history(state=load_visible_state(game_id=id, viewer=player), player=player, **query)
        )


@extend_schema(tags=["clocks"])
class PauseView(PrivateView):
    @extend_schema("agree_to_pause", request=inputs.PauseProposal, responses=schema_of(GameJson))
    @idempotent
    def post(self, request: Request, id: UUID) -> Response:
        """Propose a pause, or agree to one. It begins when all remaining players have."""
        state = pauses.agree_to_pause(game_id=id, player=signed_in(request), **inputs.PauseProposal.read(request.data))
        return game_response(request, state)

    @extend_schema("end_pause", responses={200: schema_of(GameJson)})
    def delete(self, request: Request, id: UUID) -> Response:
        """End the pause, or turn down the proposal."""
        return game_response(request, pauses.end_pause(game_id=id, player=signed_in(request)))


@extend_schema(tags=["clocks"])
class ExtendView(PrivateView):
    @extend_schema("extend_deadline", request=inputs.Extension, responses=schema_of(GameJson))
    @idempotent
    def post(self, request: Request, id: UUID) -> Response:
        """As host of a private game, give the player to move more time."""
        state = late_players.extend_deadline(
            game_id=id, player=signed_in(request), **inputs.Extension.read(request.data)
        )
        return game_response(request, state)


@extend_schema(tags=["clocks"])
class SubstituteView(PrivateView):
    @extend_schema("substitute_player", request=inputs.SeatChoice, responses=schema_of(GameJson))
    @idempotent
    def post(self, request: Request, id: UUID) -> Response:
        """As host of a private game, hand an absent player's seat to a bot until they return."""
        seat = inputs.SeatChoice.read(request.data)["seat"]
        return game_response(request, late_players.substitute(game_id=id, player=signed_in(request), seat_number=seat))

    @extend_schema("reclaim_seat", responses={200: schema_of(GameJson)})
    def delete(self, request: Request, id: UUID) -> Response:
        """Take your own seat back. A move or standing orders do that too."""
        return game_response(request, late_players.reclaim_seat(game_id=id, player=signed_in(request)))
