"""Words, recognised or from captions, gathered into sentences that each have one speaker."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

import numpy as np
from scipy.ndimage import maximum_filter1d
from scipy.special import expit

from app.captions import Cue
from app.timeline.labels import UNKNOWN_VOICE
from app.timeline.model import Span
from app.timeline.segmentation import runs
from app.timeline.sentences import UNMARKED, ending, is_tag, joined
from worker.stages.speech.boundaries import ending_odds

WORD = re.compile(r"\s*(?:[\u3040-\u9fff][\u3001-\u303f\uff01-\uff0f\uff1f]*|[^\s\u3040-\u9fff]+)")
ABBREVIATION = re.compile(r"(?:Dr|Mr|Mrs|Ms|Prof|St|vs|e\.g|i\.e)\.")
LONG_PAUSE_MS = 2500
PAUSE_ODDS = 3 / 700  # for each millisecond of a pause, up to 700
RUN_ON_WORDS, MAX_WORDS = 30, 45  # without any punctuation, and with commas; a character counts as half a word
MIN_WORDS = 3
MIN_ODDS, SURE_ODDS = -0.8, 3.5
CUES_ARE_SENTENCES = 0.3  # mean probability of an ending where cues end, which is about 0.1 between any two words
SHORTEST_TURN_MS = 1200  # of another voice inside a sentence
# Over a whole lecture, nobody reaches these. The pace of its first minutes may be anything.
MAX_WORDS_A_SECOND, MAX_SENTENCES_A_SECOND, SPARE_SECONDS = 15, 1.5, 300
SENTENCE_MARKS = ".?!。？！"


@dataclass(frozen=True, slots=True)
class SpokenWord:
    start_ms: int
    end_ms: int
    text: str  # with the space before it, if any
    speaker: str | None = None
    probability: float | None = None
    ends_cue: bool = False
    resumes: bool = False  # the first word after someone else's turn without words


def caption_words(cues: Sequence[Cue]) -> list[SpokenWord]:
    """The words of the cues that have any. A cue's time is shared among its words by their length."""
    is_crowded = _is_crowded(cues)
    words: list[SpokenWord] = []
    last_letter, wordless_speakers = "", set()
    for cue in _by_second(cues) if is_crowded else cues:
        if not cue.text:
            wordless_speakers.add(cue.speaker)
            continue
        spaced = joined([last_letter, cue.text])[len(last_letter) :]
        texts = [spaced] if is_crowded else WORD.findall(spaced)
        ends = np.cumsum([0, *map(len, texts)])
        times = (cue.start_ms + (cue.end_ms - cue.start_ms) * ends // ends[-1]).tolist()
        own = [SpokenWord(*span, text, cue.speaker) for span, text in zip(pairwise(times), texts, strict=True)]
        own[0] = replace(own[0], resumes=bool(wordless_speakers - {cue.speaker}))
        own[-1] = replace(own[-1], ends_cue=True)
        words += own
        last_letter, wordless_speakers = cue.text[-1], set()
    return words


def _is_crowded(cues: Sequence[Cue]) -> bool:
    """Whether the cues hold more than anyone could say in their time. Single words then have no times worth finding."""
    seconds = SPARE_SECONDS + (cues[-1].end_ms / 1000 if cues else 0)
    words = sum(1 for cue in cues for _ in WORD.finditer(cue.text))
    marks = sum(cue.text.count(mark) for cue in cues for mark in SENTENCE_MARKS)
    return words > MAX_WORDS_A_SECOND * seconds or marks > MAX_SENTENCES_A_SECOND * seconds


def _by_second(cues: Sequence[Cue]) -> Iterator[Cue]:
    """One cue for all that a speaker begins to say in a second."""
    for (_, speaker), group in groupby(cues, key=lambda cue: (cue.start_ms // 1000, cue.speaker)):
        own = list(group)
        yield Cue(own[0].start_ms, own[-1].end_ms, joined(cue.text for cue in own if cue.text), speaker)


def sentences_of(words: Sequence[SpokenWord], duration_ms: int, is_named: bool) -> list[Span]:
    """Where the words' speakers are not `is_named` but heard, a sentence outvotes a stray word."""
    spans: list[Span] = []
    for sentence in _divided(words, is_named) if words else ():
        text = "".join(word.text for word in sentence).strip()
        start_ms = max(sentence[0].start_ms, spans[-1].end_ms if spans else 0)
        end_ms = min(max(sentence[-1].end_ms, start_ms + 1), duration_ms)
        speaker = _main_speaker(sentence) or UNKNOWN_VOICE.key
        is_tagged_on = spans and is_tag(text) and spans[-1].label == speaker and start_ms - spans[-1].end_ms < 1500
        if is_tagged_on and not (sentence[0].ends_cue or sentence[0].resumes):
            spans[-1] = replace(
                spans[-1], end_ms=max(end_ms, spans[-1].end_ms), text=joined([spans[-1].text or "", text])
            )
        elif start_ms < end_ms:
            known = [word.probability for word in sentence if word.probability is not None]
            spans.append(
                Span(
                    start_ms, end_ms, speaker, text=text, confidence=round(float(np.mean(known)), 2) if known else None
                )
            )
    return spans


def _divided(words: Sequence[SpokenWord], is_named: bool) -> Iterator[Sequence[SpokenWord]]:
    odds = ending_odds([word.text for word in words])
    pauses = np.array([after.start_ms - word.end_ms for word, after in pairwise(words)] + [LONG_PAUSE_MS])
    is_end = np.array([*(_is_full_stop(*pair) for pair in pairwise(words)), True]) | (pauses >= LONG_PAUSE_MS)
    is_end[:-1] |= np.array([word.resumes for word in words[1:]], bool)
    is_open = ~is_end & [word.ends_cue and word.text[-1] not in ",，、" for word in words]
    if is_open.any() and expit(odds[is_open]).mean() > CUES_ARE_SENTENCES:
        is_end |= is_open
    odds += PAUSE_ODDS * pauses.clip(0, 700) + [2 * (word.text[-1] in ",，、;") for word in words]
    if words[0].probability is not None:  # a recogniser joins sentences that a captioner would not
        is_end |= (
            (odds > SURE_ODDS)
            & ~maximum_filter1d(is_end, 2 * MIN_WORDS + 1)
            & (odds == maximum_filter1d(odds, 2 * MIN_WORDS + 1))
        )
    for start, end in pairwise([0, *(np.flatnonzero(is_end) + 1).tolist()]):
        for first, last in _turns(words[start:end], is_named):
            yield from _without_run_ons(words[start + first : start + last], odds[start + first : start + last])


def _is_full_stop(word: SpokenWord, after: SpokenWord) -> bool:
    text = word.text.strip()
    goes_on = text.endswith(".") and (after.text.strip()[:1].islower() or after.text[:1].isdigit())
    return ending(text) != UNMARKED and not goes_on and not ABBREVIATION.fullmatch(text)


def _turns(words: Sequence[SpokenWord], is_named: bool) -> Iterator[tuple[int, int]]:
    speakers = np.array([word.speaker for word in words], object)
    for start, end in () if is_named else runs(speakers.copy()):
        if words[end - 1].end_ms - words[start].start_ms < SHORTEST_TURN_MS:
            speakers[start:end] = _main_speaker(words)
    return runs(speakers)


def _main_speaker(words: Sequence[SpokenWord]) -> str | None:
    lengths: Counter[str | None] = Counter()
    for word in words:
        lengths[word.speaker] += word.end_ms - word.start_ms + 1
    return lengths.most_common(1)[0][0]


def _without_run_ons(words: Sequence[SpokenWord], odds: np.ndarray) -> Iterator[Sequence[SpokenWord]]:
    scale = 1 if np.mean([word.text.isascii() or word.text[0] == " " for word in words]) > 0.5 else 2
    has_commas = any(word.text[-1] in ",，、" for word in words)
    if len(words) <= scale * (MAX_WORDS if has_commas else RUN_ON_WORDS):
        yield words
        return
    start = 0
    while start < len(words):
        ahead = odds[start : start + scale * MAX_WORDS].copy()
        ahead[: MIN_WORDS - 1] = -np.inf
        likely = [
            i for i in np.flatnonzero(ahead > MIN_ODDS + 3 * has_commas) if ahead[i] == ahead[i : i + MIN_WORDS].max()
        ]
        is_last = start + len(ahead) == len(words)
        end = start + 1 + int(likely[0] if likely else len(ahead) - 1 if is_last else ahead.argmax())
        yield words[start:end]
        start = end
