"""Whether a plot holds what the wanted one does, and words for where it does not."""

import re
from collections.abc import Callable, Iterator
from itertools import zip_longest
from typing import NamedTuple

from grader.values.model import Coordinate, Mark, Marks, Panel, Plot

Close = Callable[[float, float], bool]

_NOUNS = {"line": "line", "points": "point", "bars": "bar", "horizontal bars": "bar", "slices": "slice"}
_SCALES = {"linear": "linear", "log": "logarithmic"}
_DATE = r"\d{4}-\d\d"
MAX_SEARCH = 300  # marks that are paired off one by one, where sorting has not done it


class Mismatch(NamedTuple):
    """Each text follows "Your plot" in a sentence. `discreet` tells nothing of the wanted data."""

    told: str
    discreet: str


def mismatch(got: Plot, want: Plot, close: Close) -> Mismatch | None:
    """The first one. A right answer may be any of the figures that were drawn, and may hold more than is asked."""
    found = _in_figure(got.panels, want, close)
    if found and want.is_answer and any(_in_figure(other, want, close) is None for other in got.others):
        return None
    return found


def summary(plot: Plot) -> str:
    """Such as `bars ('a', 1), ('b', 2); title 'Rain'`."""
    return " | ".join("; ".join(_contents(panel)) for panel in plot.panels) or "nothing is drawn"


def _contents(panel: Panel) -> Iterator[str]:
    for marks in panel.marks:
        more = f" and {len(marks.items) - 8} more" if len(marks.items) > 8 else ""
        named = f" {marks.name!r}" if marks.name else ""
        yield f"{marks.kind}{named} {', '.join(map(_pair, marks.items[:8]))}{more}"
    for name, setting in panel.settings.items():
        if setting:
            yield name if setting is True else f"{name} {setting!r}"


def _in_figure(panels: list[Panel], want: Plot, close: Close) -> Mismatch | None:
    if len(panels) != len(want.panels):
        count = f"has {len(panels)} set{'s' if len(panels) > 1 else ''} of axes" if panels else "is empty"
        return _plain(f"{count}, and should have {len(want.panels)}" if panels else count)
    for number, (given, wanted) in enumerate(zip(panels, want.panels, strict=True), 1):
        found = _in_data(given, wanted, want.is_answer, close) or _in_settings(given, wanted, want.is_answer)
        if found and len(panels) > 1:
            return Mismatch(*(f"{text} (axes {number} of {len(panels)}, in reading order)" for text in found))
        if found:
            return found
    return None


def _plain(text: str) -> Mismatch:
    return Mismatch(text, text)


def _in_settings(got: Panel, want: Panel, allows_more: bool) -> Mismatch | None:
    for name, wanted in want.settings.items():
        given = got.settings.get(name, "")
        if _folded(str(given)) == _folded(str(wanted)) or (allows_more and not wanted):
            continue
        if not given:
            return Mismatch(
                f"has no {name}" + ("" if wanted is True else f": it should be `{wanted}`"), f"has no {name}"
            )
        if name.endswith("scale"):
            has = f"has a {_SCALES.get(str(given), given)} {name}"
            return Mismatch(f"{has}, where a {_SCALES.get(str(wanted), wanted)} one is wanted", f"has the wrong {name}")
        has = f"has the {name} `{str(given)[:100]}`"
        return Mismatch(f"{has}, where `{wanted}` is wanted", f"{has}, which is not the one asked for")
    return None


def _in_data(got: Panel, want: Panel, allows_more: bool, close: Close) -> Mismatch | None:
    found = _in_marks(got.marks, want.marks, allows_more, close)
    if found and got.unnamed and _in_marks(got.unnamed, want.marks, allows_more, close) is None:
        return None  # the student gave names to the ticks, such as months for 1 to 12
    return found


def _in_marks(got: list[Marks], want: list[Marks], allows_more: bool, close: Close) -> Mismatch | None:
    given_kinds, wanted_kinds = ({marks.kind: None for marks in each} for each in (got, want))
    for kind in wanted_kinds:
        if kind not in given_kinds:
            instead = [_some(other) for other in given_kinds if other not in wanted_kinds]
            shows = f"shows {' and '.join(instead)}, and should show" if instead else "lacks"
            return _plain(f"{shows} {_some(kind)}")
    for kind in wanted_kinds if allows_more else wanted_kinds | given_kinds:
        given, wanted = ([marks for marks in each if marks.kind == kind] for each in (got, want))
        if len(given) != len(wanted):
            return _plain(f"has {_counted(len(given), kind)}, and should have {len(wanted)}")
        lacking = []
        for marks in wanted:  # they may have been drawn in any order
            found = [_in_series(each, marks, close) for each in given]
            if None in found:
                del given[found.index(None)]
            else:
                lacking.append(marks)
        if lacking:  # only now is it known which of the student's are wrong
            return _in_series(min(given, key=lambda each: _unlikeness(each, lacking[0])), lacking[0], close)
    return None


