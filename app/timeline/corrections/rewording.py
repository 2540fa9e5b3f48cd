"""Finds the words that a fixed sentence replaces, among sentences that begin before it or end after it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from app.timeline.model import Span
from app.wording import folded

UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"  # Thai, kana and Han, where each letter counts as a word
WORD = re.compile(rf"\s*(?:[{UNSPACED}][^\w\s]*|[^\s{UNSPACED}]+)\s*")
SENTENCE_END = re.compile(r"[.?!\u3002\uff1f\uff01]\W*$")
SHORTEST_REST_MS = 300  # less of a sentence outside a fix is a difference in timing, and holds no word
MAX_WORD_PAIRS = 10_000  # beyond this, which no spoken sentence reaches, time alone decides
# Costs of an alignment, where a word that the person changed or added costs 1.
DROPPED_WORD = 0.5
WORD_OFF_TIME = 0.2  # for each word between a cut and where the clock puts it
CUT_WITHIN_SENTENCE = 1.0


@dataclass(frozen=True)
class Word:
    text: str  # with its punctuation and the space after it
    time_ms: float  # as if its sentence were spoken evenly


def words_around(sentences: Sequence[Span], start_ms: int, end_ms: int, fixed: str) -> list[Span]:
    """What is left of the sentences that touch a stretch, once `fixed` is what was said in it."""
    keeps_head = bool(sentences) and start_ms - sentences[0].start_ms >= SHORTEST_REST_MS
    keeps_tail = bool(sentences) and sentences[-1].end_ms - end_ms >= SHORTEST_REST_MS
    if not (keeps_head or keeps_tail):
        return []
    by_sentence = [_words(sentence) for sentence in sentences]
    words = [word for own in by_sentence for word in own]
    first, last = _replaced(words, start_ms, end_ms, fixed)
    rests = []
    if keeps_head:
        rests.append(replace(sentences[0], end_ms=start_ms, text=_text(by_sentence[0][:first])))
    if keeps_tail:
        last_sentence_at = len(words) - len(by_sentence[-1])
        rests.append(replace(sentences[-1], start_ms=end_ms, text=_text(words[max(last, last_sentence_at) :])))
    return [rest for rest in rests if rest.text]


def _replaced(words: Sequence[Word], start_ms: int, end_ms: int, fixed: str) -> tuple[int, int]:
    """The run of words that is most like `fixed` by edit distance, and near the stretch: its first and its end."""
    first_by_time, last_by_time = (sum(word.time_ms < edge for word in words) for edge in (start_ms, end_ms))
    wanted = [_bare(word) for word in WORD.findall(fixed)]
    if len(words) * len(wanted) > MAX_WORD_PAIRS:
        return first_by_time, last_by_time
    heard = [_bare(word.text) for word in words]
    opening, closing = _cut_costs(words, first_by_time), _cut_costs(words, last_by_time)
    if not wanted:
        return opening.index(min(opening)), closing.index(min(closing))

    # For each end of a run: the cost of the best run that ends there, and where that one begins.
    best = [(cost, first) for first, cost in enumerate(opening)]
    for word in wanted:
        row = [_dearer(best[0], 1)]
        for index, other in enumerate(heard):
            matched = _dearer(best[index], word != other)
            row.append(min(matched, _dearer(best[index + 1], 1), _dearer(row[index], DROPPED_WORD)))
        best = row
    last = min(range(len(best)), key=lambda end: best[end][0] + closing[end])
    return best[last][1], last


def _cut_costs(words: Sequence[Word], by_time: int) -> list[float]:
    """The cost of a cut before each word, and after the last."""
    is_within = [False, *(not SENTENCE_END.search(word.text[-8:]) for word in words[:-1]), False][: len(words) + 1]
    return [WORD_OFF_TIME * abs(cut - by_time) + CUT_WITHIN_SENTENCE * within for cut, within in enumerate(is_within)]


def _dearer(run: tuple[float, int], cost: float) -> tuple[float, int]:
    return run[0] + cost, run[1]


def _words(sentence: Span) -> list[Word]:
    text = (sentence.text or "").strip()
    return [
        Word(found[0], sentence.start_ms + sentence.length_ms * (found.start() + found.end()) / 2 / len(text))
        for found in WORD.finditer(text)
    ]


def _bare(word: str) -> str:
    return re.sub(r"\W", "", folded(word))


def _text(words: Sequence[Word]) -> str:
    return "".join(word.text for word in words).strip()
