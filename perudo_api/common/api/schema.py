"""What the OpenAPI schema says of every route."""

from typing import Any

from drf_spectacular.openapi import AutoSchema
from drf_spectacular.utils import OpenApiParameter
from rest_framework import serializers

from perudo_api.common.api.errors import MEDIA_TYPE


class ProblemSerializer(serializers.Serializer[Any]):
    type = serializers.CharField()
    title = serializers.CharField()
    status = serializers.IntegerField()
    code = serializers.CharField(help_text="Stable. The API guide lists the codes; more may come.")
    detail = serializers.CharField(help_text="What to do next, in words for a player.")
    turn = serializers.IntegerField(required=False, help_text="With `stale_turn`: the game's current turn.")

    def get_fields(self) -> dict[str, Any]:
        errors = serializers.DictField(
            child=serializers.ListField(child=serializers.CharField()),
            required=False,
            help_text="With `invalid`: messages by field. A nested field has a dotted path.",
        )
        return super().get_fields() | {"errors": errors}  # As an attribute, it would hide the serializer's own.


class Schema(AutoSchema):
    def get_operation(self, *args: Any, **kwargs: Any) -> Any:
        operation = super().get_operation(*args, **kwargs)
        if operation:
            problem = {MEDIA_TYPE: {"schema": self.resolve_serializer(ProblemSerializer(), "response").ref}}
            operation["responses"]["4XX"] = {"description": "Refused, and nothing changed.", "content": problem}
            operation["responses"]["5XX"] = {"description": "Send it again later.", "content": problem}
        return operation

    def get_override_parameters(self) -> list[Any]:
        if not getattr(getattr(self.view, self.method.lower()), "idempotent", False):
            return []
        description = "For a day, the same key and body get the first answer again. Up to 255 characters."
        return [OpenApiParameter("Idempotency-Key", str, OpenApiParameter.HEADER, description=description)]
