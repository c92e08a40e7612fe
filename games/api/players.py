"""Profiles, the leaderboard, and the caller's own account, which is here because changing it also changes games."""

from typing import Annotated, Literal, NotRequired, TypedDict

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from accounts import narrow_tokens, rate_limits, tokens
from accounts.api.authentication import device, signed_in, viewer
from accounts.api.inputs import Deletion, ProfileChanges, VacationPlan
from accounts.api.narrow_tokens import NarrowTokenJson, narrow_token_json
from accounts.api.notifications import EndpointJson, NotificationJson, endpoint_json, notification_json
from accounts.api.oauth import AppJson, app_json
from accounts.api.outputs import (
    AccountJson,
    AddressJson,
    DeviceJson,
    account_json,
    account_json_for,
    address_json,
    device_json,
)
from accounts.blocks import list_blocks
from accounts.inbox import visible_items
from accounts.notifications import preferences
from accounts.users import PublicUserJson, get_user_or_404, public_user_json
from games.api import inputs
from games.api.base import PublicReadView
from games.api.moderation import ReportJson, SanctionJson, report_json, sanction_json
from games.clubs.export import GroupsExportJson, export_groups
from games.mail.compose.inbox import InboxItemJson, items_json
from games.models.stats import stats_of
from games.players import availability, deletion, finding, profiles
from games.players.export import GamesExportJson, export_games
from games.players.profiles import PastGameJson, ProfileJson
from games.site.invitations import ExportedSiteInvitationJson, export_invitations
from perudo_api.common.api.schema import schema_of
from perudo_api.common.api.views import PageQuery, PrivateView, page_of, page_response
from perudo_api.common.database.transactions import snapshot
from perudo_api.common.paging import paginate_list


class PlayersView(PrivateView):
    @extend_schema("search_players", parameters=[inputs.PlayersQuery], responses=page_of(PublicUserJson, "PlayerPage"))
    def get(self, request: Request) -> Response:
        """Find players by the start of their name. An exact match comes first."""
        query = inputs.PlayersQuery.read(request.query_params)
        found = finding.search_players(viewer=signed_in(request), name=query.pop("name"))
        return page_response(request, paginate_list(found, **query))


class OpponentsView(PrivateView):
    @extend_schema("list_opponents", parameters=[PageQuery], responses=page_of(finding.OpponentJson, "OpponentPage"))
    def get(self, request: Request) -> Response:
        """List the people in your recent games, the most recent first."""
        query = PageQuery.read(request.query_params)
        return page_response(request, paginate_list(finding.recent_opponents(signed_in(request)), **query))


class ProfileView(PublicReadView):
    @extend_schema("get_profile", responses=schema_of(ProfileJson))
    def get(self, request: Request, username: str) -> Response:
        """Read a player's rating, reliability and statistics, from their finished games."""
        user = get_user_or_404(username)
        return Response(profiles.profile_json(user, stats_of(user)))


class PastGamesView(PublicReadView):
    @extend_schema("list_past_games", parameters=[PageQuery], responses=page_of(PastGameJson, "PastGamePage"))
    def get(self, request: Request, username: str) -> Response:
        """List those of a player's finished games that you may see, newest first."""
        query, player = PageQuery.read(request.query_params), get_user_or_404(username)
        return page_response(request, profiles.past_games(player=player, viewer=viewer(request), **query))


class LeaderboardView(PublicReadView):
    @extend_schema(
        "get_leaderboard", parameters=[inputs.LeaderboardQuery], responses=page_of(ProfileJson, "ProfilePage")
    )
    def get(self, request: Request) -> Response:
        """List rated players, best first."""
        return page_response(request, profiles.leaderboard(**inputs.LeaderboardQuery.read(request.query_params)))


class ExportJson(GamesExportJson, GroupsExportJson):
    account: AccountJson
    preferences: dict[str, dict[str, bool]]
    addresses: list[AddressJson]
    devices: list[DeviceJson]
    tokens: list[NarrowTokenJson]
    apps: list[AppJson]
    endpoints: list[EndpointJson]
    notifications: list[NotificationJson]
    inbox: list[InboxItemJson]
    reports: list[ReportJson]
    sanctions: list[SanctionJson]
    blocks: list[PublicUserJson]
    site_invitations: Annotated[list[ExportedSiteInvitationJson], "Those that an administrator sent to your address."]


