"""Running a prepared statement, and making models of the rows that it returns as JSON."""

from collections.abc import Callable, Iterable
from datetime import datetime, time
from functools import cache, lru_cache
from typing import Any, TypeVar
from uuid import UUID

import orjson
from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Field, Model
from django.db.models.base import ModelState

Row = TypeVar("Row", bound=Model)

# These are faster than the fields' own `to_python`, which any other type falls back on.
_FAST_READERS: dict[str, Callable[[Any], Any]] = {
    "UUIDField": lru_cache(256)(UUID),  # A game's rows repeat the same few.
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
    """Format ids, numbers or plain words as a parameter for `%s::uuid[]` and the like."""
    return "{" + ",".join(map(str, keys)) + "}"


def build(model: type[Row], columns: dict[str, Any], **related: Model | None) -> Row:
    """Make a model instance from a row as Postgres's `to_json` writes it. `related` is set as by `select_related`."""
    for column, name, read in _conversions(model):
        value = columns.pop(column)
        columns[name] = read(value) if read and value is not None else value
    return _instance(model, columns, related, adding=False)


def new_row(model: type[Row], **values: Any) -> Row:
    """Do what `model(**values)` does, without its signals and its work for each field."""
    constants, factories, relations = _defaults(model)
    related = {name: values.pop(name) for name in relations if name in values}
    columns = {**constants, **{name: make() for name, make in factories.items() if name not in values}, **values}
    if len(columns) != len(constants) + len(factories):
        raise TypeError(f"{model.__name__} has no field {', '.join(values.keys() - constants - factories.keys())}.")
    for name, row in related.items():
        columns[f"{name}_id"] = row and row.pk
    return _instance(model, columns, related, adding=True)


def _instance(model: type[Row], columns: dict[str, Any], related: dict[str, Any], *, adding: bool) -> Row:
    row, state = model.__new__(model), ModelState()
    state.adding, state.db, state.fields_cache = adding, None if adding else DEFAULT_DB_ALIAS, related
    row.__dict__ = columns
    row._state = state
    return row


@cache
def _defaults(model: type[Model]) -> tuple[dict[str, Any], dict[str, Callable[[], Any]], list[str]]:
    """Return the constant defaults, the functions that make the others, and the names of the foreign keys."""
    fields = model._meta.concrete_fields
    factories = {field.attname: field.default for field in fields if field.has_default() and callable(field.default)}
    constants = {field.attname: field.get_default() for field in fields if field.attname not in factories}
    return constants, factories, [field.name for field in fields if field.is_relation]


@cache
def _conversions(model: type[Model]) -> list[tuple[str, str, Callable[[Any], Any] | None]]:
    """List the columns whose JSON needs converting, or whose attribute has another name."""
    fields = [(str(field.column), field.attname, _reader(field)) for field in model._meta.concrete_fields]
    return [(column, name, read) for column, name, read in fields if read or column != name]


def _reader(field: "Field[Any, Any]") -> Callable[[Any], Any] | None:
    if key := getattr(field, "target_field", None):
        return _reader(key)
    if item := getattr(field, "base_field", None):
        read = _reader(item)
        return read and (lambda items: [None if one is None else read(one) for one in items])
    if is_custom(field):
        return field.to_python
    kind = field.get_internal_type()
    return None if kind.endswith(_AS_IN_JSON) else _FAST_READERS.get(kind, field.to_python)


def is_custom(field: "Field[Any, Any]") -> bool:
    """A field class that is not Django's own may convert its values, whatever the type of its column."""
    return not type(field).__module__.startswith("django.")


def set_lock_timeout(longest: str) -> None:
    """Limit each wait for a lock, for the rest of this transaction."""
    run("SELECT set_config('lock_timeout', %s, true)", longest)
