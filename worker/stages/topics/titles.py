"""A topic's title: that of its slides, or a phrase that the teacher announces or keeps saying. Never other words."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from app.timeline.messages import Message
from app.timeline.model import Span
from app.timeline.spans import clipped
from app.wording import shortened
from worker.stages.topics.announcements import Announcement
from worker.stages.topics.phrases import JOINING_WORD, UNSPACED, Key, Run, phrases_of

SLIDE_SHARE = 0.3  # of a topic, for which a slide's title must show; or half of that, if the topic opens with it
MIN_USES = 3  # within the topic
ANNOUNCED_WEIGHT, NAMED_WEIGHT = 4.0, 2.0  # against what is only repeated
WORD_WEIGHT = 1.0  # for each word after the first: a longer name says more
SPREAD_SHARE = 0.3  # of a topic, from a repeated phrase's first use to its last; less is one example's
WHOLE_SHARE = 0.4  # of a phrase's uses, in which it must stand by itself and not inside a longer one
MIN_SCORE = 4.0
MEASURES = ("number", "size", "value", "list", "sum", "set")  # "the size of the input" is not a subject
# For a single word to be a title.
MIN_NAMED_WORD_USES, MIN_KEY_WORD_USES = 5, 12  # if it was brought in as a term, and if not
KEY_WORD_WEIGHT = 0.7  # so that a phrase of equal standing wins
KEY_WORD_LETTERS = 7  # shorter words are seldom terms
ANY_SUBJECTS = frozenset(  # words that lectures on anything are full of
    {"solution", "element", "equation", "position", "function", "constant", "process", "probability", "distance"}
    | {"formula", "quantity", "condition", "operation", "argument", "property", "approach", "difference", "current"}
    | {"direction", "information", "structure", "program", "message", "character", "minimum", "maximum", "average"}
    | {"number", "system", "method", "factor", "column", "amount", "reason", "machine", "project", "command"}
)
PLURAL_SHARE = 0.15  # of a word's uses; with fewer, the plural is a slip
OWN_SHARE = 0.3  # of its uses in the lecture, which must lie in the topic
LEAD_MS = 15_000  # by which an announcement may come before its topic's start
OPENING_SHARE = 0.4  # of a topic, within which an announcement is about it
QUOTED_LETTERS = 120


@dataclass(frozen=True)
class Title:
    text: str
    key: Key
    score: float
    why: Message


class Usage:
    """How phrases are used in some talk."""

    def __init__(self, runs: Iterable[tuple[int, Run]]) -> None:
        """Each run comes with its time, in order."""
        self.named: set[Key] = set()
        self.first_ms: dict[Key, int] = {}
        self.last_ms: dict[Key, int] = {}
        self.uses: Counter[Key] = Counter()
        self.as_whole: Counter[Key] = Counter()
        self.as_noun: Counter[Key] = Counter()
        self.spellings: defaultdict[Key, Counter[str]] = defaultdict(Counter)
        for time_ms, phrase in ((time_ms, phrase) for time_ms, run in runs for phrase in phrases_of(run)):
            self.first_ms.setdefault(phrase.key, time_ms)
            self.last_ms[phrase.key] = time_ms
            if phrase.is_named:
                self.named.add(phrase.key)
            self.uses[phrase.key] += 1
            self.as_whole[phrase.key] += phrase.is_whole
            self.as_noun[phrase.key] += phrase.is_noun
            self.spellings[phrase.key][phrase.text] += 1

    def spelling(self, key: Key) -> str:
        """The commonest. A single word reads better as a heading in the plural, if that was said too."""
        texts = [text for text, _ in self.spellings[key].most_common()]
        plurals = [text for text in texts if len(key) == 1 and text.lower() != key[0]]
        is_counted = sum(self.spellings[key][text] for text in plurals) >= PLURAL_SHARE * self.uses[key]
        return plurals[0] if is_counted else texts[0]


def slide_title(topic: Span, slides: Sequence[Span]) -> Span | None:
    """The topic with the title that its slides show longest, if that is long enough to stand for it."""
    shown = clipped(slides, topic.start_ms, topic.end_ms)
    times_ms: Counter[str | None] = Counter()
    for slide in shown:
        times_ms[slide.text] += slide.length_ms
    if shown and shown[0].start_ms - topic.start_ms <= LEAD_MS:
        times_ms[shown[0].text] *= 2
    for text, time_ms in times_ms.most_common(1):
        if time_ms >= SLIDE_SHARE * topic.length_ms:
            return replace(topic, text=text, why=Message("topic_from_slide"))
    return None


def spoken_titles(topic: Span, own: Usage, lecture: Usage, announcements: Sequence[Announcement]) -> list[Title]:
    """The phrases that could be the title of a topic, the best first."""
    opening_end_ms = topic.start_ms + OPENING_SHARE * topic.length_ms
    announced = {
        phrase.key: (phrase.text, announcement.sentence)
        for announcement in reversed(announcements)
        if topic.start_ms - LEAD_MS <= announcement.sentence.start_ms < opening_end_ms
        for run in announcement.subjects[:2]
        for phrase in phrases_of(run)
        if phrase.is_whole or run.is_chinese
    }
    titles = []
    for key, uses in own.uses.items():
        if uses < MIN_USES:
            continue
        score = _salience(key, own, lecture)
        repeated = Message("topic_repeated", count=uses)
        if key in announced and _is_a_name(key, lecture):
            text, sentence = announced[key]
            why = Message("topic_announced", quote=shortened(sentence.text or "", QUOTED_LETTERS))
            titles.append(Title(_as_heading(text), key, ANNOUNCED_WEIGHT * score, why))
        elif _stands_for(topic, key, own, lecture):
            weight = NAMED_WEIGHT if key in own.named else min(1, _word_count(key) * KEY_WORD_WEIGHT)
            titles.append(Title(_as_heading(own.spelling(key)), key, weight * score, repeated))
    return sorted((title for title in titles if title.score >= MIN_SCORE), key=lambda title: -title.score)


def _salience(key: Key, own: Usage, lecture: Usage) -> float:
    """High for a long phrase that is often said here, and seldom elsewhere."""
    uses = own.uses[key]
    length_weight = 1 + WORD_WEIGHT * (_word_count(key) - 1)
    return uses / math.sqrt(lecture.uses[key]) * math.log1p(uses) * length_weight


def _word_count(key: Key) -> float:
    """Two characters of Japanese or Chinese make about a word."""
    return sum(len(word) / 2 if UNSPACED.match(word) else 1 for word in key)


def _stands_for(topic: Span, key: Key, own: Usage, lecture: Usage) -> bool:
    """Whether a phrase that was not announced is a term, and is in use through much of the topic."""
    is_spread = own.last_ms[key] - own.first_ms[key] >= SPREAD_SHARE * topic.length_ms
    is_fragment = key[-1].endswith("ed") or (key[0] in MEASURES and JOINING_WORD in key)
    if not is_spread or is_fragment or not _is_a_name(key, lecture):
        return False
    return _word_count(key) > 1 or _is_a_key_word(key, own, lecture)


def _is_a_key_word(key: Key, own: Usage, lecture: Usage) -> bool:
    """Most words that are merely repeated, such as "table" or "list", make poor titles by themselves."""
    is_its_own = own.uses[key] >= OWN_SHARE * lecture.uses[key]
    is_long = len(own.spelling(key)) >= KEY_WORD_LETTERS or UNSPACED.match(key[0]) is not None
    fewest_uses = MIN_NAMED_WORD_USES if key in own.named else MIN_KEY_WORD_USES
    is_frequent = own.uses[key] >= fewest_uses and lecture.as_noun[key] >= MIN_USES
    return is_its_own and is_long and is_frequent and key[0] not in ANY_SUBJECTS


def _is_a_name(key: Key, lecture: Usage) -> bool:
    return lecture.as_noun[key] > 0 and lecture.as_whole[key] >= WHOLE_SHARE * lecture.uses[key]


def _as_heading(text: str) -> str:
    """A word with capitals of its own, such as pH, keeps its spelling."""
    return text[0].upper() + text[1:] if text.split()[0].islower() else text
