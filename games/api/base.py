from typing import Any

from rest_framework.permissions import IsAuthenticatedOrReadOnly
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.authentication import viewer
from games.play.presenters import game_json
from games.play.responses import GameJson
from games.play.state import GameState
from perudo_api.common.api.clients import client_network
from perudo_api.common.api.views import PrivateView, page_of, page_response
from perudo_api.common.paging import Page

GAME_PAGE = page_of(GameJson, "GamePage")


class PublicReadView(PrivateView):
    """A view that can be read without signing in. It shows a private game only to its players."""

    permission_classes = (IsAuthenticatedOrReadOnly,)


def game_response(request: Request, state: GameState, **options: Any) -> Response:
    return Response(game_json(state, viewer(request)), **options)


def games_response(request: Request, page: Page[GameState]) -> Response:
    return page_response(request, Page([game_json(state, viewer(request)) for state in page.items], page.cursor))


def stream_owner(request: Request) -> str:
    """Return the user or network whose limit of open streams and long polls this request counts towards."""
    return str(request.user.pk) if request.user else client_network(request)
