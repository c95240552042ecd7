"""Figures are judged by what they hold, whichever calls drew them."""

import io
from functools import cache

import matplotlib
import numpy as np
import pandas as pd
import pytest
from msgspec.structs import replace

from grader.kinds.pictures import plain_png
from grader.sandbox.child.calls import run_case
from grader.sandbox.wire import Routine
from grader.values.compare import plot_mismatch, same
from grader.values.model import Comparison

matplotlib.use("agg")
pytestmark = pytest.mark.filterwarnings("ignore")

DATA = {
    "x": [1, 2, 3, 4],
    "y": [5.0, 3.0, 8.0, 1.0],
    "z": [2.0, 4.0, 6.0, 7.0],
    "names": ["ash", "oak", "elm", "fir"],
    "years": [2019, 2020, 2021, 2022],
    "days": pd.date_range("2020-01-01", periods=4),
    "months": pd.to_datetime(["2020-01-31", "2020-02-29", "2020-03-31", "2020-04-30"]),
    "sample": [1, 1, 2, 2, 2, 3, 7, 9],
    "group": list("abab"),
}
GROUPED = "at = np.arange(4); plt.bar(at - 0.2, y, 0.4, label='y'); plt.bar(at + 0.2, z, 0.4, label='z'); "
GROUPED += "plt.xticks(at, names); plt.legend()"
TWO_LINES = "plt.plot(x, y, label='y'); plt.plot(x, z, label='z'); plt.legend()"
TWO_AXES = "_, (a, b) = plt.subplots(1, 2); a.plot(x, y); b.bar(names, z)"
BY_GROUP = "plt.scatter(x[::2], y[::2], label='a'); plt.scatter(x[1::2], y[1::2], label='b'); plt.legend()"


@cache
def drawn(code, aspects, **more):
    import matplotlib.pyplot as plt

    scope = {**DATA, "plt": plt, "np": np, "pd": pd, "table": pd.DataFrame(DATA | {"sample": 0})}
    if "sns." in code:
        scope["sns"] = pytest.importorskip("seaborn")

    def draw():
        exec(code, scope)
        return scope.get("result")

    outcome = run_case(Routine("draw()", ["draw"], plot=aspects.split(","), **more), {"draw": draw}, {}, {})
    assert outcome.failure is None
    return outcome.value


def mismatch(got, want, aspects):
    return plot_mismatch(drawn(got, aspects), replace(drawn(want, aspects), is_answer=True), Comparison())


ALIKE = {
    ("plt.plot(x, y)", "data"): [
        "result, axes = plt.subplots(); axes.plot(x[::-1], y[::-1], 'r--o'); axes.set_title('Mine')",
        "plt.figure(); table.plot(x='x', y='y'); plt.show(); result = plt.gcf()",
        "plt.plot(x, y); plt.axhline(2); plt.savefig(__import__('io').BytesIO(), dpi=9); plt.clf()",
        "plt.plot(x, y); plt.xticks(x, names); plt.close()",
        "from matplotlib.figure import Figure; result = Figure(); result.add_subplot().plot(x, y)",
        "sns.lineplot(table, x='x', y='y')",
    ],
    ("plt.scatter(x, y)", "data"): [
        "plt.plot(x[2:], y[2:], 'o'); plt.plot(x[:2], y[:2], '.')",
        "table.plot.scatter('x', 'y', c='z')",
    ],
    (BY_GROUP, "data,legend"): ["sns.scatterplot(table, x='x', y='y', hue='group')"],
    ("plt.bar(names, y)", "data"): [
        "table.sort_values('y').plot.bar('names', 'y')",
        "plt.bar(range(4), y, tick_label=names, width=0.5, align='edge')",
        "sns.barplot(table, x='names', y='y')",
    ],
    ("plt.barh(names, y)", "data"): ["table.plot.barh('names', 'y')", "sns.barplot(table, y='names', x='y')"],
    ("plt.bar(years, y)", "data"): ["table.plot.bar('years', 'y')", "plt.bar(list(map(str, years)), y)"],
    ("plt.hist(sample, 4)", "data"): [
        "counts, edges = np.histogram(sample, 4); plt.bar(edges[:-1], counts, np.diff(edges), align='edge')",
        "pd.Series(sample).plot.hist(bins=4, rwidth=0.8); plt.xticks([1, 3, 5, 7, 9])",
        "plt.hist(sample, 4, histtype='step')",
        "plt.stairs(*np.histogram(sample, 4))",
        "sns.histplot(sample, bins=4, kde=True)",
    ],
    ("plt.hist(sample, 4); plt.hist(y, [1, 3, 5, 7, 9])", "data"): [
        "plt.hist(y, [1, 3, 5, 7, 9], histtype='step'); plt.hist(sample, 4, histtype='step')"
    ],
    (GROUPED, "data,legend"): [
        "table.plot.bar('names', ['z', 'y'])",
        "sns.barplot(table.melt('names', ['y', 'z']), x='names', y='value', hue='variable')",
    ],
    (TWO_LINES, "data,legend"): [
        "plt.plot(x, z, x, y); plt.legend(['Z', 'Y'])",
        "sns.lineplot(table.set_index('x')[['y', 'z']])",
    ],
    ("plt.plot(days, y)", "data"): ["table.plot('days', 'y')"],
    ("plt.plot(months, y)", "data"): ["table.plot('months', 'y')"],
    ("plt.bar(days, y)", "data"): ["table.plot.bar('days', 'y')"],
    ("plt.plot(names, y)", "data"): ["table.plot('names', 'y')"],
    ("plt.pie(y, labels=names)", "data"): ["table.set_index('names').y.sort_values().plot.pie()"],
    ("plt.imshow([y, z])", "data"): ["sns.heatmap([y, z])"],
    (TWO_AXES, "data"): ["plt.subplot(122).bar(names, z); plt.subplot(121).plot(x, y)"],
    ("plt.semilogy(x, y); plt.title('Rain fall')", "scales,title"): [
        "plt.plot(x, z); plt.yscale('log'); plt.suptitle('rainfall')"
    ],
    ("plt.plot(x, y); plt.xlabel('x')", "any labels"): ["plt.plot(x, y); plt.xlabel('Day'); plt.ylabel('Rain')"],
}


