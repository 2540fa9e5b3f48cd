"""Divides the text of a WebVTT or SubRip file into captions. The two differ so little that one parser reads both."""

import re
from collections.abc import Sequence
from itertools import islice

from app.captions.cues import Caption, NotCaptions
from app.captions.markup import plain_lines
from app.translation import _

MAX_LINES = 400_000  # twice what six hours take when every word has a caption of three lines
TIME = r"(-?\d{1,4}:\d{1,2}:\d{1,2}(?:[.,:]\d{1,9})?|\d{1,4}:\d{1,2}[.,]\d{1,9})"
TIMING = re.compile(rf"^[^\S\n]*{TIME}[^\S\n]*(?:-{{1,3}} ?>|[–—]>|→)[^\S\n]*{TIME}(?!\S).*$", re.M)
BROKEN_TIMING = re.compile(r"^[^\S\n]*\d\w?:\w+:.*-->", re.M)
LINE_END = re.compile(r"\r{1,2}\n|[\r\x85\u2028\u2029]")
WEBVTT_ASIDE = re.compile(r"\n[^\S\n]*\n(?:NOTE|STYLE|REGION|WEBVTT)(?!\S).*(?:\n.+)*")
WEBEX_IDENTIFIER = re.compile(r'\d+ "(.+)" \(\d+\)')


def parse_captions(text: str) -> list[Caption]:
    """The captions that have any text, by their start."""
    text = LINE_END.sub("\n", text.replace("\ufeff", ""))
    _refuse_broken_timing(text)
    parts = TIMING.split(text)
    starts, ends = parts[1::3], parts[2::3]
    identifiers, bodies = _identifiers_and_bodies(parts[::3])
    counts_ms = _fractions_count_milliseconds(starts + ends)
    is_webvtt = "WEBVTT" in parts[0]

    captions, lines_left = [], MAX_LINES
    for start, end, identifier, body in zip(starts, ends, identifiers, bodies, strict=True):
        source = (WEBVTT_ASIDE.sub("", body) if is_webvtt else body).strip()
        lines = list(islice(plain_lines(source), lines_left + 1))
        lines_left -= len(lines)
        if lines_left < 0:
            raise NotCaptions(_("Captions are limited to {limit} lines.", limit=format(MAX_LINES, ",")))
        if not lines:
            continue
        if named := WEBEX_IDENTIFIER.fullmatch(identifier):
            lines[0].speaker = named[1]
        captions.append(Caption(_milliseconds(start, counts_ms), _milliseconds(end, counts_ms), lines, source))
    return sorted(captions, key=lambda caption: caption.start_ms)


def _refuse_broken_timing(text: str) -> None:
    """Passing over such a line would give its words to the caption before."""
    for found in BROKEN_TIMING.finditer(text):
        if not TIMING.match(text, found.start()):
            number = text.count("\n", 0, found.start()) + 1
            raise NotCaptions(
                _(
                    "The times in line {number} cannot be read. Write them as 00:01:02.500 --> 00:01:04.000.",
                    number=number,
                )
            )


def _identifiers_and_bodies(stretches: Sequence[str]) -> tuple[list[str], list[str]]:
    """From the text before, between and after the timing lines, each caption's identifier (or "") and its own text."""
    above_timings = stretches[:-1]
    numbers = sum(above.rstrip().rpartition("\n")[2].strip().isdigit() for above in above_timings)
    is_numbered = 2 * numbers > len(above_timings)
    identifiers, bodies = [], []
    for above in above_timings:
        body, _break, last = above.rstrip().rpartition("\n")
        touches_timing = above[len(above.rstrip()) :].count("\n") == 1
        follows_blank = bool(body) and not body.rpartition("\n")[2].strip()
        is_identifier = (is_numbered and last.strip().isdigit()) or (touches_timing and follows_blank)
        identifiers.append(last.strip() if is_identifier else "")
        bodies.append(body if is_identifier else above)
    return identifiers, [*bodies, stretches[-1]][1:]


def _fields(time: str) -> tuple[list[str], str]:
    """The hours (if any), minutes and seconds; and the digits that follow the seconds."""
    clock, _point, fraction = time.replace(",", ".").partition(".")
    fields = clock.split(":")
    return fields[:3], fraction or "".join(fields[3:])


def _fractions_count_milliseconds(times: Sequence[str]) -> bool:
    """Whether "4.60" is 4 s and 60 ms, as where Teams pads no field, rather than a decimal fraction."""
    fractions, has_bare_field = set(), False
    for fields, fraction in map(_fields, times):
        fractions.add(fraction)
        has_bare_field |= any(len(field) == 1 for field in fields[-2:])
    widths = {len(fraction) for fraction in fractions if fraction}
    if len(widths) < 2 or max(widths) > 3 or any(len(each) > 1 and each[0] == "0" for each in fractions):
        return False
    return has_bare_field or any(len(each) == 2 and each[1] == "0" for each in fractions)


def _milliseconds(time: str, counts_ms: bool) -> int:
    if time.startswith("-"):  # left by moving captions earlier
        return 0
    fields, fraction = _fields(time)
    seconds = 0
    for field in fields:
        seconds = 60 * seconds + int(field)
    return 1000 * seconds + int(fraction.zfill(3) if counts_ms else fraction.ljust(3, "0")[:3])
