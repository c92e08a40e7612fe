"""Playing a game: moves and their receipts, standing orders, streams, chat, clocks and pauses."""

import re
from typing import TypedDict
from uuid import UUID

from django.http import HttpResponse
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.authentication import BearerAuthentication, TicketAuthentication, device, signed_in, viewer
from accounts.api.idempotency import idempotent
from games.api import inputs
from games.api.base import PublicReadView, game_response, stream_owner
from games.api.feeds import ANY_FRAME, GameFeed, PlayerFeed
from games.clocks import late_players
from games.clocks.history import ClockedTurnJson, clock_history
from games.models.move import MoveStatus
from games.play import moves, pauses
from games.play.chat import ChatFrameJson, list_messages, post_message
from games.play.moves import MoveStateJson, OrdersJson, ReceiptJson, orders_json, receipt_json
from games.play.presenters import game_json
from games.play.responses import GameJson
from games.play.state import load_visible_state
from perudo_api.common.api.schema import schema_of
from perudo_api.common.api.views import PageQuery, PrivateView, absolute_url, page_of, page_response
from perudo_api.common.feeds import stream_response

_ASYNC = "respond-async"
_PREFER = OpenApiParameter("Prefer", str, OpenApiParameter.HEADER, description=f"`{_ASYNC}` queues the move.")

_FRAMES = {(200, "text/event-stream"): schema_of(ANY_FRAME)}
_RESUME = OpenApiParameter("Last-Event-ID", int, OpenApiParameter.HEADER, description="It overrides `after`.")


class QueuedMoveJson(TypedDict):
    move: MoveStateJson


class AppliedMoveJson(QueuedMoveJson):
    game: GameJson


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
            moves.require_restore_seen(game_id=id, player=player)
        queue = _ASYNC in re.split(r"[\s,;]+", request.META.get("HTTP_PREFER", "").lower())
        played = (moves.queue_move if queue else moves.submit_move)(game_id=id, player=player, move=move, turn=turn)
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
        return Response(receipt_json(moves.find_receipt(game_id=id, move_id=move_id, player=signed_in(request))))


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
        state = moves.store_orders(game_id=id, player=player, round_number=number, orders=orders)
        return Response(orders_json(state, player))


class GameStreamView(PublicReadView):
    authentication_classes = (BearerAuthentication, TicketAuthentication)

    @extend_schema("stream_game", parameters=[inputs.StreamQuery, _RESUME], responses=_FRAMES)
    def get(self, request: Request, id: UUID) -> HttpResponse:
        """Follow a game by server-sent events. The schema is that of each frame's `data`."""
        given = {name: value for name, value in request.query_params.items() if name != "ticket"}
        resumed = {"after": last} if (last := request.headers.get("Last-Event-ID")) else {}
        feed = GameFeed(id, device(request) if viewer(request) else None, **inputs.StreamQuery.read(given | resumed))
        return stream_response(feed, stream_owner(request))


class PlayerStreamView(PrivateView):
    authentication_classes = (BearerAuthentication, TicketAuthentication)

    @extend_schema("stream_my_games", responses=_FRAMES)
    def get(self, request: Request) -> HttpResponse:
        """Follow all your games and invitations. It opens with the `seq` of each open game."""
        return stream_response(PlayerFeed(device(request)), stream_owner(request))


class ChatView(PrivateView):
    @extend_schema("list_chat", parameters=[inputs.ChatQuery], responses=page_of(ChatFrameJson, "ChatPage"))
    def get(self, request: Request, id: UUID) -> Response:
        """Read what the players have said, oldest first."""
        reader, query = signed_in(request), inputs.ChatQuery.read(request.query_params)
        page = list_messages(state=load_visible_state(game_id=id, viewer=reader), reader=reader, **query)
        return page_response(request, page, "after")

    @extend_schema("say", request=inputs.NewMessage, responses={201: schema_of(ChatFrameJson)})
    @idempotent
    def post(self, request: Request, id: UUID) -> Response:
        """Say something to the other players."""
        message = post_message(game_id=id, player=signed_in(request), **inputs.NewMessage.read(request.data))
        return Response(message, status=201)


class ClockView(PrivateView):
    @extend_schema("get_clock", parameters=[PageQuery], responses=page_of(ClockedTurnJson, "ClockPage"))
    def get(self, request: Request, id: UUID) -> Response:
        """Read the history of your own clock, newest turn first: why you did or did not time out."""
        player, query = signed_in(request), PageQuery.read(request.query_params)
        state = load_visible_state(game_id=id, viewer=player)
        return page_response(request, clock_history(state=state, player=player, **query))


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


class ExtendView(PrivateView):
    @extend_schema("extend_deadline", request=inputs.Extension, responses=schema_of(GameJson))
    @idempotent
    def post(self, request: Request, id: UUID) -> Response:
        """As host of a private game, give the player to move more time."""
        given = inputs.Extension.read(request.data)
        return game_response(request, late_players.extend_deadline(game_id=id, player=signed_in(request), **given))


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
