"""Tables compare by label, and a difference is named by its place."""

import datetime as dt
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.values.compare import difference, same
from grader.values.convert import to_value
from grader.values.difference import describe
from grader.values.model import Comparison, encode
from grader.values.parts import LARGE

S, F = pd.Series, pd.DataFrame
PETS = S({"cat": 1, "dog": 2})
YEARS = S([5, 6], pd.Index([2020, 2021], name="year"))
PAIRS = S([1, 2], pd.MultiIndex.from_tuples([("a", 1), ("a", 2)]))
PEOPLE = F({"age": [30, 40], "town": ["Oslo", None]}, index=["ann", "bo"])
ROWS = PEOPLE.reset_index(drop=True)
DAYS = S(pd.to_datetime(["2020-01-01", None]))
ANY_ORDER = {"any_order": True}


def said(got, want, **rules):
    found = difference(to_value(got), to_value(want), Comparison(**rules))
    assert same(to_value(got), to_value(want), Comparison(**rules)) == (found is None)
    return found and describe(found)


@pytest.mark.parametrize(
    ("got", "want", "rules"),
    [
        (PETS.astype("Float64").rename("n").rename_axis("pet"), PETS, {}),
        (PETS[::-1], PETS, ANY_ORDER),
        (PETS.set_axis(pd.CategoricalIndex(["cat", "dog"])), PETS, {}),
        ({"cat": 1, "dog": 2}, PETS, {}),
        (PETS[::-1], {"cat": 1, "dog": 2}, {}),
        (PETS, [1, 2], {}),
        (PETS, [2, 1], ANY_ORDER),
        (S({2020: 5, 2021: 6}), YEARS, {}),
        (PAIRS[::-1], PAIRS, ANY_ORDER),
        (S([2, 1], ["a", "a"]), S([1, 2], ["a", "a"]), ANY_ORDER),
        (S([1], [0.1 + 0.2]), S([1], [0.3]), {}),
        (S([1, 2], [None, "a"]), S([1, 2], [np.nan, "a"]), {}),
        (S([1], [dt.date(2020, 1, 1)]), S([1], pd.to_datetime(["2020-01-01"])), {}),
        ([1, 2], S([1, 2], [7, 3]), {}),
        (np.array([1, 2]), S([1, 2]), {}),
        ({2, 1}, S([1, 2]), ANY_ORDER),
        (S([1, 2], [7, 3]), S([1, 2]), {}),
        (S([3], ["a"]), 3, {}),
        (3, S([3]), {}),
        ([], PETS[:0], {}),
        (S(["a", "b"], dtype="category"), S(["a", "b"]), {}),
        (S([1, None], dtype="Int64"), S([1, np.nan]), {}),
        (["a", None], S(["a", np.nan]), {}),
        (DAYS.astype("datetime64[ns]"), DAYS.astype("datetime64[s]"), {}),
        ([dt.date(2020, 1, 1), None], DAYS, {}),
        (PEOPLE[["town", "age"]], PEOPLE, {}),
        (PEOPLE[::-1], PEOPLE, ANY_ORDER),
        (ROWS[::-1], ROWS, ANY_ORDER),
        (PEOPLE.assign(day=DAYS.array, odd=object()), PEOPLE, {"extra_keys": True}),
        (PEOPLE.assign(age=[30.01, 40]), PEOPLE, {"tolerance": 0.02}),
        (PEOPLE.to_dict(), PEOPLE, {}),
        (ROWS.to_dict("list"), ROWS, {}),
        (PEOPLE, {"age": [30, 40], "town": ["Oslo", None]}, {}),
        (np.eye(2), F(np.eye(2)), {}),
        (F(np.eye(2), columns=["a", "b"]), np.eye(2), {}),
        (np.datetime64("2020-01-01"), dt.date(2020, 1, 1), {}),
        (pd.Timestamp("2020-01-01 01:00+01:00"), dt.datetime(2020, 1, 1, tzinfo=dt.timezone.utc), {}),
        (np.timedelta64(36, "h"), dt.timedelta(1.5), {}),
        (pd.NA, float("nan"), {}),
    ],
)
def test_these_are_the_same(got, want, rules):
    assert said(got, want, **rules) is None


