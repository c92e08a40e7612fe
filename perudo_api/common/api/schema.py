"""What the OpenAPI schema says of every route."""

import json
from typing import Any

from drf_spectacular.openapi import AutoSchema
from drf_spectacular.utils import OpenApiParameter
from rest_framework import serializers

from perudo_api.common.api.errors import MEDIA_TYPE

CODES = [
    *("invalid", "unauthenticated", "forbidden", "banned", "not_found", "method_not_allowed", "too_slow", "too_large"),
    *("stale_turn", "not_your_turn", "not_playing", "game_not_active", "game_not_finished", "game_full"),
    *("already_started", "too_few_players", "not_offered", "player_present", "no_vacation_left", "address_in_use"),
    *("bid_too_low", "bid_too_high", "aces_cannot_open", "face_locked", "no_bid_to_call", "calza_not_allowed"),
    *(
        "already_appealed",
        "palifico_not_allowed",
        "key_in_use",
        "key_reused",
        "rate_limited",
        "unavailable",
        "server_error",
    ),
]


class ProblemSerializer(serializers.Serializer[Any]):
    type = serializers.CharField()
    title = serializers.CharField()
    status = serializers.IntegerField()
    code = serializers.ChoiceField(CODES, help_text="Stable. More may come.")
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


def describe_defaults(result: dict[str, Any], **_: Any) -> dict[str, Any]:
    """Generators of clients take a field with a `default` for one that is always there, even in a request."""
    for component in result["components"]["schemas"].values():
        for field in component.get("properties", {}).values():
            if (default := field.pop("default", None)) is not None:
                field["description"] = f"{field.get('description', '')} Default: `{json.dumps(default)}`.".strip()
    return result
