"""Moves, orders and rules: what the engine reads."""

from dataclasses import fields
from typing import Any

from drf_spectacular.utils import PolymorphicProxySerializer, extend_schema_field
from rest_framework import serializers

from games.engine.moves import MAX_QUANTITY
from games.engine.orders import MAX_ORDERS
from games.engine.rules import CHOICES, MAX_DICE, PRESETS, Rules

Shape = serializers.Serializer[Any]


def shape(name: str, /, *bases: type[Shape], **members: Any) -> type[Shape]:
    return type(name, bases or (serializers.Serializer,), members)


def number(help_text: str | None = None, **options: Any) -> serializers.IntegerField:
    return serializers.IntegerField(help_text=help_text, **options)


def numbers(help_text: str | None = None, **options: Any) -> serializers.ListField:
    return serializers.ListField(child=number(**options), help_text=help_text)


def face(**options: Any) -> serializers.IntegerField:
    return number(min_value=1, max_value=6, **options)


def quantity(**options: Any) -> serializers.IntegerField:
    return number(min_value=1, max_value=MAX_QUANTITY, **options)


def one_of(name: str, shapes: dict[str, type[Shape]], **options: Any) -> Any:
    """A field that holds one of `shapes`, told apart by `type`."""
    proxy = PolymorphicProxySerializer(name, shapes, resource_type_field_name="type")  # type: ignore[arg-type]
    return extend_schema_field(proxy)(type(name, (serializers.Field,), {}))(**options)


def _rule_fields(**options: Any) -> dict[str, Any]:
    described: dict[str, Any] = {field.name: serializers.BooleanField(**options) for field in fields(Rules)}
    described |= {name: serializers.ChoiceField(values, **options) for name, values in CHOICES.items()}
    return described | {"dice": number(min_value=1, max_value=MAX_DICE, **options)}


ResolvedRules = shape("Rules", **_rule_fields())
RuleChoices = shape(
    "RuleChoices", preset=serializers.ChoiceField(list(PRESETS), default="standard"), **_rule_fields(required=False)
)


class BidAction(Shape):
    type = serializers.ChoiceField(["bid"])
    quantity = quantity()
    face = face()
    palifico = serializers.BooleanField(required=False, help_text="Declares the round palifico (Calzon).")


class CallAction(Shape):
    type = serializers.ChoiceField(["dudo", "calza"], help_text="`doodoo` and `jonti` are accepted too.")


def action(**options: Any) -> Any:
    return one_of("Action", {"bid": BidAction, "dudo": CallAction, "calza": CallAction}, **options)


_TURN = "The game's `turn` as you saw it."
_CallMove = shape("CallMove", CallAction, turn=number(_TURN, min_value=0))
MoveRequest = PolymorphicProxySerializer(
    "Move",
    {
        "bid": shape("BidMove", BidAction, turn=number(_TURN, min_value=0)),
        "dudo": _CallMove,
        "calza": _CallMove,
        "resign": shape("ResignMove", type=serializers.ChoiceField(["resign"]), turn=number(required=False)),
    },
    resource_type_field_name="type",
)


class Condition(Shape):
    face = face(required=False)
    min = quantity(required=False)
    max = quantity(required=False)


class Order(Shape):
    when = Condition(required=False, help_text="Tests the standing bid.")
    then = action()


class NewOrders(Shape):
    round = number("The round that they are for.", min_value=1)
    orders = serializers.ListField(child=Order(), max_length=MAX_ORDERS)


class Orders(Shape):
    round = number("The round in play, if there is one.", allow_null=True)
    orders = Order(many=True)
