"""What a change of the OpenAPI schema would break for a client of the older one.

A request may accept more, and a response may gain fields, statuses, enum values and tagged variants such as events.
"""

import math
import re
from collections.abc import Iterator
from functools import cache
from typing import Any

Json = dict[str, Any]

_LOWER = ("minimum", "minLength", "minItems")
_UPPER = ("maximum", "maxLength", "maxItems")
_COMPARED_SEPARATELY = ("type", "enum", "properties", "required", "items", "additionalProperties", *_LOWER, *_UPPER)
_DOCUMENTATION = ("description", "title", "example", "examples", "deprecated", "x-spec-enum-id")
_DEFAULT = re.compile(r"Default: `(.*)`\.$")  # Where `describe_defaults` puts it.


def breaks(old: Json, new: Json) -> list[str]:
    found = []
    old_paths, new_paths = _inlined_paths(old), _inlined_paths(_without_first_account_forms(old, new))
    for path, operations in old_paths.items():
        for method, before in operations.items():
            after = new_paths.get(path, {}).get(method)
            faults = _of_operation(before, after) if after else ["the route is gone"]
            found += [f"{method.upper()} {path}: {fault}" for fault in faults]
    return found


def _without_first_account_forms(old: Json, new: Json) -> Json:
    """The server has always required one of `NewAccount`'s forms, though the first releases' schemas did not say so."""
    schemas = new["components"]["schemas"]
    if "allOf" in old["components"]["schemas"].get("NewAccount", {}) or "NewAccount" not in schemas:
        return new
    account = {key: value for key, value in schemas["NewAccount"].items() if key != "allOf"}
    return new | {"components": {"schemas": schemas | {"NewAccount": account}}}


def _inlined_paths(document: Json) -> Any:
    @cache
    def component(reference: str) -> Any:
        return inlined(document["components"]["schemas"][reference.rpartition("/")[2]])

    def inlined(node: Any) -> Any:
        if isinstance(node, dict):
            return component(node["$ref"]) if "$ref" in node else {key: inlined(value) for key, value in node.items()}
        return list(map(inlined, node)) if isinstance(node, list) else node

    return inlined(document["paths"])


def _of_operation(old: Json, new: Json) -> Iterator[str]:
    if old["operationId"] != new["operationId"]:
        yield "its operationId has changed"
    if any(way not in new.get("security", [{}]) for way in old.get("security", [{}])):
        yield "a way of signing in, or of not doing so, is gone"
    yield from _compare(_request(old), _request(new), "request", sent=True)
    for status, before in old["responses"].items():
        if not (after := new["responses"].get(status)):
            yield f"{status} is gone"
            continue
        yield from _compare(_answer(before), _answer(after), status, sent=False)


def _request(operation: Json) -> Json:
    """Return the operation's parameters and body as the fields of one object."""
    parts = {f"{given['in']} {given['name']}": given for given in operation.get("parameters", [])}
    body = operation.get("requestBody", {})
    parts |= {kind: given | {"required": body.get("required")} for kind, given in body.get("content", {}).items()}
    return _as_object(parts)


def _answer(response: Json) -> Json:
    return _as_object(response.get("headers", {}) | response.get("content", {}))


def _as_object(parts: Json) -> Json:
    return {
        "type": "object",
        "properties": {name: part.get("schema", {}) for name, part in parts.items()},
        "required": [name for name, part in parts.items() if part.get("required")],
    }


def _kinds(schema: Json) -> list[Json]:
    """Split a schema into its alternatives, each of a single type."""
    if alternatives := schema.get("oneOf") or schema.get("anyOf"):
        return [kind for alternative in alternatives for kind in _kinds(alternative)]
    if "allOf" in schema and "properties" not in schema:
        [only] = schema["allOf"]  # The generator uses it only to describe a reference.
        return _kinds(only)
    if isinstance(types := schema.get("type"), list):
        return [{"type": "null"} if name == "null" else schema | {"type": name} for name in types]
    return [schema]


def _tags(kind: Json) -> set[str]:
    return set(kind.get("properties", {}).get("type", {}).get("enum", ()))


def _compare(old: Json, new: Json, where: str, *, sent: bool) -> Iterator[str]:
    """Yield the breaking changes from `old` to `new`. `sent` is true for a request, and false for a response."""
    if old == new or not (new if sent else old):  # An empty schema allows anything.
        return
    before, after = _kinds(old), _kinds(new)
    for kind in before:
        types = (kind.get("type"), "number") if sent and kind.get("type") == "integer" else (kind.get("type"),)
        alike = [other for other in after if other.get("type") in types]
        for tag in sorted(_tags(kind)) or [""]:
            named = f"{where}({tag})" if tag else where
            if candidates := [other for other in alike if not tag or tag in _tags(other)]:
                yield from min((list(_of_kind(kind, candidate, named, sent=sent)) for candidate in candidates), key=len)
            elif sent or kind.get("type") != "null":
                yield f"{named} is gone" if tag else f"{where} can no longer be of type {kind.get('type')}"
    if not sent:
        for name in sorted({str(kind.get("type")) for kind in after} - {str(kind.get("type")) for kind in before}):
            yield f"{where} can now be of type {name}"


def _of_kind(old: Json, new: Json, where: str, *, sent: bool) -> Iterator[str]:
    for name, field in old.get("properties", {}).items():
        if name not in new.get("properties", {}):
            yield f"{where}.{name} is gone"
        elif name != "type" or not _tags(old):
            yield from _compare(field, new["properties"][name], f"{where}.{name}", sent=sent)
    for inner in ("items", "additionalProperties"):
        yield from _compare(old.get(inner) or {}, new.get(inner) or {}, f"{where}[]", sent=sent)
    narrow, wide = (old, new) if sent else (new, old)
    for name in sorted(set(wide.get("required", ())) - set(narrow.get("required", ()))):
        if sent or name in new.get("properties", {}):
            yield f"{where}.{name} is now {'required' if sent else 'optional'}"
    moved = [key for key in _LOWER if wide.get(key, -math.inf) > narrow.get(key, -math.inf)]
    moved += [key for key in _UPPER if wide.get(key, math.inf) < narrow.get(key, math.inf)]
    moved += [
        key for key in wide if key not in (*_COMPARED_SEPARATELY, *_DOCUMENTATION) and wide[key] != narrow.get(key)
    ]
    if sent and (default := _default(old)) and default != _default(new):
        moved.append("default")
    if "enum" in new and (set(old["enum"]) - {None, *new["enum"]} if "enum" in old else sent):
        moved.append("enum")
    yield from (f"{where} has another {key}" for key in moved)


def _default(schema: Json) -> list[str]:
    return _DEFAULT.findall(schema.get("description", ""))
