"""Moves, their receipts, and standing orders."""

import re
from typing import TypedDict
from uuid import UUID

from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.authentication import signed_in
from games.api import inputs
from games.models.move import MoveStatus
from games.play import moves
from games.play.moves import MoveStateJson, ReceiptJson, find_receipt, receipt_json, require_restore_seen
from games.play.orders import OrdersJson, orders_json, store_orders
from games.play.presenters import game_json
from games.play.responses import GameJson
from games.play.state import load_visible_state
from perudo_api.common.api.responses import absolute_url
from perudo_api.common.api.schema import schema_of
from perudo_api.common.api.views import PrivateView

_ASYNC = "respond-async"
_PREFER = OpenApiParameter("Prefer", str, OpenApiParameter.HEADER, description=f"`{_ASYNC}` queues the move.")


class QueuedMoveJson(TypedDict):
    move: MoveStateJson


class AppliedMoveJson(QueuedMoveJson):
    game: GameJson


@extend_schema(tags=["moves"])
class MovesView(PrivateView):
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
        played = (moves.queue_move if queue else moves.submit_move)(game_id=id, player=player, move=move, turn=turn)
        state = MoveStateJson(id=str(played.move.id), status=played.move.status)
        headers = {"Vary": "Prefer", "Location": absolute_url(request, f"/api/v1/games/{id}/moves/{played.move.id}")}
        if played.move.status == MoveStatus.QUEUED:
            applied = {"Preference-Applied": _ASYNC} if queue else {}
            return Response(QueuedMoveJson(move=state), status=202, headers=headers | applied)
        body = AppliedMoveJson(move=state, game=game_json(played.state, player))
        return Response(body, status=200 if played.repeated else 201, headers=headers)


@extend_schema(tags=["moves"])
class ReceiptView(PrivateView):
    @extend_schema("get_receipt", responses=schema_of(ReceiptJson))
    def get(self, request: Request, id: UUID, move_id: UUID) -> Response:
        """See what became of a move that you sent."""
        return Response(receipt_json(find_receipt(game_id=id, move_id=move_id, player=signed_in(request))))


@extend_schema(tags=["moves"])
class OrdersView(PrivateView):
    @extend_schema("get_orders", responses=schema_of(OrdersJson))
    def get(self, request: Request, id: UUID) -> Response:
        """Read your standing orders for this round. Nobody else can."""
        player = signed_in(request)
        return Response(orders_json(load_visible_state(game_id=id, viewer=player), player))

    @extend_schema("set_orders", request=schema_of(inputs.NewOrdersJson), responses=schema_of(OrdersJson))
    def put(self, request: Request, id: UUID) -> Response:
        """Replace your standing orders. One that matches the standing bid is played at once."""
        player, (number, orders) = signed_in(request), inputs.read_orders_request(request.data)
        return Response(
            orders_json(store_orders(game_id=id, player=player, round_number=number, orders=orders), player)
        )
