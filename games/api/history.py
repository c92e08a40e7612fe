"""What has happened in a game: its events, its record and its review."""

from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.authentication import device, viewer
from games.api import inputs
from games.api.base import PublicReadView, stream_owner
from games.models import Game
from games.play.events import ANY_EVENT
from games.play.history import list_events
from games.play.reading import get_visible_game
from games.play.records import RecordJson, ReviewedRoundJson, game_record, review
from perudo_api.common.api.responses import page_of, page_response
from perudo_api.common.api.schema import schema_of
from perudo_api.common.database.transactions import snapshot
from perudo_api.common.feeds import Follow


@extend_schema(tags=["history"])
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


@extend_schema(tags=["history"])
class RecordView(PublicReadView):
    @extend_schema("get_record", responses=schema_of(RecordJson))
    def get(self, request: Request, id: UUID) -> Response:
        """Get the finished rounds as a file that `perudo replay` checks."""
        get_visible_game(game_id=id, viewer=viewer(request))
        with snapshot():
            return Response(game_record(game=Game.objects.get(pk=id)))


@extend_schema(tags=["history"])
class ReviewView(PublicReadView):
    @extend_schema("get_review", parameters=[inputs.ReviewQuery], responses=page_of(ReviewedRoundJson, "ReviewPage"))
    def get(self, request: Request, id: UUID) -> Response:
        """For each bid and call of the finished rounds, the chance that it was true as its player saw it."""
        query = inputs.ReviewQuery.read(request.query_params)
        game = get_visible_game(game_id=id, viewer=viewer(request))
        return page_response(request, review(game=game, number=query.pop("round"), **query))
