"""Dates and times as platforms write them and people type them. None is guessed."""

import re
from datetime import date, datetime, time, timedelta, timezone

MONTHS = (
    "january", "february", "march", "april", "may", "june",
    "july", "august", "september", "october", "november", "december",
)  # fmt: skip
END_OF_DAY = time(23, 59)

_DAYS = (
    r"(?P<year>\d{4})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)",
    r"(?P<day>\d\d?)(?:st|nd|rd|th)?[ -](?P<month>[a-z]+)\.?[ -](?P<year>\d{4})",
    r"(?P<month>[a-z]+)\.? (?P<day>\d\d?)(?:st|nd|rd|th)? (?P<year>\d{4})",
    r"(?P<one>\d\d?)[-/.](?P<other>\d\d?)[-/.](?P<year>\d{4})",
)
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.? )?"
_CLOCK = re.compile(
    r"(?:t| at | )(?P<hour>\d\d?)(?:\D?(?P<minute>\d\d)(?:[-:.]\d\d(?:\.\d+)?)?)?"
    r" ?(?:(?P<half>[ap])\.?m\.?)?"
    r" ?(?P<utc>z|utc|gmt)?(?:(?P<sign>[+-])(?P<hours>\d\d):?(?P<minutes>\d\d)?)?"
)


class BadTime(ValueError):
    """Why a text gives no one time. It quotes the text."""


def read_time(text: str) -> datetime:
    """To the minute, with an offset only if the text has one. A day alone means its last minute."""
    words = " ".join(text.lower().replace(",", " ").split())
    try:
        for pattern in _DAYS:
            if found := re.fullmatch(_WEEKDAY + pattern + r"(?P<clock>\D.*)?", words):
                return datetime.combine(_day(found.groupdict(), text), _clock(found["clock"]))
    except BadTime:
        raise
    except ValueError:
        pass
    raise BadTime(f"`{text[:60]}` cannot be read as a date and time")


def _day(parts: dict[str, str], text: str) -> date:
    year = int(parts["year"])
    if not 1970 < year < 3000:
        raise ValueError(year)
    if "one" in parts:
        month, day = sorted((int(parts["one"]), int(parts["other"])))
        if month != day and day <= 12:
            raise BadTime(f"`{text[:60]}` could have the day or the month first")
        return date(year, month, day)
    return date(year, _month(parts["month"]), int(parts["day"]))


def _month(word: str) -> int:
    if word.isdigit():
        return int(word)
    for number, name in enumerate(MONTHS, 1):
        if len(word) >= 3 and name.startswith(word):
            return number
    raise ValueError(word)


def _clock(words: str | None) -> time:
    if not words:
        return END_OF_DAY
    found = _CLOCK.fullmatch(words)
    if not found or not (found["minute"] or found["half"]):
        raise ValueError(words)
    hour = int(found["hour"])
    if found["half"] and hour <= 12:
        hour = hour % 12 + (12 if found["half"] == "p" else 0)
    zone = timezone.utc if found["utc"] else None
    if found["sign"]:
        offset = timedelta(hours=int(found["hours"]), minutes=int(found["minutes"] or 0))
        zone = timezone(offset if found["sign"] == "+" else -offset)
    return time(hour, int(found["minute"] or 0), tzinfo=zone)
