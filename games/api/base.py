"""What the views of games share."""

from typing import Any

from rest_framework.permissions import IsAuthenticatedOrReadOnly
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.authentication import viewer
from games.selectors.state import GameState
from games.selectors.views import game_view
from perudo_api.common.api.views import PrivateView


class WatchableView(PrivateView):
    """Anyone may read it, as far as the game is public."""

    permission_classes = (IsAuthenticatedOrReadOnly,)


def game_response(request: Request, state: GameState, **options: Any) -> Response:
    return Response(game_view(state, viewer(request)), **options)
