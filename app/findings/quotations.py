"""Which of a lecture's words are fit to quote, and which of its labels are sure enough to state."""

import re
from itertools import pairwise

from app.findings.talk import SURE_FROM, Question
from app.timeline.labels import BY_STUDENT, TRANSCRIPT
from app.timeline.model import Span, Timeline
from app.timeline.sentences import STATEMENT, ending, joined, tokens
from app.timeline.sound_quality import WORDS_LOST
from app.timeline.spans import clipped, touching, with_label
from app.wording import shortened

QUOTED_LETTERS = 170  # two lines of the page
MIN_WORD_CONFIDENCE = 0.75  # below it, a recognised sentence often has a wrong word
LONG_WORD_LETTERS = 5  # shorter words are mostly grammar
CHARACTERS_PER_WORD = 3  # of Japanese or Chinese, particles included
MIN_SUBSTANCE = 2  # "What about that one?" tells a reader nothing
# Long words that any question may have, whatever it is about.
EMPTY_WORDS = frozenset(
    """about actually again already another answer answers anybody anyone anything basically could doing everybody
    everyone going gonna guess guesses happen happened happens ideas maybe other please question questions really reason
    right should somebody someone something sorry suggest suggestions thank thanks thats their there theres these thing
    things think those thoughts whats where which would youre""".split()  # noqa: SIM905
)
NAME_INSIDE = re.compile(r"[\w,] [A-Z][a-z]{2,}")
CALLING = re.compile(r"([A-Z][a-z]+),")
OPENERS = frozenset(
    """actually again alright also and but first good great next no now oh okay right so then well yeah
    yes""".split()  # noqa: SIM905
)
OPENING_MS = 20_000  # within which a moment's first quotable sentence begins


def is_sure(span: Span) -> bool:
    """A stage that states no confidence gives a span only on strong evidence."""
    return bool(span.corrected) or span.confidence is None or span.confidence >= SURE_FROM


def substance(text: str) -> float:
    """About how many different words of content a text has."""
    words = set(tokens(text)) - EMPTY_WORDS
    characters = sum(len(word) == 1 and not word.isascii() for word in words)
    return sum(len(word) >= LONG_WORD_LETTERS for word in words) + characters / CHARACTERS_PER_WORD


def sentences_within(timeline: Timeline, start_ms: int, end_ms: int) -> list[Span]:
    sentences = timeline.tracks.get(TRANSCRIPT.key, [])
    near = sentences[touching(sentences, start_ms, end_ms)]
    return [sentence for sentence in near if sentence.text and start_ms <= sentence.middle_ms < end_ms]


def is_made_out(timeline: Timeline, start_ms: int, end_ms: int) -> bool:
    """Whether the words of a stretch can be trusted. Captions and corrected words state no confidence."""
    recognised = [
        sentence.confidence
        for sentence in sentences_within(timeline, start_ms, end_ms)
        if sentence.confidence is not None and not sentence.corrected
    ]
    if recognised and with_label(clipped(timeline.sound, start_ms, end_ms), WORDS_LOST):
        return False
    return all(confidence >= MIN_WORD_CONFIDENCE for confidence in recognised)


def quoted(text: str) -> str:
    return shortened(text, QUOTED_LETTERS)


def is_from_captions(timeline: Timeline) -> bool:
    """Captions state no confidence. Nor may a sentence that a person has reworded."""
    sentences = [sentence for sentence in timeline.tracks.get(TRANSCRIPT.key, []) if not sentence.corrected]
    return 2 * sum(sentence.confidence is None for sentence in sentences) > len(sentences)


def is_fluent(text: str) -> bool:
    """Whether it has no restart, which reads badly in print."""
    words = [word for word in tokens(text) if word.isascii()]
    return "--" not in text and all(word != following for word, following in pairwise(words))


def is_fragment(text: str) -> bool:
    """Whether its start or end was not made out. A text without any punctuation may have no capitals either."""
    return breaks_off(text) or (text[:1].islower() and text.endswith("?"))


def breaks_off(text: str) -> bool:
    return text.rstrip(".?").endswith(",")


def may_name_someone(text: str) -> bool:
    """Whether it has a capitalised word inside a sentence, or opens by calling on someone."""
    called = CALLING.match(text)
    return bool(NAME_INSIDE.search(text)) or (called is not None and called[1].lower() not in OPENERS)


def words_of(timeline: Timeline, question: Question) -> str:
    """The question as it can be quoted, or nothing: its last phrasings that say something and that fit."""
    if not is_made_out(timeline, question.start_ms, question.end_ms):
        return ""
    said: list[str] = []
    for sentence in sentences_within(timeline, question.start_ms, question.end_ms):
        broken_off = [said.pop()] if said and said[-1].endswith(",") else []
        said.append(joined([*broken_off, sentence.text or ""]))
    phrasings = [text for text in said or [question.text] if _may_ask(text) and substance(text) >= MIN_SUBSTANCE]
    while len(phrasings) > 1 and len(joined(phrasings)) > QUOTED_LETTERS:
        del phrasings[0]
    words = joined(phrasings)
    return "" if any(map(may_name_someone, phrasings)) or is_fragment(words) else _ending_of(words)


def _may_ask(text: str) -> bool:
    """A Japanese question often ends in a full stop, and "So the question is …" does too."""
    return ending(text) != STATEMENT or not text.isascii() or "question" in tokens(text)


def _ending_of(question: str) -> str:
    """Shortened from the front, since a long question comes to its point at the end."""
    return shortened(question[::-1], QUOTED_LETTERS)[::-1]


def words_from(timeline: Timeline, time_ms: int) -> str:
    """The first sentence from a moment on that can be quoted, if there is one."""
    sentences = timeline.tracks.get(TRANSCRIPT.key, [])
    for sentence in sentences[touching(sentences, time_ms, time_ms + OPENING_MS)]:
        if is_quotable(timeline, sentence):
            return quoted(sentence.text or "")
    return ""


def is_quotable(timeline: Timeline, sentence: Span) -> bool:
    """Of the teacher's sentences."""
    text = sentence.text or ""
    is_telling = sentence.label != BY_STUDENT.key and substance(text) >= MIN_SUBSTANCE and not may_name_someone(text)
    return is_telling and is_made_out(timeline, sentence.start_ms, sentence.end_ms)
