"""The list of error codes, for a developer who words them in their own app."""

from typing import Annotated, TypedDict

from drf_spectacular.utils import extend_schema
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response

from perudo_api.common.api.errors import language_of
from perudo_api.common.api.fields import NoFields
from perudo_api.common.api.schema import schema_of
from perudo_api.common.api.views import PrivateView
from perudo_api.common.error_catalogue import templates


class ErrorTemplatesJson(TypedDict):
    language: str
    templates: Annotated[dict[str, str], "By code. Each `{name}` in a sentence is one of the error's `values`."]


class ErrorListView(PrivateView):
    permission_classes = (AllowAny,)
    open_to_strangers = True
    open_to_the_banned = True  # Their app must word the refusal too.

    @extend_schema("list_errors", responses=schema_of(ErrorTemplatesJson))
    def get(self, request: Request) -> Response:
        """List the sentence of every `detail_code`, and of every field error's `code`."""
        NoFields.read(request.query_params)
        language = language_of(request)
        return Response(ErrorTemplatesJson(language=language, templates=templates(language)))
