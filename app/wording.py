"""Times, dates, shares and lists as a reader wants them, in the reader's language."""

import datetime
import re
import unicodedata
from collections.abc import Iterable

from babel import Locale
from babel.dates import format_date
from babel.lists import format_list

from app.translation import Language, _, current_language

LOCALES: dict[Language, Locale] = {"en": Locale("en", "GB"), "ja": Locale("ja"), "zh": Locale("zh")}
CONTROL_CHARACTER = re.compile(r"[\x00-\x1f\x7f-\x9f]")  # Unicode's category Cc
NO_BREAK = "\N{NO-BREAK SPACE}"
SECONDS_SHOWN_BELOW_MINUTES = 10  # in a longer length, seconds are noise
TENTHS_SHOWN_BELOW_MS = 9950  # what would round to 10.0 s
ROUNDS_TO_NOTHING, ROUNDS_TO_EVERYTHING = 0.005, 0.995  # shares, in whole percent


def clock(time_ms: int) -> str:
    """4:05, or 1:04:05."""
    minutes, seconds = divmod(time_ms // 1000, 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02}:{seconds:02}" if hours else f"{minutes}:{seconds:02}"


def length(length_ms: float) -> str:
    """40 s, 2 min 10 s, 14 min, or 1 h 30 min."""
    minutes, seconds = divmod(round(length_ms / 1000), 60)
    if minutes >= SECONDS_SHOWN_BELOW_MINUTES:
        return _unbroken(_hours_and_minutes(*divmod(round(length_ms / 60_000), 60)))
    return _unbroken(_minutes_and_seconds(minutes, seconds)) if minutes or seconds else _("under 1 s")


def _hours_and_minutes(hours: int, minutes: int) -> str:
    if hours and minutes:
        return _("{hours} h {minutes} min", hours=hours, minutes=minutes)
    return _("{hours} h", hours=hours) if hours else _("{minutes} min", minutes=minutes)


def _minutes_and_seconds(minutes: int, seconds: int) -> str:
    if minutes and seconds:
        return _("{minutes} min {seconds} s", minutes=minutes, seconds=seconds)
    return _("{minutes} min", minutes=minutes) if minutes else _("{seconds} s", seconds=seconds)


def _unbroken(text: str) -> str:
    return text.replace(" ", NO_BREAK)


def seconds(length_ms: int) -> str:
    """A wait, for which tenths matter: 0.8 s."""
    if length_ms >= TENTHS_SHOWN_BELOW_MS:
        return length(length_ms)
    return _unbroken(_("{seconds} s", seconds=round(length_ms / 1000, 1)))


def stretch(start_ms: int, end_ms: int) -> str:
    """4:05 to 6:30."""
    return _("{start} to {end}", start=clock(start_ms), end=clock(end_ms))


def shortened(text: str, letters: int) -> str:
    """Cut after the last whole word that fits, with an ellipsis."""
    if len(text) <= letters:
        return text
    whole_words = text[:letters].rsplit(" ", 1)[0]
    return whole_words.rstrip(",;") + "\N{HORIZONTAL ELLIPSIS}"


def percent(share: float) -> str:
    """Never rounds something to nothing, or to everything."""
    if 0 < share < ROUNDS_TO_NOTHING:
        return _("<1%")
    return _(">99%") if ROUNDS_TO_EVERYTHING <= share < 1 else f"{share:.0%}"


def day(date: datetime.date) -> str:
    return format_date(date, "long", LOCALES[current_language()])


def listed(items: Iterable[str]) -> str:
    """a, b and c."""
    return format_list(list(items), locale=LOCALES[current_language()])


def commas(items: Iterable[str]) -> str:
    """a, b, c."""
    return (", " if current_language() == "en" else "、").join(items)


def sentences(items: Iterable[str]) -> str:
    """Whole sentences as a paragraph, without the empty ones. Japanese and Chinese put no space between them."""
    return (" " if current_language() == "en" else "").join(filter(None, items))


def quoted(text: str) -> str:
    return _("“{words}”", words=text)


def annotated(text: str, note: str | int) -> str:
    """Explanation (40%)."""
    return _("{text} ({note})", text=text, note=note)


def headed(heading: str, text: str) -> str:
    """Not assessed: slides."""
    return _("{heading}: {text}", heading=heading, text=text)


def one_line(text: str) -> str:
    """With spaces for control characters, and accents composed."""
    return unicodedata.normalize("NFC", CONTROL_CHARACTER.sub(" ", text)).strip()


def folded(text: str) -> str:
    """For comparing: one case, one width, single spaces and straight apostrophes."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().replace("’", "'").split())


def course_key(course: str) -> str:
    """The same for "CS 101", "cs101" and their full-width forms. Empty for no course. Lectures store it."""
    return folded(course).replace(" ", "")
