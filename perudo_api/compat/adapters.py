"""Released functions that have no successor with the same arguments. Only `table.RENAMED` refers to them."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from drf_spectacular.utils import PolymorphicProxySerializer, extend_schema_field
from rest_framework import serializers

from accounts.models import User
from games.models import Event
from games.play import events as event_types
from games.play import responses
from games.play.notifications import notifications_for_events
from games.play.state import GameState
from games.play.store import LockedGame
from perudo_api.common.api.schema import field_of, schema_of
from perudo_api.common.database.statements import PreparedStatements
from perudo_api.outbox.models import Notification

serializer = schema_of
field = field_of
Shape = serializers.Serializer[Any]
face, quantity = partial(field_of, responses.Face), partial(field_of, responses.Quantity)
hands, roll_off = partial(field_of, responses.HandsBySeat), partial(field_of, responses.RollOff)
action = partial(field_of, responses.ACTION)


class Statements(PreparedStatements):
    def __init__(self, link: Any, *, prepare: bool) -> None:
        super().__init__(link, prepare=prepare)


def shape(name: str, /, *bases: type[Shape], **members: Any) -> type[Shape]:
    return type(name, bases or (serializers.Serializer,), members)


def number(help_text: str | None = None, **options: Any) -> serializers.IntegerField:
    return serializers.IntegerField(help_text=help_text, **options)


def numbers(help_text: str | None = None, **options: Any) -> serializers.ListField:
    return serializers.ListField(child=number(**options), help_text=help_text)


def one_of(name: str, shapes: Any, **options: Any) -> Any:
    proxy = PolymorphicProxySerializer(name, shapes, resource_type_field_name="type")
    return extend_schema_field(proxy)(type(name, (serializers.Field,), {}))(**options)


def emit(self: LockedGame, kind: str, user: User | None = None, **data: Any) -> None:
    self.add_event(_event(kind, data), user)


def news(state: GameState, events: Sequence[Event]) -> list[Notification]:
    rows = notifications_for_events(state, [_event(row.type, row.data) for row in events])
    return [row for row in rows if isinstance(row, Notification)]


def _event(kind: str, data: dict[str, Any]) -> event_types.GameEvent:
    """An old caller may leave out fields that are newer, or use a type of its own, so no constructor is called."""
    event: event_types.GameEvent = object.__new__(
        event_types.EVENT_TYPES.get(kind) or type(kind, (), {"type": kind, "data": lambda _: data})
    )
    vars(event).update({"round": data} if isinstance(event, event_types.RoundEnded) else data)
    return event
