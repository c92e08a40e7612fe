"""Streams, and chat."""

from uuid import UUID

from django.http import HttpResponse
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.authentication import BearerAuthentication, TicketAuthentication, device, signed_in, viewer
from accounts.api.idempotency import idempotent
from games.api import inputs
from games.api.base import PublicReadView, stream_owner
from games.api.feeds import ANY_FRAME, GameFeed, PlayerFeed
from games.play import chat
from games.play.chat import ChatFrameJson, list_messages
from games.play.reading import load_visible_state
from perudo_api.common.api.responses import page_of, page_response
from perudo_api.common.api.schema import schema_of
from perudo_api.common.api.views import PrivateView
from perudo_api.common.feeds import stream_response

_FRAMES = {(200, "text/event-stream"): schema_of(ANY_FRAME)}
_RESUME = OpenApiParameter("Last-Event-ID", int, OpenApiParameter.HEADER, description="It overrides `after`.")


@extend_schema(tags=["live"])
class GameStreamView(PublicReadView):
    authentication_classes = (BearerAuthentication, TicketAuthentication)

    @extend_schema("stream_game", parameters=[inputs.StreamQuery, _RESUME], responses=_FRAMES)
    def get(self, request: Request, id: UUID) -> HttpResponse:
        """Follow a game by server-sent events. The schema is that of each frame's `data`."""
        given = {name: value for name, value in request.query_params.items() if name != "ticket"}
        resumed = {"after": last} if (last := request.headers.get("Last-Event-ID")) else {}
        feed = GameFeed(id, device(request) if viewer(request) else None, **inputs.StreamQuery.read(given | resumed))
        return stream_response(feed, stream_owner(request))


@extend_schema(tags=["live"])
class PlayerStreamView(PrivateView):
    authentication_classes = (BearerAuthentication, TicketAuthentication)

    @extend_schema("stream_my_games", responses=_FRAMES)
    def get(self, request: Request) -> HttpResponse:
        """Follow all your games and invitations. It opens with the `seq` of each open game."""
        return stream_response(PlayerFeed(device(request)), stream_owner(request))


@extend_schema(tags=["live"])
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
        return Response(
            chat.post_message(game_id=id, player=signed_in(request), **inputs.NewMessage.read(request.data)), status=201
        )
