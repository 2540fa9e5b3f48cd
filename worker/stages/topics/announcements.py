"""Sentences with which a teacher opens a topic, and the words in them that name it."""

import re
from dataclasses import dataclass

from app.timeline.model import Span
from worker.stages.topics.phrases import READ_LETTERS, Run, runs_in

_WILL = r"\b(?:let's|let me|let us|we'll|we will|I'll|(?:going|want|like|need|time|ready) to|gonna|we can now)"
_TAKE_UP = r"(?:talk(?:ing)? about|tell you about|discuss|move on ?to|turn to|study|switch to|get (?:in)?to)"
# In English and Chinese the subject follows these words, and in Japanese it stands before them.
SUBJECT_FOLLOWS = re.compile(
    rf"{_WILL}(?: \w+){{0,3}}? {_TAKE_UP}\b|\b(?:brings|leads) (?:us|me) (?:in)?to\b|\bmoving on to\b"
    r"|\b(?:next|new|last|final|second|third|today's) (?:topic|subject|section|unit|lecture is about)\b"
    r"|\btoday,? we(?:'re going to|'ll| will| are going to) (?:do|cover|look at|learn)\b"
    r"|(?:接下来|下面|现在|今天).{0,6}(?:讲|介绍|讨论|学习)",
    re.IGNORECASE,
)
SUBJECT_PRECEDES = re.compile(r"について(?:説明|お?話|見て|考え|学|解説)|の話[にを]|に(?:移り|入り)ま")
NOT_NOW = re.compile(
    r"\b(?:not|later|next (?:time|week|lecture)|last (?:time|week)|then we|tomorrow|(?:mon|tues|wednes|thurs|fri)day)\b"
    r"|\bin (?:a (?:moment|minute|second|bit|little|few|couple)|the (?:future|next))\b"
    r"|n't\b|次回|来週|後で|前回|下次|以后|上次",
    re.IGNORECASE,
)
SUBJECT_WORDS = 10  # after the announcing ones, within which the subject is named
TURNING = re.compile(
    r"^(?:(?:ok|okay|all right|alright|so|and|but),? )*(?:now,? let's|let's now|next,|moving on|that's it for)"
    r"|\b(?:the next|one more|another) (?:thing|idea|example|question|problem)\b|\blet's move on\b"
    r"|^(?:では|さて|次に|接下来|下面)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Announcement:
    sentence: Span
    subjects: list[Run]  # the nearest to the announcing words first


def announcement_in(sentence: Span, language: str | None) -> Announcement | None:
    text = (sentence.text or "")[:READ_LETTERS].replace("’", "'")
    if NOT_NOW.search(text):
        return None
    if found := SUBJECT_FOLLOWS.search(text):
        subject = " ".join(text[found.end() :].split()[:SUBJECT_WORDS])
        return Announcement(sentence, runs_in(subject, language))
    if found := SUBJECT_PRECEDES.search(text):
        return Announcement(sentence, runs_in(text[: found.start()], language)[::-1])
    return None


def is_turning(sentence: Span) -> bool:
    """Whether it turns to something else, without saying to what."""
    return TURNING.search((sentence.text or "")[:READ_LETTERS].replace("’", "'")) is not None