class ChangedAccountJson(AccountJson):
    quiet_hours_wait_in: NotRequired[
        Annotated[
            list[str], "The ids of any games in which your quiet hours and time zone apply only from your next turn."
        ]
    ]


class MeView(PrivateView):
    @extend_schema("get_account", responses=schema_of(AccountJson))
    def get(self, request: Request) -> Response:
        """Read your account."""
        return Response(account_json_for(device(request)))

    @extend_schema("change_account", request=ProfileChanges, responses=schema_of(ChangedAccountJson))
    def patch(self, request: Request) -> Response:
        """Change the fields that you send."""
        user = availability.change_profile(user=signed_in(request), changes=ProfileChanges.read(request.data))
        if waiting := [str(game.pk) for game in availability.games_keeping_old_quiet_hours(user)]:
            return Response(ChangedAccountJson(**account_json(user), quiet_hours_wait_in=waiting))
        return Response(account_json(user))


class VacationView(PrivateView):
    @extend_schema("start_vacation", request=VacationPlan, responses=schema_of(AccountJson))
    def put(self, request: Request) -> Response:
        """Stop your clock, from now, in all slow games that allow it."""
        days = VacationPlan.read(request.data).get("days")
        return Response(account_json(availability.set_vacation(user=signed_in(request), days=days)))

    @extend_schema("end_vacation", responses={200: schema_of(AccountJson)})
    def delete(self, request: Request) -> Response:
        """Come back early. The days that have not begun return to your allowance."""
        return Response(account_json(availability.set_vacation(user=signed_in(request), days=0)))


class ExportView(PrivateView):
    open_to_the_banned = True

    @extend_schema("export_account", responses=schema_of(ExportJson))
    def get(self, request: Request) -> Response:
        """Get all your data as one file."""
        user = signed_in(request)
        rate_limits.count_request("export", user.pk)
        with snapshot():
            data: ExportJson = {
                **export_games(user),
                **export_groups(user),
                "account": account_json(user),
                "preferences": preferences(user),
                "addresses": [address_json(extra) for extra in user.extra_addresses.order_by("created_at")],
                "devices": [device_json(token, device(request)) for token in tokens.devices(user)],
                "tokens": [narrow_token_json(token) for token in narrow_tokens.list_tokens(user)],
                "apps": [app_json(app) for app in user.apps.all()],
                "endpoints": [endpoint_json(endpoint) for endpoint in user.endpoints.all()],
                "notifications": [notification_json(row) for row in user.notifications.order_by("created_at")],
                "inbox": items_json(user, list(visible_items(user).order_by("pk"))),
                "reports": [report_json(row) for row in user.reports_made.select_related("subject")],
                "sanctions": [sanction_json(row) for row in user.sanctions.all()],
                "blocks": [public_user_json(row.blocked) for row in list_blocks(user)],
                "site_invitations": export_invitations(user),
            }
        return Response(data, headers={"Content-Disposition": 'attachment; filename="perudo-export.json"'})


class UnfinishedDeletionJson(TypedDict):
    status: Literal["deleting"]


class DeletionView(PrivateView):
    open_to_the_banned = True

    @extend_schema(
        "delete_account", request=Deletion, responses={204: None, 202: None, 200: schema_of(UnfinishedDeletionJson)}
    )
    def post(self, request: Request) -> Response:
        """Delete your account, and resign its games. With no password it is 202, and a mailed link confirms.

        It is 200 if the account is closed, and the server is still resigning its games or removing its data.
        """
        user = signed_in(request)
        if not deletion.request_deletion(user=user, **Deletion.read(request.data)):
            return Response(status=202)
        if deletion.is_deleted(user):
            return Response(status=204)
        return Response(UnfinishedDeletionJson(status="deleting"))
