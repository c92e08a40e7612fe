"""Make today's OpenAPI schema the one that later versions must keep to, unless it breaks the one before."""

import json
import os
import sys
from pathlib import Path
from typing import Any

import django

from scripts.api_breaks import breaks

BASELINE = Path(__file__).parents[1] / "tests" / "data" / "openapi.json"


def todays_schema() -> Any:
    from drf_spectacular.generators import SchemaGenerator  # noqa: PLC0415 (it loads only after the set-up)

    return json.loads(json.dumps(SchemaGenerator().get_schema(public=True)))  # type: ignore[no-untyped-call]


def move_forward(baseline: Path, schema: Any) -> None:
    if found := breaks(json.loads(baseline.read_bytes()), schema):
        sys.exit("\n".join([*found, "That would break released clients, so the baseline stays as it is."]))
    baseline.write_text(json.dumps(schema, indent=1) + "\n")


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "perudo_api.settings"
    django.setup()
    move_forward(BASELINE, todays_schema())
