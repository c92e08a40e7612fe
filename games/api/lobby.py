"""Finding a game: the lobby, matchmaking, rematches, invitations, and the choices for a new game's form."""

from dataclasses import asdict
from typing import Annotated, Any, TypedDict
from uuid import UUID

from drf_spectacular.utils import PolymorphicProxySerializer, extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.authentication import signed_in, viewer
from accounts.api.idempotency import idempotent
from accounts.api.views import OpenView, device_name
from games.api import inputs
from games.api.base import GAME_PAGE, PublicReadView, game_response, games_response
from games.bots.levels import LEVELS
from games.clubs import group_codes
from games.clubs.games import is_organiser_of
from games.clubs.group_codes import OpenedGroupInvitationJson
from games.clubs.presenters import ClubJson
from games.engine import pace
from games.engine.rules import CHOICES, MAX_DICE, MAX_PLAYERS, MIN_PLAYERS, PRESETS
from games.lobby import group_invitations, invitation_links, invitations, matchmaking, rematches, seats
from games.lobby.invitations import InvitationJson, OpenedInvitationJson, SentInvitationJson
from games.lobby.listing import open_lobbies
from games.lobby.matchmaking import MatchmakingJson, search_json
from games.models import Search
from games.play.reading import load_visible_state
from games.play.responses import ClockJson, GameJson, RulesJson
from games.site import member_invitations
from games.tournaments.presenters import TournamentJson
from perudo_api.common.api.fields import NoFields
from perudo_api.common.api.schema import schema_of
from perudo_api.common.api.views import PageQuery, PrivateView, is_stranger, members_only, page_of, page_response

_MEANINGS = {
    "dice": "Dice in a full hand",
    "aces_wild": "Aces count as any face",
    "open_with_aces": "Wild aces may open a round",
    "face_may_drop": "A higher quantity may have a lower face",
    "palifico": "The special round (Calzon) of a player who falls to one die",
    "palifico_face_change": "Who may change the face in that round",
    "palifico_heads_up": "Calzon with two players left",
    "calza_by": "Who may call a bid exact (Jonti)",
    "calza_in_palifico": "Jonti in a Calzon round",
    "calza_heads_up": "Jonti with two players left",
    "dudo_by": "Who may doubt a bid (Doodoo)",
}


def _either(name: str, *shapes: Any) -> PolymorphicProxySerializer:
    return PolymorphicProxySerializer(name, [schema_of(shape) for shape in shapes], resource_type_field_name=None)


class LobbyView(PublicReadView):
    @extend_schema("list_lobby", parameters=[inputs.LobbyQuery], responses=GAME_PAGE)
    def get(self, request: Request) -> Response:
        """List the public games that have a free seat, newest first. Signed in: those that you can join."""
        query = inputs.LobbyQuery.read(request.query_params)
        return games_response(request, open_lobbies(viewer=viewer(request), **query))


class MatchmakingView(PrivateView):
    @extend_schema("get_search", responses=schema_of(MatchmakingJson))
    def get(self, request: Request) -> Response:
        """Read the state of your search. Its game also appears on `/me/stream`."""
        return Response(search_json(Search.objects.filter(user=signed_in(request)).first()))

    @extend_schema("search", request=inputs.WantedGame, responses=schema_of(MatchmakingJson))
    def put(self, request: Request) -> Response:
        """Ask to be seated with players near your rating, under the standard rules."""
        search = matchmaking.search(player=signed_in(request), **inputs.WantedGame.read(request.data))
        return Response(search_json(search))

    @extend_schema("stop_searching", responses={204: None})
    def delete(self, request: Request) -> Response:
        """Leave the queue."""
        matchmaking.stop_searching(player=signed_in(request))
        return Response(status=204)


class RematchView(PrivateView):
    @extend_schema("get_rematch", responses=schema_of(rematches.RematchJson))
    def get(self, request: Request, id: UUID) -> Response:
        """See what has become of the rematch of a game that you played."""
        player = signed_in(request)
        return Response(rematches.rematch_json(load_visible_state(game_id=id, viewer=player), player))

    @extend_schema("rematch", request=inputs.Contribution, responses=schema_of(GameJson))
    @idempotent
    def post(self, request: Request, id: UUID) -> Response:
        """Open a new game like this one, or join the one that another player has opened. It returns the new game."""
        state = rematches.rematch(game_id=id, player=signed_in(request), **inputs.Contribution.read(request.data))
        return game_response(request, state)


class InvitationView(PublicReadView):
    open_to_strangers = True

    @extend_schema(
        "get_invitation", responses=_either("AnyInvitation", OpenedInvitationJson, OpenedGroupInvitationJson)
    )
    def get(self, request: Request, code: str) -> Response:
        """See what you are invited to: a game, a tournament or a club. It needs no account."""
        if is_stranger(request) and not member_invitations.is_open(code):
            raise members_only()
        if found := group_invitations.find(code):
            return Response(group_codes.open_invitation(*found, code=code, viewer=viewer(request)))
        return Response(invitations.open_invitation(code=code))


