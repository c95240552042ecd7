"""A value crosses whole, comes back as it was, and is checked on the way in."""

import array
import ast
import datetime as dt
import itertools
from decimal import Decimal
from fractions import Fraction
from zoneinfo import ZoneInfo

import msgspec
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.values import model
from grader.values.compare import difference, same
from grader.values.convert import TooBig, to_value
from grader.values.data import from_json_form, native, to_json_form
from grader.values.difference import describe
from grader.values.model import Comparison, List, Opaque, Value, encode
from grader.values.parts import may_be_sent
from grader.values.rebuild import packages_to_rebuild, rebuild
from grader.values.show import as_python, imports_for

decode = msgspec.msgpack.Decoder(Value).decode
json_atoms = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5) | st.binary(max_size=3)
other_atoms = st.dates() | st.datetimes() | st.timedeltas() | st.times() | st.fractions() | st.decimals(allow_nan=False)


def nested(atoms):
    return st.recursive(
        atoms | st.frozensets(st.integers()).map(set),
        lambda inner: st.lists(inner, max_size=3) | st.tuples(inner) | st.dictionaries(st.text(), inner, max_size=2),
        max_leaves=8,
    )


DAYS = pd.to_datetime(["2020-01-01", None, "2020-03-01"])
FRAME = pd.DataFrame(
    {
        "day": DAYS,
        "zoned": DAYS.tz_localize("Europe/Oslo"),
        "span": DAYS - DAYS[0],
        "month": DAYS.to_period("M"),
        "band": pd.cut([1, 5, 99], [0, 2, 9]),
        "size": pd.Categorical(["S", "L", None], ["S", "M", "L"], ordered=True),
        "count": pd.array([1, None, 2**60], "Int64"),
        "flag": pd.array([True, None, False], "boolean"),
        "text": ["a", None, "c"],
        "mixed": [[1], None, Decimal("0.1")],
        "real": [0.5, np.nan, np.inf],
    },
    index=pd.MultiIndex.from_tuples([("a", 1), ("a", 2), ("b", 1)], names=[1, 0]),
)
FRAMES = [
    FRAME,
    FRAME.iloc[:0].reset_index(drop=True),
    FRAME.set_index("band"),
    pd.DataFrame([[1, 2]], columns=["a", "a"]),
    pd.DataFrame({"n": [1, 2]}, index=pd.date_range("2020-01-01", periods=2, name="day")),
    pd.DataFrame({"k": ["x", "y"], "n": [1, 2]}).groupby("k").agg(["min", "max"]),
    pd.DataFrame(index=["a"]),
]
ARRAYS = [
    np.zeros((0, 3)),
    np.array(2),
    np.array([["a", "bc"]]),
    np.array([1j]),
    np.array([None, [1]], object),
    np.ones(2, "u1"),
    np.ones(2, "f2"),
    np.arange(6).reshape(2, 3).T,
    np.array(["2020-01-01", "NaT"], "M8[D]"),
    np.array([1, 2], "m8[ns]"),
]
SINGLES = [
    dt.datetime(2020, 6, 1, 12, tzinfo=ZoneInfo("Europe/Oslo")),
    pd.Timestamp("2020-01-01 00:00:00.000000001"),
    pd.Timestamp("2020-06-01", tz="Europe/Oslo"),
    pd.Timedelta(-1),
    pd.Period("2020Q1"),
    pd.Interval(0, 1.5, "left"),
    np.datetime64("2020-01-01T10:00"),
    np.timedelta64(90, "m"),
    Fraction(-(10**30), 7),
    1 + 2j,
]


def crossed(thing):
    value = decode(encode(to_value(thing)))
    assert may_be_sent(value, 100_000)
    return value


@given(nested(json_atoms | other_atoms))
def test_a_value_survives_the_crossing(thing):
    assert encode(to_value(rebuild(crossed(thing)))) == encode(to_value(thing))


@given(nested(json_atoms))
def test_the_form_in_results_gives_the_value_back(thing):
    assert encode(from_json_form(to_json_form(to_value(thing)))) == encode(to_value(thing))


@pytest.mark.parametrize("given", ARRAYS)
def test_an_array_keeps_its_shape_and_type(given):
    back = rebuild(crossed(given))
    np.testing.assert_array_equal(back, given, strict=True)
    assert back.flags.writeable


@pytest.mark.parametrize("frame", FRAMES)
def test_a_frame_keeps_its_labels_and_types(frame):
    pd.testing.assert_frame_equal(rebuild(crossed(frame)), frame)


@pytest.mark.parametrize("name", FRAME)
def test_a_series_keeps_its_labels_and_type(name):
    pd.testing.assert_series_equal(rebuild(crossed(FRAME[name])), FRAME[name])


