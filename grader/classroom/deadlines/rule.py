"""What lateness costs, as `--late` says it: `10%/day, grace 15 minutes, cap 50%`."""

import re
from datetime import datetime, timedelta
from math import ceil
from zoneinfo import ZoneInfo

from msgspec import Struct

from grader.classroom.sheets import number
from grader.errors import UsageError
from grader.spelling import counted

_AMOUNT = r"(\d+(?:[.,]\d+)?|\.\d+) ?(%|points?|pts?)?"
_RATE = re.compile(_AMOUNT + r" ?(?:/|per |an? )\s?(day|hour|d|h)\b")
_CAP = re.compile(r"(?:cap|max|at most|up to)[ =:]*" + _AMOUNT)
_GRACE = re.compile(r"grace[ =:]*(\d{1,5}) ?(m|mins?|minutes?|h|hours?|d|days?)\b")
_MINUTES = {"m": 1, "h": 60, "d": 24 * 60}


class Amount(Struct, frozen=True):
    size: float
    is_share: bool  # a percentage of the maximum; otherwise points

    def of(self, max_score: float) -> float:
        return self.size * max_score / 100 if self.is_share else self.size

    def __str__(self) -> str:
        return f"{self.size:g}% of the maximum" if self.is_share else counted(self.size, "point")


class LateRule(Struct, frozen=True):
    rate: Amount = Amount(0, is_share=False)
    unit: str = "day"
    grace: int = 0  # minutes
    cap: Amount | None = None

    def units_late(self, due: datetime, handed_in: datetime, zone: ZoneInfo) -> int:
        """The hours or days begun since `due`; none within the grace period."""
        if handed_in <= due + timedelta(minutes=self.grace):
            return 0
        if self.unit == "hour":
            return ceil((handed_in - due) / timedelta(hours=1))
        # Within one zone Python subtracts by the clock, so a day ends at the deadline's time of day.
        by_the_clock = handed_in.astimezone(zone) - due.astimezone(zone)
        return max(1, ceil(by_the_clock / timedelta(days=1)))

    def cost(self, units: int, max_score: float) -> float:
        cost = units * self.rate.of(max_score)
        return min(cost, self.cap.of(max_score)) if self.cap else cost

    def __str__(self) -> str:
        if not self.rate.size:
            return "no points"
        cap = f", up to {self.cap}" if self.cap else ""
        grace = f", with {counted(self.grace, 'minute')} of grace" if self.grace else ""
        return f"{self.rate} for each {self.unit} begun{cap}{grace}"


def read_rule(text: str) -> LateRule:
    words = " ".join(text.lower().split())
    rate, cap, grace = _RATE.match(words), _CAP.search(words), _GRACE.search(words)
    rest = words
    for found in filter(None, (rate, cap, grace)):
        rest = rest.replace(found[0], "", 1)
    if not rate or rest.strip(",; "):
        raise UsageError(
            f"--late `{text}` cannot be read. Write it as 10%/day or 2/hour, "
            'or as "10%/day, grace 15 minutes, cap 50%".'
        )
    if cap and rate[2] == "%" and not cap[2]:
        raise UsageError(f"--late `{text}`: write the cap as {cap[1]}% or as {cap[1]} points.")
    return LateRule(
        rate=_amount(rate),
        unit="day" if rate[3].startswith("d") else "hour",
        grace=int(grace[1]) * _MINUTES[grace[2][0]] if grace else 0,
        cap=_amount(cap) if cap else None,
    )


def _amount(found: re.Match[str]) -> Amount:
    size, is_share = number(found[1]), found[2] == "%"
    if size is None or (is_share and size > 100):
        raise UsageError(f"--late: `{found[0]}` needs a number of points, or a share of at most 100%.")
    return Amount(size, is_share)
