"""The titles of slides, apart from running heads, page numbers and misread scraps."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from app.timeline.labels import SLIDE
from app.timeline.model import Span
from app.timeline.spans import with_label
from app.wording import folded

TOP_LINES = 3  # among which the title is sought
RUNNING_HEAD_SHARE, RUNNING_HEAD_SLIDES = 0.6, 4  # a line on so many of the slides names the course, not a topic
TITLE_LETTERS = range(3, 61)
LETTER_SHARE = 0.7  # at least, which leaves out formulas and code
CONTINUED = re.compile(
    r"\s*(?:[(（](?:\d+(?:/\d+)?|[ivx]+|cont\S*|続き|续)[)）]|,? cont(?:inued|'d|\.))$", re.IGNORECASE
)
CUT_OFF = re.compile(r" (?:of|the|a|an|and|or|for|to|in|on|with|by|from)$")  # a title that goes on in the next line
GENERIC = re.compile(
    r"(?:outline|agenda|overview|contents|today|questions?|examples?|exercises?|solutions?|thank ?you|thanks|break"
    r"|(?:slide|page|lecture|figure)|目次|例題?|演習|目录|例子)[\W\d]*",
    re.IGNORECASE,
)


def titled_slides(spans: Sequence[Span]) -> list[Span]:
    """The slides that have a title, with that as their text."""
    slides = with_label(spans, SLIDE.key)
    texts = {slide.text for slide in slides if slide.text}
    uses = Counter(line for text in texts for line in {_without_numbers(line) for line in text.splitlines()})
    most_uses = max(RUNNING_HEAD_SLIDES, RUNNING_HEAD_SHARE * len(texts))
    titled = []
    for slide in slides:
        lines = (line for line in (slide.text or "").splitlines()[:TOP_LINES] if _without_numbers(line))
        first = next((line for line in lines if uses[_without_numbers(line)] < most_uses), "")
        if _is_title(title := CONTINUED.sub("", " ".join(first.split()))):
            titled.append(replace(slide, text=title))
    return titled


def _without_numbers(line: str) -> str:
    return re.sub(r"[\W\d]", "", folded(line))


def _is_title(line: str) -> bool:
    if len(line) not in TITLE_LETTERS or GENERIC.fullmatch(line) or CUT_OFF.search(line):
        return False
    is_in_a_sentence = line[0].islower() or not line[0].isalnum() or line.endswith((".", ",", ";", "。"))
    return not is_in_a_sentence and sum(map(str.isalpha, line)) >= LETTER_SHARE * len(line.replace(" ", ""))
