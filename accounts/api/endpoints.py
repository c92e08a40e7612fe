"""Web Push subscriptions, Firebase tokens and webhooks."""

from typing import Annotated, Any, TypedDict
from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.authentication import device, signed_in
from accounts.api.views import OpenView
from accounts.endpoints import add_endpoint, remove_endpoint
from perudo_api.common.api.fields import Choice, Input, Text
from perudo_api.common.api.responses import PageQuery, page_of, page_response
from perudo_api.common.api.schema import schema_of
from perudo_api.common.api.views import PrivateView
from perudo_api.common.json_types import Choices, Timestamp, format_time
from perudo_api.common.paging import Page, paginate
from perudo_api.outbox import models
from perudo_api.outbox.endpoints import guard, vapid_key
from perudo_api.outbox.push import webpush

_REQUIRED_FIELDS = {"webhook": {"url"}, "webpush": {"url", "keys"}, "fcm": {"token"}}


class BrowserKeys(Input):
    p256dh = Text(max_length=200)
    auth = Text(max_length=200)

    def validate(self, attrs: dict[str, str]) -> dict[str, str]:
        try:
            webpush.check_keys(**attrs)
        except ValueError as error:
            raise ValidationError(str(error)) from None
        return attrs


class NewEndpoint(Input):
    channel = Choice(list(_REQUIRED_FIELDS))
    url = Text(max_length=2000, required=False, help_text="The webhook's, or the subscription's `endpoint`.")
    keys = BrowserKeys(required=False, help_text="For `webpush`: the subscription's `keys`.")
    token = Text(max_length=2000, required=False, help_text="For `fcm`: the registration token.")

    def validate_url(self, url: str) -> str:
        try:
            guard().check_url(url)
        except ValueError as error:
            raise ValidationError(str(error)) from None
        return url

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        channel = attrs.pop("channel")
        if wrong := _REQUIRED_FIELDS[channel] ^ attrs.keys():
            raise ValidationError(
                dict.fromkeys(wrong, f"For {channel}, give {' and '.join(sorted(_REQUIRED_FIELDS[channel]))} alone.")
            )
        return {"channel": channel, "target": attrs.get("url") or attrs["token"], "keys": attrs.get("keys", {})}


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


@extend_schema(tags=["notifications"])
class EndpointsView(PrivateView):
    @extend_schema("list_endpoints", parameters=[PageQuery], responses=page_of(EndpointJson, "EndpointPage"))
    def get(self, request: Request) -> Response:
        """List your browsers, apps and webhooks."""
        page = paginate(signed_in(request).endpoints.all(), "-created_at", **PageQuery.read(request.query_params))
        return page_response(request, Page([endpoint_json(endpoint) for endpoint in page.items], page.cursor))

    @extend_schema("add_endpoint", request=NewEndpoint, responses={201: schema_of(AddedEndpointJson)})
    def post(self, request: Request) -> Response:
        """Add one, or replace the one with the same target. Pushes end when this device signs out."""
        endpoint = add_endpoint(token=device(request), **NewEndpoint.read(request.data))
        body: AddedEndpointJson = {**endpoint_json(endpoint), "secret": endpoint.keys.get("secret")}
        return Response(body, status=201, headers={"Cache-Control": "no-store"})


@extend_schema(tags=["notifications"])
class EndpointView(PrivateView):
    @extend_schema("remove_endpoint", responses={204: None})
    def delete(self, request: Request, id: UUID) -> Response:
        """Send nothing more to it."""
        remove_endpoint(user=signed_in(request), endpoint_id=id)
        return Response(status=204)


@extend_schema(tags=["notifications"])
class PushKeyView(OpenView):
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
