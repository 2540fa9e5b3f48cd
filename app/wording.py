"""Times and shares as a reader wants them."""

import datetime
import unicodedata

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
    if minutes < SECONDS_SHOWN_BELOW_MINUTES:
        parts = [(minutes, "min"), (seconds, "s")]
    else:
        hours, minutes = divmod(round(length_ms / 60_000), 60)
        parts = [(hours, "h"), (minutes, "min")]
    return NO_BREAK.join(f"{count}{NO_BREAK}{unit}" for count, unit in parts if count) or "under 1 s"


def seconds(length_ms: int) -> str:
    """A wait, for which tenths matter: 0.8 s."""
    return f"{length_ms / 1000:.1f}{NO_BREAK}s" if length_ms < TENTHS_SHOWN_BELOW_MS else length(length_ms)


def shortened(text: str, letters: int) -> str:
    """Cut after the last whole word that fits, with an ellipsis."""
    if len(text) <= letters:
        return text
    whole_words = text[:letters].rsplit(" ", 1)[0]
    return whole_words.rstrip(",;") + "\N{HORIZONTAL ELLIPSIS}"


def percent(share: float) -> str:
    """Never rounds something to nothing, or to everything."""
    if 0 < share < ROUNDS_TO_NOTHING:
        return "<1%"
    return ">99%" if ROUNDS_TO_EVERYTHING <= share < 1 else f"{share:.0%}"


def counted(count: int, noun: str) -> str:
    """1 slide, 2 slides, or 3 stretches."""
    if count == 1:
        return f"1 {noun}"
    plural_ending = "es" if noun.endswith("ch") else "s"
    return f"{count} {noun}{plural_ending}"


def day(date: datetime.date) -> str:
    return f"{date.day} {date:%B %Y}"


def listed(items: list[str]) -> str:
    """a, b and c."""
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def one_line(text: str) -> str:
    """With spaces for control characters, and accents composed."""
    printable = "".join(" " if unicodedata.category(letter) == "Cc" else letter for letter in text)
    return unicodedata.normalize("NFC", printable).strip()


def folded(text: str) -> str:
    """For comparing: one case, one width, single spaces and straight apostrophes."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().replace("’", "'").split())