class AcceptView(PrivateView):
    @extend_schema(
        "accept_invitation",
        request=inputs.Contribution,
        responses=_either("Joined", GameJson, TournamentJson, ClubJson),
    )
    @idempotent
    def post(self, request: Request, code: str) -> Response:
        """Take a seat by invitation, in a private game too, or join a tournament or a club."""
        given = inputs.Contribution.read(request.data)
        if found := group_invitations.find(code):
            group_codes.accept(*found, player=signed_in(request))
            return Response(group_codes.group_json(found[0], signed_in(request)))
        state, personal = invitations.find_invitation(code=code)
        given |= {"invited": True, "invitation_id": personal and personal.pk}
        return game_response(request, seats.join(game_id=state.game.pk, player=signed_in(request), **given))


class ClaimJson(TypedDict):
    token: Annotated[str | None, "Only for an account that this request has made."]
    sign_in_mailed: Annotated[bool, "The existing account has been mailed a sign-in link."]


class ClaimView(OpenView):
    open_to_strangers = True

    @extend_schema("claim_invitation", request=inputs.Contribution, responses=schema_of(ClaimJson))
    def post(self, request: Request, code: str) -> Response:
        """Seat whoever was invited, with the code that ends the link in their mail. It needs no account."""
        given = inputs.Contribution.read(request.data)
        if (found := group_invitations.find(code)) and found[1]:
            claim = group_codes.claim(invitation=found[1], code=code, device=device_name(request))
        elif personal := invitations.find_invitation(code=code)[1]:
            claim = invitation_links.claim(invitation=personal, code=code, device=device_name(request), **given)
        else:
            raise seats.no_such_invitation()
        body = ClaimJson(token=claim.token, sign_in_mailed=claim.sign_in_mailed)
        return Response(body, headers={"Cache-Control": "no-store"})


class DeclineView(OpenView):
    open_to_strangers = True

    @extend_schema("decline_invitation", request=None, responses={204: None})
    def post(self, request: Request, code: str) -> Response:
        """Give up the seat that is held for you. It needs no account."""
        NoFields.read(request.data)
        if found := group_invitations.find(code):
            if found[1]:
                group_invitations.decline(invitation=found[1])
        elif personal := invitations.find_invitation(code=code)[1]:
            invitations.decline(invitation=personal)
        return Response(status=204)


class ReceivedView(PrivateView):
    @extend_schema("list_my_invitations", parameters=[PageQuery], responses=page_of(InvitationJson, "InvitationPage"))
    def get(self, request: Request) -> Response:
        """List the games in which a seat is held for you."""
        page = invitations.list_received(user=signed_in(request), **PageQuery.read(request.query_params))
        return page_response(request, page)


class SentView(PrivateView):
    @extend_schema(
        "list_invitations", parameters=[PageQuery], responses=page_of(SentInvitationJson, "SentInvitationPage")
    )
    def get(self, request: Request, id: UUID) -> Response:
        """List who has been invited to a game of yours. A club's organisers can for a game that one of them set up."""
        player, query = signed_in(request), PageQuery.read(request.query_params)
        state = load_visible_state(game_id=id, viewer=player)
        if not is_organiser_of(state.game, player):
            state.require_seat(player)
        return page_response(request, invitations.list_sent(game=state.game, viewer=player, **query))

    @extend_schema("invite", request=inputs.Invitee, responses={201: schema_of(SentInvitationJson)})
    @idempotent
    def post(self, request: Request, id: UUID) -> Response:
        """As host, hold a seat for a user or for an address, and tell them."""
        host = signed_in(request)
        invitation = invitations.invite(game_id=id, host=host, **inputs.Invitee.read(request.data))
        return Response(invitations.sent_invitation_json(invitation, host), status=201)


class WithdrawView(PrivateView):
    @extend_schema("withdraw_invitation", responses={204: None})
    def delete(self, request: Request, id: UUID, invitation_id: UUID) -> Response:
        """As host, free the seat again."""
        invitations.withdraw(game_id=id, host=signed_in(request), invitation_id=invitation_id)
        return Response(status=204)


class RangeJson(TypedDict):
    min: int
    max: int


class RuleOptionJson(TypedDict):
    name: str
    meaning: str
    values: list[bool | int | str]


class OptionsJson(TypedDict):
    presets: dict[str, RulesJson]
    options: list[RuleOptionJson]
    seats: RangeJson
    bots: list[str]
    clock: Annotated[ClockJson, "The defaults."]
    turn_seconds: RangeJson
    on_timeout: list[str]
    speeds: Annotated[dict[str, int], "The `turn_seconds` of each speed in matchmaking."]


class OptionsView(OpenView):
    open_to_strangers = True

    @extend_schema("get_rules", responses=schema_of(OptionsJson))
    def get(self, request: Request) -> Response:
        """Get the presets, every rule option with its values, and the ranges of the other settings."""
        options: OptionsJson = {
            "presets": {name: asdict(rules) for name, rules in PRESETS.items()},
            "options": [_option(name, default) for name, default in asdict(PRESETS["standard"]).items()],
            "seats": {"min": MIN_PLAYERS, "max": MAX_PLAYERS},
            "bots": list(LEVELS),
            "clock": asdict(pace.Pace()),
            "turn_seconds": {"min": pace.MIN_TURN_SECONDS, "max": pace.MAX_TURN_SECONDS},
            "on_timeout": list(pace.TIMEOUT_POLICIES),
            "speeds": pace.SPEEDS,
        }
        return Response(options)


def _option(name: str, default: object) -> RuleOptionJson:
    values = [False, True] if isinstance(default, bool) else CHOICES.get(name, range(1, MAX_DICE + 1))
    return {"name": name, "meaning": _MEANINGS[name], "values": [*values]}
