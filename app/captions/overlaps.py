"""Puts cues that overlap in time one after another, without losing a word or a turn."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from app.captions.cues import Cue

WORD_START = re.compile(r"(?<= )|(?<=[\u3000-\u9fff])(?=[\u3040-\u9fff])")
SENTENCE_START = re.compile(r"(?<=[.?!] )|(?<=[。？！])")
FASTEST_LETTER_MS = 30  # twice the usual pace of speech
SENTENCE_REACH_MS = 3000  # how far words are moved so that an interjection falls between sentences
WORDLESS_LETTERS = 10  # what a turn without words counts as, when a caption's time is shared

Stretch = tuple[int, int]


def in_sequence(cues: Sequence[Cue]) -> list[Cue]:
    """Takes cues in order of their start. A moment goes to the cue that began last; a longer one then resumes."""
    cues = _without_lingering(_with_distinct_starts(cues))
    parts = [part for cue, own in zip(cues, _stretches(cues), strict=True) for part in _divided(cue, own)]
    return sorted(parts, key=lambda cue: cue.start_ms)


def _with_distinct_starts(cues: Sequence[Cue]) -> list[Cue]:
    """Cues that appear together share the time that they have in common, by how much each has to say in it."""
    groups = [list(group) for _, group in groupby(cues, key=lambda cue: cue.start_ms)]
    spread: list[Cue] = []
    for place, group in enumerate(groups):
        limits = [cue.end_ms for cue in group] + [after[0].start_ms for after in groups[place + 1 : place + 2]]
        shared_ms = max(0, min(limits) - group[0].start_ms)
        paces = [(len(cue.text) or WORDLESS_LETTERS) / max(1, cue.end_ms - cue.start_ms) for cue in group]
        total, passed = sum(paces), 0.0
        for cue, pace in zip(group, paces, strict=True):
            earliest_ms = spread[-1].start_ms + 1 if spread else 0
            start_ms = max(cue.start_ms + round(shared_ms * passed / total), earliest_ms)
            spread.append(Cue(start_ms, max(cue.end_ms, start_ms + 1), cue.text, cue.speaker))
            passed += pace
    return spread


def _without_lingering(cues: list[Cue]) -> list[Cue]:
    """A cue that only stays on the screen under its speaker's next one does not resume: its words came first."""
    for place in range(1, len(cues)):
        before, cue = cues[place - 1], cues[place]
        was_said = cue.start_ms - before.start_ms >= FASTEST_LETTER_MS * len(before.text)
        if before.end_ms > cue.end_ms and before.speaker == cue.speaker and was_said:
            cues[place] = Cue(cue.start_ms, before.end_ms, cue.text, cue.speaker)
    return cues


def _stretches(cues: Sequence[Cue]) -> list[list[Stretch]]:
    """For each cue, the stretches in which no later one is shown."""
    stretches: list[list[Stretch]] = [[] for _ in cues]
    shown: list[int] = []
    for place, cue in enumerate(cues):
        shown.append(place)
        now_ms = cue.start_ms
        next_ms = cues[place + 1].start_ms if place + 1 < len(cues) else max(each.end_ms for each in cues)
        while shown and now_ms < next_ms:
            until_ms = min(cues[shown[-1]].end_ms, next_ms)
            if until_ms > now_ms:
                stretches[shown[-1]].append((now_ms, until_ms))
                now_ms = until_ms
            else:
                shown.pop()
    return stretches


def _divided(cue: Cue, stretches: Sequence[Stretch]) -> Iterator[Cue]:
    """A cue for each stretch, with its share of the words."""
    for (start_ms, end_ms), (first, last) in zip(stretches, pairwise(_cuts(cue.text, stretches)), strict=True):
        yield Cue(start_ms, end_ms, cue.text[first:last].strip(), cue.speaker)


def _cuts(text: str, stretches: Sequence[Stretch]) -> list[int]:
    """The places in the text where each stretch begins, and its end."""
    if len(stretches) == 1:
        return [0, len(text)]
    words = [0, *(found.start() for found in WORD_START.finditer(text)), len(text)]
    sentences = [0, *(found.start() for found in SENTENCE_START.finditer(text)), len(text)]
    letters_per_ms = len(text) / sum(end_ms - start_ms for start_ms, end_ms in stretches)
    cuts, reached = [0], 0.0
    for start_ms, end_ms in stretches[:-1]:
        reached += letters_per_ms * (end_ms - start_ms)
        cut = _nearest(sentences, reached)
        if abs(cut - reached) > letters_per_ms * SENTENCE_REACH_MS:
            cut = _nearest(words, reached)
        cuts.append(max(cut, cuts[-1]))
    return [*cuts, len(text)]


def _nearest(places: Sequence[int], wanted: float) -> int:
    after = bisect_left(places, wanted)
    return min(places[max(0, after - 1) : after + 1], key=lambda place: abs(place - wanted))
