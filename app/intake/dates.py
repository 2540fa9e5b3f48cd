"""The day on which a lecture was recorded, from its file's name."""

import datetime
import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress

FIRST_YEAR = 1990  # a device whose clock was never set says 1904, 1970 or 1980
REIWA_YEAR_ZERO = 2018
MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
NUMERALS = str.maketrans("〇零一二三四五六七八九", "00123456789")

YEAR, MONTH, DAY = r"(?P<year>(?:19|20)\d\d)", r"(?P<month>\d\d?)", r"(?P<day>\d\d?)"
MONTH_NAME = (
    r"(?<![a-z])(?P<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)(?![a-z])"
)
MARK, SAME_MARK, GAP, ORDINAL = r"(?P<mark>[-._/: ])", r"(?P=mark)", r"[-._, ]*", r"(?:st|nd|rd|th)?"
PACKED = rf"{YEAR}(?P<month>\d\d)(?P<day>\d\d)"
MONTH_AND_DAY = rf"{MONTH} ?[月월] ?{DAY} ?[日号일]"
DATES = [
    re.compile(rf"(?<!\d){pattern}")
    for pattern in (
        rf"{YEAR}{MARK}{MONTH}{SAME_MARK}{DAY}(?!\d)",  # OBS, macOS, Zoom's folders, Google Meet
        rf"{PACKED}(?:\d{{4}}|\d{{6}}|\d{{9}})?(?!\d)",  # phones, Teams and Tencent Meeting, perhaps with the time
        rf"{YEAR}[-_](?P<month>\d\d)(?P<day>\d\d)_\d{{6}}(?!\d)",  # camcorders
        rf"{YEAR} ?[年년] ?{MONTH} ?[月월] ?{DAY}(?!\d)",
        rf"令和 ?(?P<reiwa>\d\d?) ?年 ?{MONTH_AND_DAY}",
        rf"(?<![a-z])r(?P<reiwa>\d\d?)\.{MONTH}\.{DAY}(?!\d)",
        rf"{DAY}{ORDINAL}{GAP}{MONTH_NAME}{GAP}{YEAR}(?!\d)",
        rf"{MONTH_NAME}{GAP}{DAY}{ORDINAL}[-._, ]+{YEAR}(?!\d)",
        rf"{YEAR}{GAP}{MONTH_NAME}{GAP}{DAY}(?!\d)",
        rf"{DAY}{MARK}{MONTH}{SAME_MARK}{YEAR}(?!\d)",
        rf"{MONTH}{MARK}{DAY}{SAME_MARK}{YEAR}(?!\d)",
        rf"(?P<day>\d\d)(?P<month>\d\d){YEAR}(?!\d)",
        rf"(?P<month>\d\d)(?P<day>\d\d){YEAR}(?!\d)",
    )
]
# Zoom's cloud, Pixel phones and some of Teams name a recording by the time in UTC.
UTC_TIME = re.compile(r"(?:gmt|pxl_)(\d{8})[-_](\d{6})|(\d{8})_(\d{6})utc")
# "Week 3 March 2026" names no day.
COUNTER = re.compile(
    r"(?<![a-z])(?:week|wk|lecture|lec|lesson|session|class|part|unit|day|no)[ ._#]*\d\d?(?![\da-z月]|[-._/]\d)"
)
VOICE_RECORDER = re.compile(r"^(\d\d)(\d\d)(\d\d)[-_]\d{3,6}(?!\d)")  # Sony's and Olympus's put the year first


def date_in_name(name: str, saved_on: datetime.date, zone: datetime.tzinfo | None = None) -> datetime.date | None:
    """None if the name has no date, or one that can be read in two ways.

    `saved_on` is what the file says of itself. It supplies a missing year, and confirms a short form.
    `zone` is where the lecture was held; this machine's unless given.
    """
    text = _plain(name)
    if stamp := UTC_TIME.search(text):
        with suppress(ValueError, OverflowError):
            moment = datetime.datetime.strptime("".join(stamp.groups("")) + "Z", "%Y%m%d%H%M%S%z")
            return moment.astimezone(zone).date()
    text = COUNTER.sub("#", text)
    readings = _first_full_date(text) or _short_date(text, saved_on)
    if saved_on in readings:
        return saved_on
    return readings.pop() if len(readings) == 1 else None


def _plain(name: str) -> str:
    """In lower case, with ASCII digits for full-width ones and for Chinese numerals."""
    text = unicodedata.normalize("NFKC", name).casefold().replace("元年", "1年")
    return re.sub(r"[〇零一二三四五六七八九十]+(?=[年月日号])", lambda numeral: _digits(numeral[0]), text)


def _digits(numeral: str) -> str:
    tens, ten, ones = numeral.translate(NUMERALS).partition("十")
    return f"{tens or 1}{ones or 0}" if ten else tens


def _first_full_date(text: str) -> set[datetime.date]:
    """With each reading that overlaps it: the year in 25-03-2026-10-12 may end one date or begin another."""
    readings: set[datetime.date] = set()
    end = len(text)
    for start in range(len(text)):
        matches = filter(None, (pattern.match(text, start) for pattern in DATES if start < end))
        for match in matches:
            for date in _read(match.groupdict()):
                readings.add(date)
                end = min(end, match.end())
    return readings


def _read(parts: dict[str, str]) -> Iterator[datetime.date]:
    year = int(parts["year"]) if "year" in parts else REIWA_YEAR_ZERO + int(parts["reiwa"])
    month = int(parts["month"]) if parts["month"].isdigit() else MONTHS.index(parts["month"][:3]) + 1
    return _valid(year, month, int(parts["day"]))


def _short_date(text: str, saved_on: datetime.date) -> set[datetime.date]:
    """A date without its year or century. It cannot be later than the file."""
    if found := re.search(rf"(?<!\d){MONTH_AND_DAY}", text):
        years = (saved_on.year, saved_on.year - 1)
        dates = [date for year in years for date in _valid(year, int(found["month"]), int(found["day"]))]
    elif found := VOICE_RECORDER.match(text):
        first, month, last = map(int, found.groups())
        readings = [*_valid(2000 + last, month, first), *_valid(2000 + first, month, last)]
        dates = [saved_on] if saved_on in readings else list(_valid(2000 + first, month, last))
    else:
        return set()
    return set([date for date in dates if date <= saved_on][:1])


def _valid(year: int, month: int, day: int) -> Iterator[datetime.date]:
    with suppress(ValueError):
        if year >= FIRST_YEAR:
            yield datetime.date(year, month, day)
