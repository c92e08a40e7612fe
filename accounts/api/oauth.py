"""A developer's apps, the two calls of the consent page, and OAuth's token endpoint.

The views import `accounts.oauth.server` late, so that a process that serves no OAuth request does not load Authlib.
"""

from typing import Annotated, TypedDict
from uuid import UUID

from django.conf import settings
from django.http import QueryDict
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.authentication import BaseAuthentication
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.authentication import BearerAuthentication, device, signed_in
from accounts.api.idempotency import idempotent
from accounts.api.views import OpenView
from accounts.models import App
from accounts.oauth import registry
from accounts.scopes import SCOPES
from accounts.users import PublicUserJson, user_json
from perudo_api.common.api.fields import Input, Line, Text
from perudo_api.common.api.schema import schema_of
from perudo_api.common.api.views import PageQuery, PrivateView, newest_first_response, page_of
from perudo_api.common.json_types import Choices, Timestamp, format_time

ScopeName = Annotated[str, Choices(SCOPES)]


class NewApp(Input):
    name = Line(max_length=60, help_text="Users see it when they are asked for access.")
    redirect_uris = serializers.ListField(
        child=Text(max_length=registry.MAX_URI_LENGTH, validators=[registry.validate_redirect_uri]),
        min_length=1,
        max_length=registry.MAX_REDIRECT_URIS,
        help_text="HTTPS, HTTP on loopback, or a scheme of your own that has a dot.",
    )


class AuthorizationQuery(Input):
    query = Text(max_length=4000, help_text="The query string with which the app opened `/authorize`.")


class PublicAppJson(TypedDict):
    client_id: str
    name: Annotated[str, "Chosen by its owner, and not checked."]
    owner: PublicUserJson | None


class AppJson(TypedDict):
    client_id: str
    name: str
    redirect_uris: list[str]
    created_at: Timestamp


class ConsentRequestJson(TypedDict):
    app: PublicAppJson
    scopes: list[ScopeName]
    destination: Annotated[str, "The host that gets the answer, or the scheme of an app on the user's device."]
    refusal_url: Annotated[str, "Where to send the browser if the user refuses."]


class ConsentJson(TypedDict):
    url: Annotated[str, "Where to send the browser. It holds the code."]


class AppsView(PrivateView):
    @extend_schema("list_apps", parameters=[PageQuery], responses=page_of(AppJson, "AppPage"))
    def get(self, request: Request) -> Response:
        """List the apps that you have registered."""
        return newest_first_response(request, signed_in(request).apps.all(), app_json)

    @extend_schema("register_app", request=NewApp, responses={201: schema_of(AppJson)})
    @idempotent
    def post(self, request: Request) -> Response:
        """Register an app, which can then ask any user for a narrow token by OAuth."""
        app = registry.register_app(owner=signed_in(request), **NewApp.read(request.data))
        return Response(app_json(app), status=201)


class AppView(PrivateView):
    @extend_schema("delete_app", responses={204: None})
    def delete(self, request: Request, id: UUID) -> Response:
        """Delete an app, and revoke every token that it has got."""
        registry.delete_app(owner=signed_in(request), app_id=id)
        return Response(status=204)


class ConsentRequestView(OpenView):
    def get_authenticators(self) -> list[BaseAuthentication]:
        """The answer names the app's owner, so a site that is by invitation asks who wants it."""
        return [BearerAuthentication()] if settings.REGISTRATION == "invite" else []

    @extend_schema(
        "get_consent_request", auth=[], parameters=[AuthorizationQuery], responses=schema_of(ConsentRequestJson)
    )
    def get(self, request: Request) -> Response:
        """For the site's own consent page: read who asks for what."""
        from accounts.oauth import server  # noqa: PLC0415

        asked = server.read_request(**AuthorizationQuery.read(request.query_params))
        body: ConsentRequestJson = {
            "app": public_app_json(asked.app),
            "scopes": asked.scopes,
            "destination": registry.destination(asked.redirect_uri),
            "refusal_url": asked.refusal_url,
        }
        return Response(body)


class ConsentView(PrivateView):
    @extend_schema("consent", request=AuthorizationQuery, responses={201: schema_of(ConsentJson)})
    def post(self, request: Request) -> Response:
        """For the site's own consent page: give the app what it asks for."""
        from accounts.oauth import server  # noqa: PLC0415

        url = server.consent(device=device(request), **AuthorizationQuery.read(request.data))
        return Response(ConsentJson(url=url), status=201, headers={"Cache-Control": "no-store"})


class TokenEndpointView(OpenView):
    """It takes a form and words its errors as RFC 6749 says, unlike the routes in the schema."""

    open_to_strangers = True

    @extend_schema(exclude=True)
    def post(self, request: Request) -> Response:
        from accounts.oauth import server  # noqa: PLC0415

        answer = server.exchange(QueryDict(request.body, encoding="utf-8"), request.headers.get("Authorization", ""))
        return Response(answer.body, status=answer.status, headers=answer.headers)


def public_app_json(app: App) -> PublicAppJson:
    return {"client_id": str(app.pk), "name": app.name, "owner": user_json(app.owner)}


def app_json(app: App) -> AppJson:
    return {
        "client_id": str(app.pk),
        "name": app.name,
        "redirect_uris": app.redirect_uris,
        "created_at": format_time(app.created_at),
    }
