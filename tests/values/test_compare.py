from collections import Counter, deque
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest

from grader.values.compare import same
from grader.values.convert import to_value
from grader.values.model import Comparison
from grader.values.show import as_python

NAN = float("nan")


@pytest.mark.parametrize(
    ("got", "want", "rules"),
    [
        (-0.0, 0, {}),
        (np.float32(0.5), 0.5, {}),
        (np.array([[0.5]]), 0.5, {}),
        (Fraction(1, 3), 1 / 3, {}),
        (Decimal("0.1"), 0.1, {}),
        (0.1 + 0.2, 0.3, {}),
        (NAN, NAN, {}),
        (deque([1, 2]), (1, 2), {}),
        (iter([np.str_("a")]), np.array(["a"]), {}),
        (Counter("aab"), {"b": 1.0, "a": 2}, {}),
        ({(1, 2), (0, 1)}, {(0, 1.0), (1, 2)}, {}),
        (0.9184, 0.9183, {"tolerance": 1e-4}),
        (1.01e20, 1e20, {"relative_tolerance": 0.02}),
        ({2, 1}, [1, 2], {"any_order": True}),
        ([[1.0001, 5], [1, 6]], [[1, 5], [1.0001, 6]], {"any_order": True, "tolerance": 1e-3}),
        ({"a": {"b": 1, "c": 2}}, {"a": {"b": 1}}, {"extra_keys": True}),
    ],
)
def test_these_are_the_same(got, want, rules):
    assert same(to_value(got), to_value(want), Comparison(**rules))


@pytest.mark.parametrize(
    ("got", "want", "rules"),
    [
        (NAN, 0.0, {"tolerance": 1}),
        (None, 0, {}),
        ("1", 1, {}),
        ([1], 1, {}),
        (10**30 + 1, 10**30, {}),
        (10**400, 1.0, {}),
        (1e300, float("inf"), {"relative_tolerance": 0.1}),
        (0.9185, 0.9183, {"tolerance": 1e-4}),
        (np.ones((2, 1, 2)), np.ones((2, 2)), {}),
        ([2, 1], [1, 2], {}),
        ([1, 1, 2], [1, 2, 2], {"any_order": True}),
        ({"a": 1, "b": 2}, {"a": 1}, {}),
        ({"b": 2}, {"a": 1}, {"extra_keys": True}),
    ],
)
def test_these_differ(got, want, rules):
    assert not same(to_value(got), to_value(want), Comparison(**rules))


@pytest.mark.parametrize("value", [(1,), set(), {"a": [0.1, None]}, np.zeros((0, 2)), np.array([], int), 2**80, b"'"])
def test_shown_source_gives_the_value_back(value):
    assert to_value(eval(as_python(to_value(value)))) == to_value(value)
