"""JSON Schemas made from the spec's types, so that editors complete and check the YAML."""

import json
from collections.abc import Mapping
from typing import Any

import msgspec

from grader.spec.checks import SpecKind
from grader.spec.model import Settings, any_of

SETTINGS_SCHEMA = "assignment.schema.json"
EXERCISE_SCHEMA = "exercise.schema.json"


def schema_files(kinds: Mapping[str, SpecKind]) -> dict[str, str]:
    """The text of each schema, by its file's name."""
    any_exercise = any_of(kind.spec_record for kind in kinds.values())
    records = {SETTINGS_SCHEMA: Settings, EXERCISE_SCHEMA: any_exercise}
    return {name: json.dumps(_schema(record), indent=1, sort_keys=True) + "\n" for name, record in records.items()}


def _schema(record: Any) -> dict[str, Any]:
    # Draft 7 is what the editors' YAML language server knows best.
    (root,), definitions = msgspec.json.schema_components([record], ref_template="#/definitions/{name}")
    for definition in definitions.values():
        for field in definition["properties"].values():
            if "prefixItems" in field:  # a later draft's word for a pair's items
                field["items"] = field.pop("prefixItems")
    return {"$schema": "http://json-schema.org/draft-07/schema#", "allOf": [root], "definitions": definitions}