@pytest.mark.parametrize(("want", "aspects", "got"), [(*key, got) for key, ways in ALIKE.items() for got in ways])
def test_the_same_content_passes(want, aspects, got):
    assert mismatch(got, want, aspects) is None


@pytest.mark.parametrize(
    ("got", "want", "aspects", "words"),
    [
        ("plt.plot(x, y)", "plt.scatter(x, y)", "data", "shows a line, and should show points"),
        ("plt.scatter(y, x)", "plt.scatter(x, y)", "data", "x and y the wrong way round"),
        ("plt.scatter(x[1:], y[1:])", "plt.scatter(x, y)", "data", "has 3 points, and should have 4"),
        ("plt.bar(names, z)", "plt.bar(names, y)", "data", "shows `2` for the bar at `'ash'`, where `5` is wanted"),
        ("plt.bar(names[::-1], y[::-1])", "plt.bar(names, y)", "data,order", "right bars in the wrong order"),
        ("plt.plot([2, 1, 3, 4], [3, 5, 8, 1])", "plt.plot(x, y)", "data", "points in the wrong order"),
        ("plt.hist(sample, 2)", "plt.hist(sample, 4)", "data", "has 2 bars of some length, and should have 3"),
        ("plt.plot(x, [0] * 4, x, [7] * 4)", "plt.plot(x, [9] * 4, x, [0] * 4)", "data", "shows `7` for the point"),
        ("plt.plot(x, y)", TWO_LINES, "data", "has 1 line, and should have 2"),
        ("plt.plot(x, y, x, z); plt.legend(['z', 'y'])", TWO_LINES, "data,legend", "calls a line `z`"),
        ("table.plot.bar('names', ['z', 'y']).legend(['y', 'z'])", GROUPED, "data,legend", "in its legend"),
        ("plt.plot(x, y); plt.show(); plt.title('A')", "plt.plot(x, y); plt.title('A')", "title", "has no title"),
        ("plt.plot(x, y)", "plt.semilogx(x, y)", "scales", "a linear x scale, where a logarithmic one"),
        ("plt.plot(x, y)", "plt.plot(x, y); plt.ylim(0, 9)", "limits", "has no y range"),
        ("plt.plot(x, y)", TWO_AXES, "data", "has 1 set of axes, and should have 2"),
        (TWO_AXES.replace("z", "y"), TWO_AXES, "data", "axes 2 of 2"),
        ("table.plot('days', 'y')", "plt.plot(months, y)", "data", "has a point at `('2020-01-01', 5)`"),
    ],
)
def test_what_differs_is_named(got, want, aspects, words):
    assert words in mismatch(got, want, aspects).told


def test_discreet_words_hold_nothing_of_the_answer():
    found = mismatch("plt.bar(names, y)", "plt.bar(names, [77, 3, 8, 1])", "data")
    assert "77" in found.told
    assert "77" not in found.discreet


def test_a_mistakes_plot_is_matched_only_by_the_very_same():
    """Else a wrong trend line would be called a missing one."""
    assert not same(
        drawn("plt.scatter(x, y); plt.plot(x, z)", "data"), drawn("plt.scatter(x, y)", "data"), Comparison()
    )


def test_a_picture_keeps_only_its_pixels():
    from PIL import Image

    png = drawn("plt.plot(x, y)", "data", picture=True).data
    plain = plain_png(png + b"\0\0\0\x08tEXt<script>\0\0\0\0")
    assert b"script" not in plain
    assert Image.open(io.BytesIO(plain)).tobytes() == Image.open(io.BytesIO(png)).tobytes()
    too_wide = png[:16] + (50_000).to_bytes(4, "big") + png[20:]
    for bad in (b"<svg/>", png[:200], too_wide, png + bytes(100_000)):
        assert plain_png(bad) == b""
