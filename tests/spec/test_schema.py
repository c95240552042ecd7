import json

import jsonschema
import pytest
import yaml

from grader.kinds import all_kinds
from grader.spec.schema import EXERCISE_SCHEMA, SETTINGS_SCHEMA, schema_files


def validator(name):
    schema = json.loads(schema_files(all_kinds())[name])
    jsonschema.Draft7Validator.check_schema(schema)
    return jsonschema.Draft7Validator(schema)


def test_the_copy_in_the_docs_is_current(root):
    copies = {path.name: path.read_text(encoding="utf-8") for path in (root / "docs" / "schema").iterdir()}
    assert copies == schema_files(all_kinds()), "run `grader new` and copy its *.schema.json to docs/schema/"


def test_the_bundled_specs_fit_it(root):
    settings, exercise = validator(SETTINGS_SCHEMA), validator(EXERCISE_SCHEMA)
    paths = list(root.glob("exercises/*/*.yaml"))
    assert paths
    for path in paths:
        spec = yaml.safe_load(path.read_text(encoding="utf-8"))
        (settings if path.name == "assignment.yaml" else exercise).validate(spec)


@pytest.mark.parametrize("change", [{"tolerence": 1}, {"tolerance": -1}, {"kind": "essay"}, {"groups": []}])
def test_it_rejects_a_slip(change):
    groups = [{"name": "all", "points": 1}]
    spec = {"id": "a", "title": "A", "kind": "function", "prompt": "", "call": "f()", "groups": groups}
    assert validator(EXERCISE_SCHEMA).is_valid(spec)
    assert not validator(EXERCISE_SCHEMA).is_valid(spec | change)