@pytest.mark.parametrize(
    ("got", "want", "rules", "words"),
    [
        (S({"dog": 1, "cat": 2}), PETS, {}, "gives `2` at label `'cat'`, where `1` is wanted"),
        (S({"dog": 1, "cat": 2}), PETS, ANY_ORDER, "at label `'cat'`"),
        (PETS[::-1], PETS, {}, "only their order differs"),
        ((0, PETS[::-1]), (0, PETS), {}, "at index `1`, and only their order differs"),
        (ROWS[::-1], ROWS, {}, "only their order differs"),
        (S({"cat": 1, "cow": 2}), PETS, ANY_ORDER, "gives no label `'dog'`"),
        (S({"cat": 1, "dog": 2, "cow": 3}), PETS, {}, "the label `'cow'`, which is not wanted"),
        (pd.concat([PETS, PETS]), PETS, {}, "gives 2 of the label `'cat'`, and should give 1"),
        ([1, 2], PETS, {}, "without their labels"),
        (S([5, 6]), YEARS, {}, "without their labels"),
        (1, PETS[:1], {}, "a number, where a Series of 1 item"),
        (PAIRS.swaplevel(), PAIRS, {}, "no label `('a', 1)`"),
        (PETS, PETS[:0], {}, "where a Series of 0 items"),
        ([1], PETS[:0], {}, "a sequence of 1 item"),
        (PETS.to_frame(), PETS, {}, "a DataFrame of 2 rows and 1 column, where a Series"),
        (PEOPLE.assign(age=[30, 41]), PEOPLE, {}, "`41` at row `'bo'`, column `'age'`"),
        (PEOPLE.assign(age=[30, 41])[::-1], PEOPLE, {}, "`41` at row `'bo'`, column `'age'`"),
        (PEOPLE.fillna("nan"), PEOPLE, {}, "column `'town'`"),
        (PEOPLE[["age"]], PEOPLE, {"extra_keys": True}, "no column `'town'`"),
        (PEOPLE.assign(n=1), PEOPLE, {}, "the column `'n'`, which is not wanted"),
        (ROWS, PEOPLE, {}, "without their labels"),
        (ROWS[:1], ROWS, {}, "1 row and 2 columns"),
        (ROWS.assign(age=[40, 30]), ROWS, ANY_ORDER, "nothing that matches"),
        (ROWS.to_numpy(), ROWS, {}, "where a DataFrame"),
        (S(["2020-01-01", None]), DAYS, {}, "`'2020-01-01'` at index `0`"),
        (DAYS.dt.tz_localize("UTC"), DAYS, {}, "at index `0`"),
        (S([0, 0]), S([0, None]), {}, "at index `1`"),
        ({"a": [1, {"b": 2}]}, {"a": [1, {"b": 3}]}, {}, "`2` at key `'a'`, index `1`, key `'b'`"),
    ],
)
def test_a_difference_is_named_by_its_place(got, want, rules, words):
    assert words in said(got, want, **rules)


@given(
    st.lists(st.tuples(st.sampled_from("abc"), st.none() | st.integers(0, 2), st.dates()), min_size=1, max_size=5),
    st.randoms(),
)
def test_shuffled_rows_differ_only_in_order_and_a_changed_label_never_passes(rows, random):
    def frame(content):
        return F([row[1:] for row in content], index=[row[0] for row in content], columns=["n", "day"])

    shuffled = random.sample(rows, len(rows))
    assert said(frame(shuffled), frame(rows), any_order=True) is None
    assert shuffled == rows or "order" in said(frame(shuffled), frame(rows))
    assert said(frame([("z", *shuffled[0][1:]), *shuffled[1:]]), frame(rows), any_order=True)


CELLS = st.sampled_from([0, 1, 1 + 1e-10, 1.001, 1e-13, -1, 2.0**53, float("nan"), float("inf")])


@given(CELLS, CELLS, st.sampled_from([{}, {"tolerance": 1e-3}, {"relative_tolerance": 1e-3}, {"tolerance": 0}]))
def test_a_large_array_is_judged_as_its_cells_are(given, wanted, rules):
    got, want = np.ones((2, LARGE)), np.ones((2, LARGE))
    got[1, 7], want[1, 7] = given, wanted
    alone = said(float(given), float(wanted), **rules)
    assert said(got, want, **rules) == (alone and alone.replace(", where", " at index `[1][7]`, where"))


def test_comparing_and_showing_tables_imports_neither_pandas_nor_numpy():
    code = """
import sys, msgspec
from grader.values import compare, difference, model
got, want = msgspec.msgpack.decode(sys.stdin.buffer.read(), type=list[model.Value])
print(difference.describe(compare.difference(got, want, model.Comparison())), {"numpy", "pandas"} & set(sys.modules))
"""
    pair = encode([to_value(PEOPLE.assign(age=[30.5, 40])), to_value(PEOPLE)])
    printed = subprocess.run([sys.executable, "-c", code], input=pair, capture_output=True, check=True).stdout
    assert printed.strip() == b"gives `30.5` at row `'ann'`, column `'age'`, where `30` is wanted set()"
