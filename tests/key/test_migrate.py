"""`format-1/key` is what grader 0.1.0 packed from `format-1/assignment`, less the paths of its sources."""

import zlib
from pathlib import Path

import msgspec
import pytest

from grader.assignments import unpack
from grader.errors import UsageError
from grader.key.model import FORMAT
from grader.key.store import HANDOUT_KEY
from grader.values.model import Crash, Raised

FOLDER = Path(__file__).parent / "format-1"
PACKED = (FOLDER / "key").read_bytes()
RIGHT = (FOLDER / "assignment/solution.py").read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def handout(write, tmp_path_factory):
    return write(tmp_path_factory.mktemp("handout"), {HANDOUT_KEY: PACKED})


def test_a_released_key_opens_with_typed_values():
    assert msgspec.msgpack.decode(zlib.decompress(PACKED))["format"] == 1
    key = unpack(PACKED)
    assert key.format == FORMAT
    assert key.exercises[1].cases[1].accepted == [Raised("ValueError")]
    assert key.exercises[1].variants[0].wrong[0] == Crash("ZeroDivisionError")


def test_a_released_key_passes_right_code_though_its_tables_have_no_labels(grade, handout):
    assert grade({"solution.py": RIGHT}, handout)["score"] == 6


def test_a_released_key_still_names_a_mistake(grade, handout):
    result = grade({"solution.py": RIGHT.replace("return f(table)", "return table")}, handout)
    assert (result["score"], result["exercises"]["scaled"]["mistakes"]) == (5, ["no-scaling"])


def test_a_damaged_released_key_says_so():
    key = msgspec.msgpack.decode(zlib.decompress(PACKED))
    key["exercises"][0]["cases"][0][3] = [{"array": [[1.0], "f8", [2]]}]
    with pytest.raises(UsageError, match="damaged"):
        unpack(zlib.compress(msgspec.msgpack.encode(key)))
