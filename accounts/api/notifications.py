"""A user's notification preferences, and the list of what has been sent to them."""

from typing import Annotated, TypedDict

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.authentication import signed_in
from accounts.notifications import CHANNEL_GROUPS, KINDS, change_preferences, preferences
from perudo_api.common.api.fields import Boolean, Input
from perudo_api.common.api.responses import PageQuery, page_of, page_response
from perudo_api.common.api.views import PrivateView
from perudo_api.common.json_types import Timestamp, format_time
from perudo_api.common.paging import Page, paginate
from perudo_api.outbox import models

Ways: type[Input] = type("Ways", (Input,), {group: Boolean(required=False) for group in CHANNEL_GROUPS})
Preferences: type[Input] = type("Preferences", (Input,), {kind: Ways(required=False) for kind in KINDS})


class NotificationJson(TypedDict):
    kind: str
    game: str | None
    channel: Annotated[str, models.Channel]
    to: Annotated[str | None, "The address, or the id of the endpoint."]
    subject: str | None
    status: Annotated[str, models.DeliveryStatus]
    detail: Annotated[str | None, "Why it has not arrived."]
    attempts: int
    created_at: Timestamp
    finished_at: Timestamp | None


@extend_schema(tags=["notifications"])
class PreferencesView(PrivateView):
    @extend_schema("get_preferences", responses=Preferences)
    def get(self, request: Request) -> Response:
        """Read which notifications you get, by kind and by channel."""
        return Response(preferences(signed_in(request)))

    @extend_schema("change_preferences", request=Preferences, responses=Preferences)
    def patch(self, request: Request) -> Response:
        """Change the choices that you send."""
        return Response(
            preferences(change_preferences(user=signed_in(request), changes=Preferences.read(request.data)))
        )


@extend_schema(tags=["notifications"])
class NotificationsView(PrivateView):
    @extend_schema(
        "list_notifications", parameters=[PageQuery], responses=page_of(NotificationJson, "NotificationPage")
    )
    def get(self, request: Request) -> Response:
        """List what was sent to you, newest first, and what became of it."""
        page = paginate(signed_in(request).notifications.all(), "-created_at", **PageQuery.read(request.query_params))
        return page_response(request, Page([notification_json(row) for row in page.items], page.cursor))


def notification_json(row: models.Notification) -> NotificationJson:
    return {
        "kind": row.kind,
        "game": row.topic or None,
        "channel": row.channel,
        "to": str(row.endpoint_id or row.address) or None,
        "subject": row.subject or None,
        "status": row.fate,
        "detail": row.detail or None,
        "attempts": row.attempts,
        "created_at": format_time(row.created_at),
        "finished_at": format_time(row.finished_at),
    }
