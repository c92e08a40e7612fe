"""The caller's own account. It is here, not in `accounts`, because what it does reaches into games."""

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from accounts import rate_limits
from accounts.api.authentication import device, signed_in
from accounts.api.endpoints import endpoint_json
from accounts.api.inputs import Deletion, ProfileChanges, VacationPlan
from accounts.api.notifications import notification_json
from accounts.api.outputs import Account, account_json, device_json
from accounts.notifications import preferences
from accounts.users import user_json
from games.api.moderation import report_json, sanction_json
from games.api.shapes.players import Export
from games.players import availability, deletion
from games.players.export import export_games
from perudo_api.common.api.views import PrivateView
from perudo_api.common.database.transactions import snapshot


@extend_schema(tags=["accounts"])
class MeView(PrivateView):
    @extend_schema("get_account", responses=Account)
    def get(self, request: Request) -> Response:
        """Read your account."""
        return Response(account_json(signed_in(request)))

    @extend_schema("change_account", request=ProfileChanges, responses=Account)
    def patch(self, request: Request) -> Response:
        """Change the fields that you send."""
        user = availability.change_profile(user=signed_in(request), changes=ProfileChanges.read(request.data))
        return Response(account_json(user))


@extend_schema(tags=["clocks"])
class VacationView(PrivateView):
    @extend_schema("start_vacation", request=VacationPlan, responses=Account)
    def put(self, request: Request) -> Response:
        """Stop your clock, from now, in all slow games that allow it."""
        days = VacationPlan.read(request.data).get("days")
        return Response(account_json(availability.set_vacation(user=signed_in(request), days=days)))

    @extend_schema("end_vacation", responses={200: Account})
    def delete(self, request: Request) -> Response:
        """Come back early. The days that have not begun return to your allowance."""
        return Response(account_json(availability.set_vacation(user=signed_in(request), days=0)))


@extend_schema(tags=["accounts"])
class ExportView(PrivateView):
    open_to_the_banned = True

    @extend_schema("export_account", responses=Export)
    def get(self, request: Request) -> Response:
        """Get all your data as one file."""
        user = signed_in(request)
        rate_limits.count_request("export", user.pk)
        with snapshot():
            data = export_games(user) | {
                "account": account_json(user),
                "preferences": preferences(user),
                "devices": [device_json(token, device(request)) for token in user.tokens.all()],
                "endpoints": [endpoint_json(endpoint) for endpoint in user.endpoints.all()],
                "notifications": [notification_json(row) for row in user.notifications.order_by("created_at")],
                "reports": [report_json(row) for row in user.reports_made.select_related("subject")],
                "sanctions": [sanction_json(row) for row in user.sanctions.all()],
                "blocks": [user_json(row.blocked) for row in user.blocks.select_related("blocked")],
            }
        return Response(data, headers={"Content-Disposition": 'attachment; filename="perudo-export.json"'})


@extend_schema(tags=["accounts"])
class DeletionView(PrivateView):
    open_to_the_banned = True

    @extend_schema("delete_account", request=Deletion, responses={204: None, 202: None})
    def post(self, request: Request) -> Response:
        """Delete your account, and resign its games. With no password it is 202, and a mailed link confirms."""
        done = deletion.request_deletion(user=signed_in(request), **Deletion.read(request.data))
        return Response(status=204 if done else 202)
