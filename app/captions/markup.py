"""Turns a caption's text, with its tags and entities, into plain lines.

No pattern here may scan far ahead and then fail: a caption can be megabytes long.
"""

import html
import re
from collections.abc import Iterator

from app.captions.cues import Line
from app.wording import one_line

LINE_BREAK = re.compile(r"<br ?/?>|\\N", re.I)
VOICE = re.compile(r"<v(?:\.[^\s<>]*)?(?:[ \t]([^<>\n]*))?>", re.I)
FILLED_LINE = re.compile(r"\S.*")
RUBY_READING = re.compile(r"<r[tp](?:\.[^\s<>]*)?>.*?(?:</r[tp]>|</ruby>|$)", re.I)
TAG = re.compile(
    r"</?(?:[ibusvc]|em|strong|ruby|r[btp])(?:\.[^\s<>]*)?>"  # without attributes, so that "a<b and c>d" stays
    r"|</?(?:font|lang|span)\b[^<>]*>"
    r"|<\d+:[\d:.]+>"  # a word's time
    r"|\{\\[^{}]*\}|\{/?[ibu]\}",  # SubStation's styles
    re.I,
)
HARD_SPACE = re.compile(r"\\h(?!at\b|bar\b)")
INVISIBLE = re.compile(r"[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069]")
LONG_ENTITY = re.compile(r"&(?=#\d{9})")  # stands for no character, and can be too long for int()
NEW_SPEAKER = re.compile(r">>+ ?|[-–—] (?!\d)|-(?=[A-Z][a-zA-Z' ]|[\[(])")
CHEVRONS_WITHIN = re.compile(r"(?<=[.?!\]。？！]) (?=>>)| (?=>> ?[A-Z][A-Za-z])")  # but not "x >> 2"


def plain_lines(source: str) -> Iterator[Line]:
    """A line also ends where a voice tag or ">>" brings in another speaker."""
    unvoiced, *voiced = VOICE.split(LINE_BREAK.sub("\n", source))
    for voice, spoken in [(None, unvoiced), *zip(voiced[::2], voiced[1::2], strict=True)]:
        speaker = _plain(voice) if voice else None
        for written in FILLED_LINE.finditer(spoken):
            for text in filter(None, CHEVRONS_WITHIN.split(_plain(written[0]))):
                mark = NEW_SPEAKER.match(text)
                yield Line(text[mark.end() :] if mark else text, speaker or None, is_new_speaker=mark is not None)
                speaker = None


def _plain(marked_up: str) -> str:
    text = TAG.sub("", RUBY_READING.sub("", marked_up))
    text = html.unescape(LONG_ENTITY.sub("&amp;", HARD_SPACE.sub(" ", text)))
    text = " ".join(INVISIBLE.sub("", text).split())
    return text if text.isascii() and text.isprintable() else " ".join(one_line(text).split())