def _unlikeness(got: Marks, want: Marks) -> tuple[int, bool]:
    return len({item[:2] for item in want.items} - {item[:2] for item in got.items}), got.name != want.name


def _in_series(got: Marks, want: Marks, close: Close) -> Mismatch | None:
    def alike(one: Mark, other: Mark) -> bool:
        return _same(one[0], other[0], close) and _same(one[1], other[1], close) and _named_alike(one[2], other[2])

    def in_step(items: list[Mark]) -> bool:
        return len(items) == len(want.items) and all(map(alike, items, want.items))

    is_line = want.kind == "line"
    if in_step(got.items) or (is_line and in_step(got.items[::-1])):
        if _named_alike(got.name, want.name):
            return None
        calls = f"calls a {want.kind} `{got.name[:100]}` in its legend"
        return Mismatch(f"{calls}, where `{want.name}` is wanted", f"{calls}, which is not what it shows")
    spare, lacking = _unpaired(got.items, want.items, alike)
    if spare or lacking:
        return _in_items(got, want, spare, lacking, close)
    if not want.is_ordered:
        return None
    return _plain("joins the right points in the wrong order" if is_line else "has the right bars in the wrong order")


def _unpaired(got: list[Mark], want: list[Mark], alike: Callable[[Mark, Mark], bool]) -> tuple[list[Mark], list[Mark]]:
    """Those of each that have no partner in the other."""
    same = set(got) & set(want) if len(set(got)) == len(got) and len(set(want)) == len(want) else set()
    pairs = zip_longest(*(sorted((item for item in each if item not in same), key=_order) for each in (got, want)))
    left = [(one, other) for one, other in pairs if not (one and other and alike(one, other))]
    spare, lacking = [one for one, _ in left if one], [other for _, other in left if other]
    for item in lacking[:MAX_SEARCH]:
        if partner := next((each for each in spare[:MAX_SEARCH] if alike(each, item)), None):
            spare.remove(partner)
            lacking.remove(item)
    return spare, lacking


def _in_items(got: Marks, want: Marks, spare: list[Mark], lacking: list[Mark], close: Close) -> Mismatch:
    noun = "point" if want.kind == "line" else _NOUNS.get(want.kind, "value")
    where = " on its line" if want.kind == "line" else ""
    swapped = [(y, x, name) for x, y, name in got.items]
    if noun == "point" and sorted(swapped, key=_order) == sorted(want.items, key=_order):
        return _plain("has x and y the wrong way round")
    if len(got.items) != len(want.items):
        has = f"has {_counted(len(got.items), noun)}{' of some length' if noun == 'bar' else where}"
        too = "many" if len(got.items) > len(want.items) else "few"
        return Mismatch(f"{has}, and should have {len(want.items)}", f"{has}, which is too {too}")
    x, y, name = spare[0]
    rivals = [item for item in lacking if _same(x, item[0], close)]
    if twin := next((item for item in rivals if _same(y, item[1], close)), None):
        counts = f"counts the {noun} `{_pair(spare[0])}` under `{name[:100]}` in its legend"
        return Mismatch(f"{counts}, where `{twin[2]}` is wanted", f"{counts}, which is wrong")
    if rival := next((item for item in rivals if _named_alike(name, item[2])), None):
        shows = f"shows `{_shown(y)}` for the {noun} at `{_shown(x)}`"
        return Mismatch(f"{shows}, where `{_shown(rival[1])}` is wanted", f"{shows}, which is not the right value")
    has = f"has a {noun} at `{_pair(spare[0])}`{where}"
    return Mismatch(f"{has}, and none at `{_pair(lacking[0])}`", f"{has}, where there should be none")


def _same(got: Coordinate, want: Coordinate, close: Close) -> bool:
    if not isinstance(got, str) and not isinstance(want, str):
        return close(got, want)
    if not (isinstance(got, str) and isinstance(want, str)):
        return False
    if re.match(_DATE, got) and re.match(_DATE, want):  # pandas draws a month's last day as the month
        shorter, longer = sorted((got, want), key=len)
        return longer == shorter or (len(shorter) == len("2020-01") and longer.startswith(shorter))
    return _folded(got) == _folded(want)


def _named_alike(got: str, want: str) -> bool:
    """A legend's entry is tied to its marks by colour, so that is not always known."""
    return not (got and want) or _folded(got) == _folded(want)


def _folded(text: str) -> str:
    return "".join(text.casefold().split())


def _order(item: Mark) -> list[tuple[float, str]]:
    return [(0, _folded(part)) if isinstance(part, str) else (float(f"{part:.9g}"), "") for part in item]


def _shown(coordinate: Coordinate) -> str:
    return repr(coordinate[:60]) if isinstance(coordinate, str) else f"{coordinate:.10g}"


def _pair(item: Mark) -> str:
    return f"({_shown(item[0])}, {_shown(item[1])})"


def _some(kind: str) -> str:
    return kind if kind.endswith("s") else f"a {kind}"


def _counted(count: int, thing: str) -> str:
    return f"{count} {thing}" if count == 1 else f"{count} {thing}s"
