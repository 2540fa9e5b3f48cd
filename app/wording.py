"""Times and shares as a reader wants them."""

import datetime
import unicodedata

NO_BREAK = "\N{NO-BREAK SPACE}"


def clock(time_ms: int) -> str:
    """4:05, or 1:04:05."""
    minutes, seconds = divmod(time_ms // 1000, 60)
    return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}" if minutes >= 60 else f"{minutes}:{seconds:02}"


def length(length_ms: float) -> str:
    """40 s, 2 min 10 s, 14 min, or 1 h 30 min."""
    minutes, seconds = divmod(round(length_ms / 1000), 60)
    if minutes < 10:
        parts = [(minutes, "min"), (seconds, "s")]
    else:
        parts = list(zip(divmod(round(length_ms / 60_000), 60), ("h", "min"), strict=True))
    return NO_BREAK.join(f"{count}{NO_BREAK}{unit}" for count, unit in parts if count) or "under 1 s"


def seconds(length_ms: int) -> str:
    """A wait, for which tenths matter: 0.8 s."""
    return f"{length_ms / 1000:.1f}{NO_BREAK}s" if length_ms < 9950 else length(length_ms)


def shortened(text: str, letters: int) -> str:
    return text if len(text) <= letters else text[:letters].rsplit(" ", 1)[0].rstrip(",;") + "…"


def percent(share: float) -> str:
    """Never rounds something to nothing, or to everything."""
    if 0 < share < 0.005:
        return "<1%"
    return ">99%" if 0.995 <= share < 1 else f"{share:.0%}"


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 'es' if noun.endswith('ch') else 's'}"


def day(date: datetime.date) -> str:
    return f"{date.day} {date:%B %Y}"


def listed(items: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def one_line(text: str) -> str:
    printable = "".join(" " if unicodedata.category(letter) == "Cc" else letter for letter in text)
    return unicodedata.normalize("NFC", printable).strip()


def folded(text: str) -> str:
    """For comparing: one case, one width, single spaces and straight apostrophes."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().replace("’", "'").split())
