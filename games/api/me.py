"""The caller's own account. It is here, not in `accounts`, because a change to it moves deadlines."""

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.authentication import signed_in
from accounts.api.inputs import ProfileChanges, VacationPlan
from accounts.api.outputs import Account, account_json
from games.services import schedules
from perudo_api.common.api.views import PrivateView


@extend_schema(tags=["accounts"])
class MeView(PrivateView):
    @extend_schema("get_account", responses=Account)
    def get(self, request: Request) -> Response:
        """Read your account."""
        return Response(account_json(signed_in(request)))

    @extend_schema("change_account", request=ProfileChanges, responses=Account)
    def patch(self, request: Request) -> Response:
        """Change the fields that you send."""
        user = schedules.change_profile(user=signed_in(request), changes=ProfileChanges.read(request.data))
        return Response(account_json(user))


@extend_schema(tags=["clocks"])
class VacationView(PrivateView):
    @extend_schema("start_vacation", request=VacationPlan, responses=Account)
    def put(self, request: Request) -> Response:
        """Stop your clock, from now, in all slow games that allow it."""
        days = VacationPlan.read(request.data).get("days")
        return Response(account_json(schedules.set_vacation(user=signed_in(request), days=days)))

    @extend_schema("end_vacation", responses={200: Account})
    def delete(self, request: Request) -> Response:
        """Come back early. The days that have not begun return to your allowance."""
        return Response(account_json(schedules.set_vacation(user=signed_in(request), days=0)))
