"""A user's notification preferences, their push and webhook endpoints, and what has been sent to them."""

from typing import Annotated, Any, TypedDict
from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.authentication import device, signed_in
from accounts.api.views import OpenView
from accounts.endpoints import add_endpoint, remove_endpoint
from accounts.notifications import CHANNEL_GROUPS, INBOX_KINDS, KINDS, SITE_KIND, change_preferences, preferences
from perudo_api.common.api.field_errors import FieldError
from perudo_api.common.api.fields import Boolean, Choice, Input, Text
from perudo_api.common.api.schema import schema_of
from perudo_api.common.api.views import PageQuery, PrivateView, newest_first_response, page_of
from perudo_api.common.error_texts import ErrorText
from perudo_api.common.json_types import Choices, Timestamp, format_time
from perudo_api.outbox import models
from perudo_api.outbox.endpoints import guard, vapid_key
from perudo_api.outbox.push import webpush

Ways: type[Input] = type("Ways", (Input,), {group: Boolean(required=False) for group in CHANNEL_GROUPS})
WaysWithInbox: type[Input] = type("WaysWithInbox", (Ways,), {"inbox": Boolean(required=False)})
Preferences: type[Input] = type(
    "Preferences", (Input,), {kind: (WaysWithInbox if kind in INBOX_KINDS else Ways)(required=False) for kind in KINDS}
)

_REQUIRED_FIELDS = {"webhook": {"url"}, "webpush": {"url", "keys"}, "fcm": {"token"}}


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


class PreferencesView(PrivateView):
    @extend_schema("get_preferences", responses=Preferences)
    def get(self, request: Request) -> Response:
        """Read which notifications you get, by kind and by channel."""
        return Response(preferences(signed_in(request)))

    @extend_schema("change_preferences", request=Preferences, responses=Preferences)
    def patch(self, request: Request) -> Response:
        """Change the choices that you send."""
        user = change_preferences(user=signed_in(request), changes=Preferences.read(request.data))
        return Response(preferences(user))


class NotificationsView(PrivateView):
    @extend_schema(
        "list_notifications", parameters=[PageQuery], responses=page_of(NotificationJson, "NotificationPage")
    )
    def get(self, request: Request) -> Response:
        """List what was sent to you, newest first, and what became of it."""
        return newest_first_response(request, signed_in(request).notifications.all(), notification_json)


def notification_json(row: models.Notification) -> NotificationJson:
    return {
        "kind": row.kind,
        "game": None if row.kind == SITE_KIND else row.topic or None,
        "channel": row.channel,
        "to": str(row.endpoint_id or row.address) or None,
        "subject": row.subject or None,
        "status": row.fate,
        "detail": row.detail or None,
        "attempts": row.attempts,
        "created_at": format_time(row.created_at),
        "finished_at": format_time(row.finished_at),
    }


class BrowserKeys(Input):
    p256dh = Text(max_length=200)
    auth = Text(max_length=200)

    def validate(self, attrs: dict[str, str]) -> dict[str, str]:
        try:
            webpush.check_keys(**attrs)
        except ValueError as error:
            raise FieldError(error.args[0]) from None
        return attrs


class NewEndpoint(Input):
    channel = Choice(list(_REQUIRED_FIELDS))
    url = Text(max_length=2000, required=False, help_text="The webhook's, or the subscription's `endpoint`.")
    keys = BrowserKeys(required=False, help_text="For `webpush`: the subscription's `keys`.")
    token = Text(max_length=2000, required=False, help_text="For `fcm`: the registration token.")
    data_only = Boolean(required=False, help_text="For `fcm`: the Android app shows each push itself, and misses none.")

    def validate_url(self, url: str) -> str:
        try:
            guard().check_url(url)
        except ValueError as error:
            raise FieldError(error.args[0]) from None
        return url

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        channel = attrs.pop("channel")
        data_only = channel == "fcm" and attrs.pop("data_only", False)
        if wrong := _REQUIRED_FIELDS[channel] ^ attrs.keys():
            text = ErrorText(
                "wrong_endpoint_fields",
                "For {channel}, give only: {fields}.",
                channel=channel,
                fields=sorted(_REQUIRED_FIELDS[channel]),
            )
            raise FieldError(dict.fromkeys(wrong, text))
        keys = {"data_only": True} if data_only else attrs.get("keys", {})
        return {"channel": channel, "target": attrs.get("url") or attrs["token"], "keys": keys}


class EndpointJson(TypedDict):
    id: str
    channel: Annotated[str, Choices(_REQUIRED_FIELDS)]
    url: Annotated[str | None, "Set only for a webhook."]
    disabled: Annotated[str | None, "Why nothing is sent to it. Add it again to enable it."]
    created_at: Timestamp


class AddedEndpointJson(EndpointJson):
    secret: Annotated[str | None, "The key that signs a webhook's requests. It is shown only this once."]


class PushKeyJson(TypedDict):
    public_key: str


class EndpointsView(PrivateView):
    @extend_schema("list_endpoints", parameters=[PageQuery], responses=page_of(EndpointJson, "EndpointPage"))
    def get(self, request: Request) -> Response:
        """List your browsers, apps and webhooks."""
        return newest_first_response(request, signed_in(request).endpoints.all(), endpoint_json)

    @extend_schema("add_endpoint", request=NewEndpoint, responses={201: schema_of(AddedEndpointJson)})
    def post(self, request: Request) -> Response:
        """Add one, or replace the one with the same target. Pushes end when this device signs out."""
        endpoint = add_endpoint(token=device(request), **NewEndpoint.read(request.data))
        body: AddedEndpointJson = {**endpoint_json(endpoint), "secret": endpoint.keys.get("secret")}
        return Response(body, status=201, headers={"Cache-Control": "no-store"})


class EndpointView(PrivateView):
    @extend_schema("remove_endpoint", responses={204: None})
    def delete(self, request: Request, id: UUID) -> Response:
        """Send nothing more to it."""
        remove_endpoint(user=signed_in(request), endpoint_id=id)
        return Response(status=204)


class PushKeyView(OpenView):
    open_to_strangers = True

    @extend_schema("get_push_key", responses=schema_of(PushKeyJson))
    def get(self, request: Request) -> Response:
        """Get the `applicationServerKey` with which a browser subscribes."""
        return Response(PushKeyJson(public_key=webpush.public_key(vapid_key())))


def endpoint_json(endpoint: models.Endpoint) -> EndpointJson:
    return {
        "id": str(endpoint.pk),
        "channel": endpoint.channel,
        "url": endpoint.target if endpoint.channel == models.Channel.WEBHOOK else None,
        "disabled": endpoint.disabled or None,
        "created_at": format_time(endpoint.created_at),
    }
