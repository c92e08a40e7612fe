"""The caller's own account. These routes are here rather than in `accounts`, because they also change games."""

from typing import Literal, TypedDict

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from accounts import rate_limits
from accounts.api.authentication import device, signed_in
from accounts.api.endpoints import EndpointJson, endpoint_json
from accounts.api.inputs import Deletion, ProfileChanges, VacationPlan
from accounts.api.notifications import NotificationJson, notification_json
from accounts.api.outputs import AccountJson, DeviceJson, account_json, device_json
from accounts.blocks import list_blocks
from accounts.notifications import preferences
from accounts.users import PublicUserJson, public_user_json
from games.api.moderation import ReportJson, SanctionJson, report_json, sanction_json
from games.players import availability, deletion
from games.players.export import GamesExportJson, export_games
from perudo_api.common.api.schema import schema_of
from perudo_api.common.api.views import PrivateView
from perudo_api.common.database.transactions import snapshot


class UnfinishedDeletionJson(TypedDict):
    status: Literal["deleting"]


class ExportJson(GamesExportJson):
    account: AccountJson
    preferences: dict[str, dict[str, bool]]
    devices: list[DeviceJson]
    endpoints: list[EndpointJson]
    notifications: list[NotificationJson]
    reports: list[ReportJson]
    sanctions: list[SanctionJson]
    blocks: list[PublicUserJson]


@extend_schema(tags=["accounts"])
class MeView(PrivateView):
    @extend_schema("get_account", responses=schema_of(AccountJson))
    def get(self, request: Request) -> Response:
        """Read your account."""
        return Response(account_json(signed_in(request)))

    @extend_schema("change_account", request=ProfileChanges, responses=schema_of(AccountJson))
    def patch(self, request: Request) -> Response:
        """Change the fields that you send."""
        user = availability.change_profile(user=signed_in(request), changes=ProfileChanges.read(request.data))
        return Response(account_json(user))


@extend_schema(tags=["clocks"])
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


@extend_schema(tags=["accounts"])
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
                "account": account_json(user),
                "preferences": preferences(user),
                "devices": [device_json(token, device(request)) for token in user.tokens.all()],
                "endpoints": [endpoint_json(endpoint) for endpoint in user.endpoints.all()],
                "notifications": [notification_json(row) for row in user.notifications.order_by("created_at")],
                "reports": [report_json(row) for row in user.reports_made.select_related("subject")],
                "sanctions": [sanction_json(row) for row in user.sanctions.all()],
                "blocks": [public_user_json(row.blocked) for row in list_blocks(user)],
            }
        return Response(data, headers={"Content-Disposition": 'attachment; filename="perudo-export.json"'})


@extend_schema(tags=["accounts"])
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
        return (
            Response(status=204) if deletion.is_deleted(user) else Response(UnfinishedDeletionJson(status="deleting"))
        )
