"""Invitations."""

from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.authentication import signed_in
from accounts.api.idempotency import idempotent
from accounts.api.views import OpenView
from games.api import inputs
from games.api.base import PublicReadView, game_response
from games.lobby import invitations, seats
from games.lobby import invitations as selectors
from games.lobby.invitations import InvitationJson, SentInvitationJson
from games.play.reading import load_visible_state
from games.play.responses import GameJson
from perudo_api.common.api.fields import NoFields
from perudo_api.common.api.responses import PageQuery, page_of, page_response
from perudo_api.common.api.schema import schema_of
from perudo_api.common.api.views import PrivateView


class InvitationView(PublicReadView):
    @extend_schema("get_invitation", responses=schema_of(InvitationJson))
    def get(self, request: Request, code: str) -> Response:
        """See what you are invited to. It needs no account."""
        return Response(selectors.invitation_json(*selectors.find_invitation(code=code)))


class AcceptView(PrivateView):
    @extend_schema("accept_invitation", request=inputs.Contribution, responses=schema_of(GameJson))
    @idempotent
    def post(self, request: Request, code: str) -> Response:
        """Take a seat by invitation, in a private game too."""
        given = inputs.Contribution.read(request.data)
        state, personal = selectors.find_invitation(code=code)
        given |= {"invited": True, "invitation_id": personal and personal.pk}
        return game_response(request, seats.join(game_id=state.game.pk, player=signed_in(request), **given))


class DeclineView(OpenView):
    @extend_schema("decline_invitation", request=None, responses={204: None})
    def post(self, request: Request, code: str) -> Response:
        """Give up the seat that is held for you. It needs no account."""
        NoFields.read(request.data)
        if personal := selectors.find_invitation(code=code)[1]:
            invitations.decline(invitation=personal)
        return Response(status=204)


@extend_schema(tags=["invitations"])
class ReceivedView(PrivateView):
    @extend_schema("list_my_invitations", parameters=[PageQuery], responses=page_of(InvitationJson, "InvitationPage"))
    def get(self, request: Request) -> Response:
        """List the games in which a seat is held for you."""
        page = selectors.list_received(user=signed_in(request), **PageQuery.read(request.query_params))
        return page_response(request, page)


@extend_schema(tags=["invitations"])
class SentView(PrivateView):
    @extend_schema(
        "list_invitations", parameters=[PageQuery], responses=page_of(SentInvitationJson, "SentInvitationPage")
    )
    def get(self, request: Request, id: UUID) -> Response:
        """List who has been invited to a game of yours."""
        player, query = signed_in(request), PageQuery.read(request.query_params)
        state = load_visible_state(game_id=id, viewer=player)
        state.require_seat(player)
        return page_response(request, selectors.list_sent(game=state.game, viewer=player, **query))

    @extend_schema("invite", request=inputs.Invitee, responses={201: schema_of(SentInvitationJson)})
    @idempotent
    def post(self, request: Request, id: UUID) -> Response:
        """As host, hold a seat for a user or for an address, and tell them."""
        host = signed_in(request)
        invitation = invitations.invite(game_id=id, host=host, **inputs.Invitee.read(request.data))
        return Response(selectors.sent_invitation_json(invitation, host), status=201)


@extend_schema(tags=["invitations"])
class WithdrawView(PrivateView):
    @extend_schema("withdraw_invitation", responses={204: None})
    def delete(self, request: Request, id: UUID, invitation_id: UUID) -> Response:
        """As host, free the seat again."""
        invitations.withdraw(game_id=id, host=signed_in(request), invitation_id=invitation_id)
        return Response(status=204)
