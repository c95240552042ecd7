"""Times in the course's zone, where the clocks may change."""

from datetime import datetime, timezone
from zoneinfo import ZoneInfo, available_timezones

from grader.classroom.dates import BadTime, read_time
from grader.errors import UsageError


def find_zone(name: str) -> ZoneInfo:
    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        typed = name.casefold().replace(" ", "_")
        like = sorted(zone for zone in available_timezones() if f"/{zone}".casefold().endswith(f"/{typed}"))
        example = like[0] if like else "America/New_York"
        raise UsageError(f"there is no time zone `{name}`. Give one such as --timezone {example}.") from None


def this_computers_zone() -> str:
    from tzlocal import get_localzone_name

    try:
        return get_localzone_name() or "UTC"
    except LookupError:
        raise UsageError("this computer's time zone has no name. Give one such as --timezone Europe/Paris.") from None


def moments(text: str, zone: ZoneInfo) -> list[datetime]:
    """What `text` can mean, in UTC and in order: two, in the hour that comes twice as clocks go back."""
    written = read_time(text)
    if written.tzinfo:
        return [written.astimezone(timezone.utc)]
    both = {written.replace(tzinfo=zone, fold=fold).astimezone(timezone.utc) for fold in (0, 1)}
    real = sorted(moment for moment in both if moment.astimezone(zone).replace(tzinfo=None) == written)
    if not real:
        raise BadTime(f"`{text}` is skipped as the clocks go forward in {zone.key}")
    return real


def one_moment(text: str, zone: ZoneInfo) -> datetime:
    """For a time that a person typed, and so can correct."""
    try:
        first, *others = moments(text, zone)
    except BadTime as problem:
        raise BadTime(f"{problem}. Write a time such as 2027-02-01 23:59.") from None
    if others:
        choices = " or ".join(each.astimezone(zone).isoformat(" ", "minutes") for each in (first, *others))
        raise BadTime(f"`{text}` comes twice as the clocks go back in {zone.key}. Write {choices}.")
    return first


def show(moment: datetime, zone: ZoneInfo) -> str:
    return f"{moment.astimezone(zone):%Y-%m-%d %H:%M %Z}"
