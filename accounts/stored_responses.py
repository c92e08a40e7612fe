"""The responses kept for idempotency keys may name other users. Null stands for one whose account is deleted."""

from collections.abc import Iterator
from typing import Any

import orjson
from django.db.models import F, Func, IntegerField, Value

from accounts.models import IdempotencyKey, User


def body_to_store(data: Any) -> bytes:
    """Call it in the transaction that stores it, so that a deletion is either seen here or finds the stored row."""
    named = set(_user_ids(data))
    return orjson.dumps(_without(data, named - {str(pk) for pk in User.objects.lock_existing(named)}))


def remove_user(user: User) -> None:
    user_id = str(user.pk)
    position = Func(F("body"), Value(user_id.encode()), function="pg_catalog.position", output_field=IntegerField())
    for stored in IdempotencyKey.objects.annotate(at=position).filter(at__gt=0):
        body = orjson.dumps(_without(orjson.loads(stored.body), {user_id}))
        IdempotencyKey.objects.filter(pk=stored.pk).update(body=body)


def _user_ids(value: Any) -> Iterator[str]:
    if isinstance(value, dict) and {"id", "username"} <= value.keys():
        yield value["id"]
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _user_ids(item)


def _without(value: Any, user_ids: set[str]) -> Any:
    if isinstance(value, dict):
        return None if value.get("id") in user_ids else {key: _without(item, user_ids) for key, item in value.items()}
    return [_without(item, user_ids) for item in value] if isinstance(value, list) else value
