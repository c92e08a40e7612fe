"""Storing changed and new rows of several tables in one statement."""

from collections.abc import Iterable, Sequence
from copy import deepcopy
from datetime import timedelta
from functools import cache, lru_cache
from typing import Any

import orjson
from django.db import DEFAULT_DB_ALIAS
from django.db.models import Model
from django.db.models.expressions import Combinable, DatabaseDefault

from perudo_api.common.database.reading import is_custom, run

Change = tuple[Model, tuple[str, ...]]  # A row, and the columns to write.


def store(*, changed: Iterable[Change] = (), new: Iterable[Model] = ()) -> None:
    """Postgres writes the rows in no defined order, so a new row may refer only to one that already has its key.

    Neither `save` nor a field's `pre_save` is called.
    """
    updates: list[tuple[type[Model], tuple[str, ...]]] = []
    values: list[str] = []
    for row, columns in changed:
        updates.append((type(row), columns))
        values += [_json(_values(row, columns)), str(row.pk)]
    inserts: dict[type[Model], list[Model]] = {}
    for row in new:
        inserts.setdefault(type(row), []).append(row)
    values += [_json([_all_values(row) for row in rows]) for rows in inserts.values()]
    if not values:
        return
    [[keys]] = run(_statement(tuple(updates), tuple(inserts)), *values)
    for (model, rows), serials in zip(inserts.items(), orjson.loads(keys), strict=True):
        for row, serial in zip(rows, serials, strict=True):
            row._state.adding, row._state.db = False, DEFAULT_DB_ALIAS
            if model._meta.auto_field:
                row.pk = serial


@cache
def columns_of(model: type[Model]) -> tuple[str, ...]:
    """Return the attribute name of every column except an auto-incremented key."""
    return tuple(field.attname for field in model._meta.concrete_fields if field is not model._meta.auto_field)


def _all_values(row: Model) -> dict[str, Any]:
    for name, related in row._state.fields_cache.items():
        if related is not None:  # The related row may have been saved since it was assigned.
            row.__dict__[f"{name}_id"] = related.pk
    for field in _fields_with_db_default(type(row)):
        if isinstance(row.__dict__[field.attname], DatabaseDefault):
            row.__dict__[field.attname] = deepcopy(field.db_default)
    return _values(row, columns_of(type(row)))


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
def _statement(updates: Sequence[tuple[type[Model], tuple[str, ...]]], inserts: Sequence[type[Model]]) -> str:
    parts = []
    for number, (model, columns) in enumerate(updates):
        table, names = model._meta.db_table, _quoted(model, columns)
        source = f"SELECT {names} FROM json_populate_record(NULL::{table}, %s)"
        parts.append(f"changed{number} AS (UPDATE {table} SET ({names}) = ({source}) WHERE {_key(model)} = %s)")
    for number, model in enumerate(inserts):
        table, names = model._meta.db_table, _quoted(model, columns_of(model))
        source = f"SELECT {names} FROM json_populate_recordset(NULL::{table}, %s)"
        parts.append(f"new{number} AS (INSERT INTO {table} ({names}) {source} RETURNING {_key(model)})")
    keys = ", ".join(f"ARRAY(TABLE new{number})" for number in range(len(inserts)))
    return f"WITH {', '.join(parts)} SELECT json_build_array({keys})::text"


def _key(model: type[Model]) -> str:
    return _quoted(model, [model._meta.pk.attname])


def _quoted(model: type[Model], names: Iterable[str]) -> str:
    columns = {field.attname: field.column for field in model._meta.concrete_fields}
    return ", ".join(f'"{columns[name]}"' for name in names)
