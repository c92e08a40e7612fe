"""Running a prepared statement, and making models of the rows that it returns as JSON."""

from collections.abc import Callable, Iterable
from datetime import datetime, time
from functools import cache
from typing import Any, TypeVar
from uuid import UUID

import orjson
from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Field, Model
from django.db.models.base import ModelState

Row = TypeVar("Row", bound=Model)

_READERS: dict[str, Callable[[Any], Any]] = {
    "UUIDField": UUID,
    "DateTimeField": datetime.fromisoformat,
    "TimeField": time.fromisoformat,
    "BinaryField": lambda text: bytes.fromhex(text.removeprefix("\\x")),
}
_AS_IN_JSON = ("IntegerField", "AutoField", "BooleanField", "CharField", "TextField", "JSONField")


def run(sql: str, *values: object) -> list[tuple[Any, ...]]:
    """`sql` must return rows, and be one of a few fixed texts: each is prepared once on each connection."""
    database: Any = connections[DEFAULT_DB_ALIAS]
    rows: list[tuple[Any, ...]] = database.run(sql, values)
    return rows


def run_for_json(sql: str, *values: object) -> list[Any]:
    """For a statement whose one column is JSON, as text."""
    return [orjson.loads(text) for (text,) in run(sql, *values)]


def array(keys: Iterable[object]) -> str:
    """Write ids, numbers or plain words as a value for `%s::uuid[]` and the like."""
    return "{" + ",".join(map(str, keys)) + "}"


def build(model: type[Row], columns: dict[str, Any], **related: Model | None) -> Row:
    """Make what the ORM would of a row, as `to_json` writes it. `related` is as after `select_related`."""
    for name, read in _readers(model):
        if (value := columns[name]) is not None:
            columns[name] = read(value)
    row, state = model.__new__(model), ModelState()
    state.adding, state.db, state.fields_cache = False, DEFAULT_DB_ALIAS, related
    row.__dict__ = columns
    row._state = state
    return row


@cache
def _readers(model: type[Model]) -> list[tuple[str, Callable[[Any], Any]]]:
    return [(field.attname, read) for field in model._meta.concrete_fields if (read := _reader(field))]


def _reader(field: "Field[Any, Any]") -> Callable[[Any], Any] | None:
    if key := getattr(field, "target_field", None):
        return _reader(key)
    if item := getattr(field, "base_field", None):
        read = _reader(item)
        return read and (lambda items: [read(one) for one in items])
    kind = field.get_internal_type()
    return None if kind.endswith(_AS_IN_JSON) else _READERS[kind]
