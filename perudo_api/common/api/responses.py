"""The shapes of answers that many routes share: pages, links and conditional reads."""

from typing import Any

from django.conf import settings
from django.utils.http import parse_etags
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from perudo_api.common.api.fields import Input, QueryInteger, Text
from perudo_api.common.paging import Page


class PageQuery(Input):
    cursor = Text(max_length=200, default=None, allow_blank=True, help_text="Set by `next`.")
    limit = QueryInteger(1, 100, default=50)


def page_of(item: type[serializers.Serializer[Any]] | Any, name: str) -> type[serializers.Serializer[Any]]:
    """Describe a page of `item` for the schema."""
    results = item(many=True) if isinstance(item, type) else serializers.ListField(child=item)
    return type(name, (serializers.Serializer,), {"results": results, "next": serializers.URLField(allow_null=True)})


def absolute_url(request: Request, path: str) -> str:
    return settings.BASE_URL + path if settings.BASE_URL else request.build_absolute_uri(path)


def page_response(request: Request, page: Page[Any], parameter: str = "cursor") -> Response:
    following = None
    if page.cursor:
        query = request.query_params.copy()
        for name in [name for name in query if name.casefold() == parameter]:
            del query[name]
        query[parameter] = page.cursor
        following = absolute_url(request, f"{request.path_info}?{query.urlencode()}")
    return Response({"results": page.items, "next": following})


def request_etags(request: Request) -> set[str]:
    return {tag.removeprefix("W/") for tag in parse_etags(request.META.get("HTTP_IF_NONE_MATCH", ""))}
