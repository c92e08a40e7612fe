"""The vocabulary in which a JSON response or event is defined.

A response is a TypedDict. The code that builds it is checked against it by mypy, at no cost at run time, and
`perudo_api.common.api.schema.schema_of` turns it into the OpenAPI schema. In `Annotated`, a string describes the
field, and the classes below say what a Python type cannot. The schema's name is the class's, without `Json`.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, NewType, overload

Json = dict[str, Any]
Timestamp = NewType("Timestamp", str)


@dataclass(frozen=True, eq=False)
class Choices:
    """The values that a string can have."""

    values: Collection[str]


@dataclass(frozen=True, eq=False)
class Limits:
    min_value: int | None = None
    max_value: int | None = None
    max_length: int | None = None


@dataclass(frozen=True, eq=False)
class Default:
    """The value of a request's field when it is left out."""

    default: object


@dataclass(frozen=True, eq=False)
class Fields:
    """An object whose fields are computed from another definition, such as a dataclass."""

    name: str
    hints: Mapping[str, Any]


@dataclass(frozen=True, eq=False)
class OneOf:
    """One of several TypedDicts or `Fields`, each with a Literal `type` that tells it from the others."""

    name: str
    members: Collection[Any]


@overload
def format_time(moment: datetime) -> Timestamp: ...
@overload
def format_time(moment: datetime | None) -> Timestamp | None: ...
def format_time(moment: datetime | None) -> Timestamp | None:
    """RFC 3339 in UTC, to the millisecond, which is the precision of clients' date types."""
    if moment is None:
        return None
    return Timestamp(moment.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z"))
