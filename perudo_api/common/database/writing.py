"""Storing changed and new rows of several tables in one statement."""

from collections.abc import Iterable, Sequence
from copy import deepcopy
from datetime import timedelta
from functools import cache, lru_cache
from typing import Any

import orjson
from django.db import DEFAULT_DB_ALIAS, connection
from django.db.models import Model
from django.db.models.expressions import Combinable, DatabaseDefault

from perudo_api.common.database.reading import is_custom, run
from perudo_api.common.database.statements import Query

Change = tuple[Model, tuple[str, ...]]  # A row, and the columns to write.
_Update = tuple[type[Model], tuple[str, ...]]


class ConditionFailed(Exception):
    """The `condition` of a `store` returned no row, so nothing was written."""


def store(*, changed: Iterable[Change] = (), new: Iterable[Model] = (), condition: Query | None = None) -> None:
    """A new row may refer to another new one. A table's changes are written before its new rows.

    `condition` is a SELECT, which runs before any write. Neither `save` nor a field's `pre_save` is called.
    """
    updates: list[_Update] = []
    values: list[object] = list(condition.values) if condition else []
    for row, columns in changed:
        updates.append((type(row), columns))
        values += [_json(_values(row, columns)), row.pk]
    inserts: dict[type[Model], list[Model]] = {}
    for row in new:
        inserts.setdefault(type(row), []).append(row)
    if not (updates or inserts):
        return
    values += [_json([_all_values(row, inserts) for row in rows]) for rows in inserts.values()]
    if not (found := run(_statement(tuple(updates), tuple(inserts), condition and condition.sql), *values)):
        raise ConditionFailed
    for (model, rows), serials in zip(inserts.items(), orjson.loads(found[0][0]), strict=True):
        for row, serial in zip(rows, serials, strict=True):
            row._state.adding, row._state.db = False, DEFAULT_DB_ALIAS
            if model._meta.auto_field:
                row.pk = serial
    for rows in inserts.values():
        for row in rows:
            _copy_related_keys(row)


@cache
def columns_of(model: type[Model]) -> tuple[str, ...]:
    """Return the attribute name of every column except an auto-incremented key."""
    return tuple(field.attname for field in model._meta.concrete_fields if field is not model._meta.auto_field)


def _copy_related_keys(row: Model) -> None:
    for name, related in row._state.fields_cache.items():
        if related is not None:  # The related row may have been saved since it was assigned.
            row.__dict__[f"{name}_id"] = related.pk


def _all_values(row: Model, inserts: dict[type[Model], list[Model]]) -> dict[str, Any]:
    _copy_related_keys(row)
    for field in _fields_with_db_default(type(row)):
        if isinstance(row.__dict__[field.attname], DatabaseDefault):
            row.__dict__[field.attname] = deepcopy(field.db_default)
    values = _values(row, columns_of(type(row)))
    for name, related in row._state.fields_cache.items():
        if related is not None and related.pk is None:  # See `_inserted_value`.
            values[f"{name}_id"] = -1 - inserts[type(related)].index(related)
    return values


@cache
def _fields_with_db_default(model: type[Model]) -> list[Any]:
    return [field for field in model._meta.concrete_fields if field.has_db_default()]


def _values(row: Model, names: Iterable[str]) -> dict[str, Any]:
    """Return the values of some attributes, by column name."""
    values = {name: row.__dict__[name] for name in names}
    for field in _unusual_fields(type(row)):
        if field.attname in values:
            values[field.column] = field.get_prep_value(values.pop(field.attname))
    return values


@cache
def _unusual_fields(model: type[Model]) -> list[Any]:
    return [field for field in model._meta.concrete_fields if is_custom(field) or field.column != field.attname]


def _json(value: object) -> str:
    return orjson.dumps(value, default=_as_text).decode()


def _as_text(value: object) -> str:
    """Format a value that JSON has no type for, as Postgres reads it."""
    if isinstance(value, bytes | memoryview):
        return "\\x" + value.hex()
    if isinstance(value, timedelta):
        return f"{value.days} days {value.seconds}.{value.microseconds:06} seconds"
    if isinstance(value, Combinable):
        raise TypeError(
            "`store` takes values, not SQL expressions. Give a field with such a db_default a `default` too."
        )
    return str(value)


@lru_cache(1000)
def _statement(updates: Sequence[_Update], inserts: Sequence[type[Model]], condition: str | None) -> str:
    """Postgres runs the parts of a WITH in no defined order, except that one that reads another's result is later."""
    parts, holds = ([f"condition AS ({condition})"], "EXISTS (TABLE condition)") if condition else ([], "true")
    for number, (model, columns) in enumerate(updates):
        fields = _fields(model, columns)
        change = f"SET ({_names(fields)}) = (SELECT * FROM json_to_record(%s) AS given({_typed(fields)}))"
        target = f"{_key(model)} = %s AND {holds}"
        parts.append(f"changed{number} AS (UPDATE {model._meta.db_table} {change} WHERE {target} RETURNING 1)")
    for number, model in enumerate(inserts):
        fields = _fields(model, columns_of(model))
        earlier = [f"changed{index}" for index, (table, _) in enumerate(updates) if table is model]
        when = " AND ".join([holds, *(f"(SELECT count(*) FROM {name}) >= 0" for name in earlier)])
        chosen = ", ".join(_inserted_value(field, inserts) for field in fields)
        source = f"SELECT {chosen} FROM json_to_recordset(%s) AS given({_typed(fields)}) WHERE {when}"
        table = f"{model._meta.db_table} ({_names(fields)})"
        parts.append(f"new{number} AS (INSERT INTO {table} {source} RETURNING {_key(model)})")
    keys = ", ".join(f"ARRAY(TABLE new{number})" for number in range(len(inserts)))
    # RECURSIVE only lets a part read one that is written after it.
    return f"WITH RECURSIVE {', '.join(parts)} SELECT json_build_array({keys})::text WHERE {holds}"


def _inserted_value(field: Any, inserts: Sequence[type[Model]]) -> str:
    """A reference to a new row whose key Postgres has yet to choose is sent as -1 for the first, and so on."""
    name = f'"{field.column}"'
    if field.related_model not in inserts or not field.related_model._meta.auto_field:
        return name
    return f"CASE WHEN {name} < 0 THEN (ARRAY(TABLE new{inserts.index(field.related_model)}))[-{name}] ELSE {name} END"


def _fields(model: type[Model], names: Iterable[str]) -> list[Any]:
    fields = {field.attname: field for field in model._meta.concrete_fields}
    return [fields[name] for name in names]


def _key(model: type[Model]) -> str:
    return _names([model._meta.pk])


def _names(fields: Iterable[Any]) -> str:
    return ", ".join(f'"{field.column}"' for field in fields)


def _typed(fields: Iterable[Any]) -> str:
    return ", ".join(f'"{field.column}" {field.db_type(connection)}' for field in fields)
