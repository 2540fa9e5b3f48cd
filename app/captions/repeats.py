"""Says each word once, where a file shows it in several captions: highlighted word by word, rolling, or growing."""

import re
from collections.abc import Sequence
from itertools import pairwise

from app.captions.cues import Caption, Line

TOKEN = re.compile(r"[\u3000-\u9fff]|[^\s\u3000-\u9fff]+")  # a word, or a character of Japanese or Chinese
ROLLING_SHARE = 0.3  # of captions that begin with the end of the one before; speakers repeat themselves far less
SHORTEST_REPEAT = 2  # tokens, unless they are a whole line
LONGEST_REPEAT = 400  # tokens, unless they are a whole caption: more than a screen holds
LONGEST_GAP_MS = 1000  # a text that returns after longer was said again


def without_repeats(captions: Sequence[Caption]) -> list[Caption]:
    """The captions with only their new words. One that has none prolongs the caption before."""
    captions = _without_copies(captions)
    repeats = [_repeated_tokens(before, caption) for before, caption in pairwise(captions)]
    if not _is_rolling(captions, repeats):
        return captions
    kept = captions[:1]
    for caption, count in zip(captions[1:], repeats, strict=True):
        caption.lines = _after_tokens(caption.lines, count)
        if caption.lines:
            kept.append(caption)
        else:
            kept[-1].end_ms = max(kept[-1].end_ms, caption.end_ms)
    return kept


def _without_copies(captions: Sequence[Caption]) -> list[Caption]:
    """Joins captions of one text that differ in which word is highlighted, or that are shown at once."""
    kept = list(captions[:1])
    for before, caption in pairwise(captions):
        is_highlight = caption.source != before.source and caption.start_ms - before.end_ms <= LONGEST_GAP_MS
        if caption.lines == before.lines and (is_highlight or caption.start_ms == before.start_ms):
            kept[-1].end_ms = max(kept[-1].end_ms, caption.end_ms)
        else:
            kept.append(caption)
    return kept


def _tokens(lines: Sequence[Line]) -> list[str]:
    return [token for line in lines for token in TOKEN.findall(line.text)]


def _repeated_tokens(before: Caption, caption: Caption) -> int:
    """How many tokens at the start of `caption` end `before`."""
    speaker = caption.lines[0].speaker
    if speaker and all(line.speaker != speaker for line in before.lines):
        return 0  # one speaker echoes another
    earlier, later = _tokens(before.lines), _tokens(caption.lines)
    if not (earlier and later):
        return 0
    if earlier == later and caption.start_ms - before.end_ms > LONGEST_GAP_MS:
        return 0
    shortest = min(SHORTEST_REPEAT, len(_tokens(before.lines[-1:])) or 1)
    for count in (len(earlier), *range(min(len(earlier), len(later), LONGEST_REPEAT), shortest - 1, -1)):
        if earlier[-count] == later[0] and earlier[-count:] == later[:count]:
            return count
    return 0


def _is_rolling(captions: Sequence[Caption], repeats: Sequence[int]) -> bool:
    signs = 0.0
    for caption, count in zip(captions[1:], repeats, strict=True):
        if not count:
            continue
        lines = [line for line in caption.lines if line.text]
        has_scrolled = len(lines) > 1 and count == len(_tokens(lines[:1]))
        if has_scrolled or count >= SHORTEST_REPEAT:
            signs += 1
        elif count < len(_tokens(lines)):  # one word that grows, as also happens in speech
            signs += 0.5
    return signs > ROLLING_SHARE * len(captions)


def _after_tokens(lines: list[Line], count: int) -> list[Line]:
    """The lines without their first `count` tokens. What remains keeps its speaker."""
    speaker = None
    for place, line in enumerate(lines):
        speaker = line.speaker or speaker
        starts = [token.start() for token in TOKEN.finditer(line.text)]
        if count < len(starts):
            first = Line(line.text[starts[count] :], speaker, line.is_new_speaker and not count)
            return [first, *lines[place + 1 :]]
        count -= len(starts)
    return []