@pytest.mark.parametrize("thing", SINGLES)
def test_a_single_value_keeps_its_type(thing):
    back = rebuild(crossed(thing))
    assert (back, type(back)) == (thing, type(thing))


@pytest.mark.parametrize(
    "thing", [*FRAMES, *SINGLES, FRAME["size"], dt.date(2020, 1, 2), dt.timedelta(1, 2), ARRAYS[-2]]
)
def test_shown_source_runs_and_gives_the_same_value(thing):
    source, names = as_python(to_value(thing)), {}
    exec(f"{imports_for(source)}back = {source}", names)
    assert same(to_value(names["back"]), to_value(thing), Comparison())
    assert msgspec.json.encode([to_json_form(to_value(thing)), native(to_value(thing))])


@given(nested(json_atoms), st.integers(1, 60))
def test_clipped_source_is_the_start_of_the_whole(thing, limit):
    whole = as_python(to_value(thing))
    assert as_python(to_value(thing), limit=limit) == (whole if len(whole) <= limit else whole[: limit - 1] + "…")


def test_any_sequence_counts_as_a_list():
    assert to_value([array.array("i", [1, 2]), range(2)]) == to_value([[1, 2], [0, 1]])


def test_what_cannot_be_read_is_opaque_and_raises_nothing():
    class Odd(pd.Series):
        @property
        def dtype(self):
            raise AttributeError

    odd = pd.Series([1])
    odd.__class__ = Odd
    assert to_value([odd, 1]) == List([Opaque("Odd"), 1])


def test_an_exception_in_a_generator_is_the_students_own():
    with pytest.raises(ValueError):
        to_value(map(int, ["a"]))


def test_a_table_past_the_room_is_too_big():
    with pytest.raises(TooBig):
        to_value(pd.Series(range(100)), room=150)


def test_a_child_is_given_the_packages_that_its_inputs_need():
    assert packages_to_rebuild([to_value([dt.date.min, 1])]) == set()
    assert packages_to_rebuild([to_value({"a": np.ones(1)})]) == {"numpy"}
    assert packages_to_rebuild([to_value(FRAME)]) == {"numpy", "pandas"}


ONE = ["Column", ["Array", "i1", [1], b"1"], "int8"]
TWO = ["Column", ["Array", "i1", [2], b"12"], "int8"]


@pytest.mark.parametrize(
    "forged",
    [
        ["Array", "f8", [2], bytes(8)],
        ["Array", "O", [1], bytes(8)],
        ["Array", "i1", [-1, -1], b"1"],
        ["ObjectArray", "O", [2], [1]],
        ["Series", ["Index", [ONE], [None]], TWO],
        ["Series", ["Index", [], []], ONE],
        ["Frame", ["Index", [ONE], [None]], ["Index", [TWO], [None]], [ONE]],
        ["Series", ["Index", [ONE], [None]], [*ONE, [*ONE, ONE]]],
        ["Fraction", 1, 0],
        ["Decimal", "one"],
        ["Moment", "date", 2**60],
    ],
)
def test_a_record_that_disagrees_with_itself_is_refused(forged):
    with pytest.raises(msgspec.ValidationError):
        decode(encode(forged))


def test_what_converting_never_gives_is_refused():
    tower = 1
    for _ in range(200):
        tower = List([tower])
    assert not may_be_sent(tower, 10_000)
    assert not may_be_sent(List([model.Function("print")]), 10_000)
    assert not may_be_sent(model.Array("f8", [10**9, 0], b""), 10_000)


def test_values_import_nothing_else_of_the_grader(root):
    for path in (root / "grader/values").glob("*.py"):
        imports = [node for node in ast.walk(ast.parse(path.read_bytes())) if isinstance(node, ast.ImportFrom)]
        ours = [node.module for node in imports if node.module.startswith("grader")]
        assert all(module.startswith("grader.values") for module in ours), path


@pytest.mark.parametrize("rules", [{}, {"any_order": True, "extra_keys": True, "tolerance": 0.1}])
def test_any_two_values_can_be_compared_and_their_difference_told(rules):
    series = [FRAME["band"], FRAME["mixed"], pd.Series([1]), pd.Series([[1]]), pd.Series([]), pd.DataFrame()]
    others = [None, pd.NaT, 1, 10**400, "a", [], [[]], [[1, 2]], [1, 2], {}, {"a": [1]}, {"a": {}}, {1}, object()]
    values = [to_value(thing) for thing in (*FRAMES, *ARRAYS, *SINGLES, *series, *others)]
    for got, want in itertools.product(values, repeat=2):
        found = difference(got, want, Comparison(**rules))
        assert (found is None) == same(got, want, Comparison(**rules))
        assert found is None or (got is not want and describe(found).startswith("gives "))
    assert all(same(decode(encode(value)), value, Comparison(**rules)) for value in values)
