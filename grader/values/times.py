"""Dates and durations, between their records and the types that hold them."""

from datetime import date, datetime, timedelta, timezone

from grader.values.model import FIRST_SECOND, LAST_SECOND, NANOSECONDS, Duration, Missing, Moment, Opaque, Value

NOT_A_TIME = -(2**63)  # the count of ticks that numpy reads as NaT
_EPOCH = datetime(1970, 1, 1)
_SECOND = timedelta(seconds=1)


def moment_of(when: date) -> Moment:
    if not isinstance(when, datetime):
        return Moment("date", (when.toordinal() - _EPOCH.toordinal()) * 86_400)
    clock = datetime(when.year, when.month, when.day, when.hour, when.minute, when.second)
    offset = when.utcoffset()
    zone = getattr(when.tzinfo, "key", None) or getattr(when.tzinfo, "zone", None)  # zoneinfo's name, or pytz's
    return Moment(
        "Timestamp" if hasattr(when, "nanosecond") else "datetime",
        (clock - _EPOCH) // _SECOND,
        when.microsecond * 1000 + getattr(when, "nanosecond", 0),
        None if offset is None else offset // _SECOND,
        zone if isinstance(zone, str) else None,
    )


def duration_of(span: timedelta) -> Duration:
    return Duration(
        "Timedelta" if hasattr(span, "nanoseconds") else "timedelta",
        span.days * 86_400 + span.seconds,
        span.microseconds * 1000 + getattr(span, "nanoseconds", 0),
    )


def from_ticks(ticks: int, dtype: str) -> Value:
    """One item of an array whose dtype is like "M8[ns]" (dates) or "m8[s]" (durations)."""
    if ticks == NOT_A_TIME:
        return Missing("NaT")
    seconds, nanoseconds = divmod(ticks * NANOSECONDS[dtype[3:-1]], 10**9)
    if dtype[0] == "m":
        return Duration("timedelta64", seconds, nanoseconds)
    if not FIRST_SECOND <= seconds <= LAST_SECOND:
        return Opaque("datetime64")
    return Moment("datetime64", seconds, nanoseconds)


def in_nanoseconds(time: Moment | Duration) -> int:
    return time.seconds * 10**9 + time.nanoseconds


def in_ticks(time: Moment | Duration) -> tuple[int, str]:
    """A count of the largest unit that loses nothing, and that unit."""
    whole = in_nanoseconds(time)
    unit = next(unit for unit in ("D", "s", "us", "ns") if whole % NANOSECONDS[unit] == 0)
    return whole // NANOSECONDS[unit], unit


def as_datetime(moment: Moment) -> datetime:
    """To the microsecond, and with a fixed offset in the place of a named zone."""
    clock = _EPOCH + timedelta(seconds=moment.seconds, microseconds=moment.nanoseconds // 1000)
    return clock if moment.offset is None else clock.replace(tzinfo=timezone(moment.offset * _SECOND))


def as_iso(moment: Moment) -> str:
    """As short as it can be: midnight with no zone is just its date."""
    when = as_datetime(moment)
    if moment.offset is None and in_ticks(moment)[1] == "D":
        return when.date().isoformat()
    text = when.isoformat(" ", "seconds")
    fraction = f".{moment.nanoseconds:09}".removesuffix("000") if moment.nanoseconds else ""
    return text[:19] + fraction + text[19:]
