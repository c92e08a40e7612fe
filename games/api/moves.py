"""Moves, their receipts, and standing orders."""

import re
from functools import partial
from typing import Any, TypedDict
from uuid import UUID

from django.http import HttpRequest, HttpResponseBase
from django.utils import timezone
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.exceptions import APIException
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.authentication import signed_in
from accounts.scopes import scopes_for
from accounts.tokens import ReadAhead
from games.api import inputs
from games.clocks.in_flight import FailedMove, tracker
from games.models.move import MoveStatus
from games.play import moves
from games.play.moves import MoveStateJson, ReceiptJson, find_receipt, receipt_json, require_restore_seen
from games.play.orders import OrdersJson, orders_json, store_orders
from games.play.presenters import game_json
from games.play.reading import load_visible_state
from games.play.responses import GameJson
from games.play.state import state_from_json, state_query
from perudo_api.common.api.errors import language_of
from perudo_api.common.api.schema import schema_of
from perudo_api.common.api.views import PrivateView, absolute_url
from perudo_api.common.database.transactions import is_database_failure
from perudo_api.common.problems import Problem

_ASYNC = "respond-async"
_MOVE_SCOPES = scopes_for("POST", "games/*/moves")
_PREFER = OpenApiParameter("Prefer", str, OpenApiParameter.HEADER, description=f"`{_ASYNC}` queues the move.")


class QueuedMoveJson(TypedDict):
    move: MoveStateJson


class AppliedMoveJson(QueuedMoveJson):
    game: GameJson


class TrackedView(PrivateView):
    """A write that can end a turn. The game does not time out while it is in flight, or because we failed on it."""

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        if request.method in SAFE_METHODS:
            return super().dispatch(request, *args, **kwargs)
        self.arrived_at = getattr(request, "arrived_at", None) or timezone.now()
        with tracker.in_flight(kwargs["id"], self.arrived_at):
            return super().dispatch(request, *args, **kwargs)

    def handle_exception(self, exc: Exception) -> Response:
        if self.request.method not in SAFE_METHODS and not isinstance(exc, Problem | APIException):
            if is_database_failure(exc):
                tracker.database_failed(self.arrived_at)
            elif user := getattr(self.request, "_user", None):  # Reading `user` would retry a failed authentication.
                tracker.move_failed(FailedMove(str(self.kwargs["id"]), user.pk, self.arrived_at, type(exc).__name__))
        return super().handle_exception(exc)


class MovesView(TrackedView):
    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        """The game is read in the statement that finds the token."""
        if request.method == "POST":
            self.read_ahead = ReadAhead(state_query(kwargs["id"]), _MOVE_SCOPES)
        super().initial(request, *args, **kwargs)

    @extend_schema(
        "make_move",
        request=schema_of(inputs.MOVE_REQUEST),
        parameters=[_PREFER],
        responses={201: schema_of(AppliedMoveJson), 200: schema_of(AppliedMoveJson), 202: schema_of(QueuedMoveJson)},
    )
    def post(self, request: Request, id: UUID) -> Response:
        """Bid, call or resign. Sending the same move again is always safe: it answers 200, or 202 while queued."""
        player, (move, turn) = signed_in(request), inputs.read_move_request(request.data)
        if turn is None:
            require_restore_seen(game_id=id, player=player)
        queue = _ASYNC in re.split(r"[\s,;]+", request.META.get("HTTP_PREFER", "").lower())
        found = self.read_ahead.found
        send = moves.queue_move if queue else partial(moves.submit_move, loaded=found and state_from_json(found))
        played = send(game_id=id, player=player, move=move, turn=turn, arrived_at=self.arrived_at)
        state = MoveStateJson(id=str(played.move.id), status=played.move.status)
        headers = {"Vary": "Prefer", "Location": absolute_url(request, f"/api/v1/games/{id}/moves/{played.move.id}")}
        if played.move.status == MoveStatus.QUEUED:
            applied = {"Preference-Applied": _ASYNC} if queue else {}
            return Response(QueuedMoveJson(move=state), status=202, headers=headers | applied)
        body = AppliedMoveJson(move=state, game=game_json(played.state, player))
        return Response(body, status=200 if played.repeated else 201, headers=headers)


class ReceiptView(PrivateView):
    @extend_schema("get_receipt", responses=schema_of(ReceiptJson))
    def get(self, request: Request, id: UUID, move_id: UUID) -> Response:
        """See what became of a move that you sent."""
        move = find_receipt(game_id=id, move_id=move_id, player=signed_in(request))
        return Response(receipt_json(move, language_of(request)))


class OrdersView(TrackedView):
    @extend_schema("get_orders", responses=schema_of(OrdersJson))
    def get(self, request: Request, id: UUID) -> Response:
        """Read your standing orders for this round. Nobody else can."""
        player = signed_in(request)
        return Response(orders_json(load_visible_state(game_id=id, viewer=player), player))

    @extend_schema("set_orders", request=schema_of(inputs.NewOrdersJson), responses=schema_of(OrdersJson))
    def put(self, request: Request, id: UUID) -> Response:
        """Replace your standing orders. One that matches the standing bid is played at once."""
        player, (number, orders, replaces) = signed_in(request), inputs.read_orders_request(request.data)
        state = store_orders(game_id=id, player=player, round_number=number, orders=orders, replaces=replaces)
        return Response(orders_json(state, player))
