"""The base class of all API views, and what many responses share: pages, absolute URLs and ETags."""

from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.db.models import QuerySet
from django.utils.encoding import escape_uri_path
from django.utils.http import parse_etags
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from perudo_api.common.api.errors import language_of
from perudo_api.common.api.fields import Input, QueryInteger, Text
from perudo_api.common.api.schema import schema_of
from perudo_api.common.error_texts import ErrorText
from perudo_api.common.json_types import Fields
from perudo_api.common.paging import Page, Row, paginate
from perudo_api.common.problems import Problem, unauthenticated


def is_stranger(request: Request) -> bool:
    """Whether this site is by invitation, and the request is not signed in."""
    return settings.REGISTRATION == "invite" and not request.user


def members_only() -> Problem:
    return unauthenticated(ErrorText("members_only", "This site is for its members only. Sign in."))


class PrivateView(APIView):
    """A response may contain hidden dice, so no shared cache may store it."""

    open_to_strangers = False  # Set it only where no answer shows a game or a player to someone who holds no secret.

    def check_permissions(self, request: Request) -> None:
        if not self.open_to_strangers and is_stranger(request):
            raise members_only()
        super().check_permissions(request)

    def finalize_response(self, request: Request, response: Response, *args: Any, **kwargs: Any) -> Response:
        response = super().finalize_response(request, response, *args, **kwargs)
        response.setdefault("Cache-Control", "private, no-cache")
        response["Vary"] = ", ".join(filter(None, ["Authorization", response.get("Vary")]))
        if (follow := getattr(response, "follow", None)) and follow.feed:
            follow.feed.language = language_of(request)
        return response


class PageQuery(Input):
    cursor = Text(max_length=200, default=None, allow_blank=True, help_text="Set by `next`.")
    limit = QueryInteger(1, 100, default=50)


def page_of(item: Any, name: str) -> Any:
    """Return the schema of what `page_response` sends, for items of the typed definition `item`."""
    return schema_of(Fields(name, {"results": list[item], "next": serializers.URLField | None}))


def absolute_url(request: Request, path: str) -> str:
    return (settings.BASE_URL or f"{request.scheme}://{request.get_host()}") + path


def page_response(request: Request, page: Page[Any], parameter: str = "cursor") -> Response:
    next_url = None
    if page.cursor:
        query = request.query_params.copy()
        for name in [name for name in query if name.casefold() == parameter]:
            del query[name]
        query[parameter] = page.cursor
        next_url = absolute_url(request, f"{escape_uri_path(request.path_info)}?{query.urlencode()}")
    return Response({"results": page.items, "next": next_url})


def newest_first_response(request: Request, rows: QuerySet[Row], present: Callable[[Row], object]) -> Response:
    page = paginate(rows, "-created_at", **PageQuery.read(request.query_params))
    return page_response(request, Page([present(row) for row in page.items], page.cursor))


def request_etags(request: Request) -> set[str]:
    return {tag.removeprefix("W/") for tag in parse_etags(request.META.get("HTTP_IF_NONE_MATCH", ""))}
