"""Blocking a player."""

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from accounts import blocks
from accounts.api.authentication import signed_in
from accounts.users import PublicUserJson, get_user_or_404, public_user_json
from perudo_api.common.api.responses import PageQuery, page_of, page_response
from perudo_api.common.api.views import PrivateView
from perudo_api.common.paging import Page, paginate


@extend_schema(tags=["players"])
class BlocksView(PrivateView):
    @extend_schema("list_blocks", parameters=[PageQuery], responses=page_of(PublicUserJson, "UserPage"))
    def get(self, request: Request) -> Response:
        """List the players whom you have blocked."""
        rows = blocks.list_blocks(signed_in(request))
        page = paginate(rows, "-created_at", **PageQuery.read(request.query_params))
        return page_response(request, Page([public_user_json(row.blocked) for row in page.items], page.cursor))


@extend_schema(tags=["players"])
class BlockView(PrivateView):
    @extend_schema("block", request=None, responses={204: None})
    def put(self, request: Request, username: str) -> Response:
        """Get no invitation or chat from them, and meet them in no lobby or match."""
        blocks.block(user=signed_in(request), other=get_user_or_404(username))
        return Response(status=204)

    @extend_schema("unblock", responses={204: None})
    def delete(self, request: Request, username: str) -> Response:
        """Undo a block."""
        blocks.unblock(user=signed_in(request), other=get_user_or_404(username))
        return Response(status=204)
