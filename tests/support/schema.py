"""Checking real answers against the OpenAPI schema. Here, unlike for clients, a field that it lacks is a fault."""

import json
import re
from functools import cache

from drf_spectacular.generators import SchemaGenerator
from jsonschema import Draft202012Validator


@cache
def _document():
    def close(node):
        return node | {"additionalProperties": False} if isinstance(node.get("properties"), dict) else node

    return json.loads(json.dumps(SchemaGenerator().get_schema(public=True)), object_hook=close)


@cache
def _validator(template, method, status, media_type):
    responses = _document()["paths"][template].get(method, {}).get("responses")
    if responses is None:
        assert status in (401, 405, 413)
        return None
    described = responses.get(str(status)) or responses[f"{status // 100}XX"]
    if "content" not in described:
        return None
    return Draft202012Validator(described["content"][media_type]["schema"] | {"components": _document()["components"]})


def check_answer(method, path, answer):
    media_type = answer.headers.get("Content-Type")
    if answer.status >= 400:
        assert media_type == "application/problem+json"
        assert answer.json["status"] == answer.status
        assert answer.json["detail"]
    for template in _document()["paths"]:
        if re.fullmatch(re.sub(r"\{\w+\}", "[^/]+", template) + "/?", path.partition("?")[0]):
            if validator := _validator(template, method.lower(), answer.status, media_type):
                validator.validate(answer.json)
            return
    assert answer.status == 404, f"{path} is not in the schema"
