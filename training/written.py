"""Reads the model-written lessons as timelines, with their labels beside them. lessons/README.md has the format."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from app.timeline.labels import (
    BEHAVIOUR,
    BY_GROUP,
    BY_STUDENT,
    BY_TEACHER,
    CONFUSION,
    LINK,
    SILENCE,
    SPEAKER,
    TRANSCRIPT,
)
from app.timeline.model import Span, Timeline
from app.timeline.sentences import tokens
from app.timeline.spans import stretches_by_label

FOLDER = Path(__file__).with_name("lessons")
LESSONS_DATA = "training/lessons"  # their name in the record of a weights file

# The lessons have no times, so these make plausible ones.
TOKEN_MS = {"en": 350, "ja": 150, "zh": 230}  # to say a word, or a character
SENTENCE_EXTRA_MS = 300
MEAN_PAUSE_MS = 400  # after each line

LINK_MARK = "="
# A voice in a video is heard as one that is not the teacher's; the coder has to tell it from a student's.
SPEAKER_MARKS = {"T": BY_TEACHER.key, "S": BY_STUDENT.key, "V": BY_STUDENT.key}


@dataclass(frozen=True)
class WrittenLesson:
    name: str
    heard: Timeline  # the speakers and transcript that faultless recognition would give
    behaviours: list[Span]  # one for each line
    links: list[Span]

    @property
    def sentences(self) -> list[Span]:
        return self.heard.tracks[TRANSCRIPT.key]


def read_lessons(part: str) -> list[WrittenLesson]:
    """All of the folder "fit", "sentences" or "test", in the order of their names."""
    return [read_lesson(path.stem, path.read_text("utf-8")) for path in sorted((FOLDER / part).glob("*.txt"))]


def read_lesson(name: str, script: str) -> WrittenLesson:
    """`name` begins with the language. Sentences last as long as they take to say, with short random pauses."""
    language, random = name[:2], np.random.default_rng(0)
    speakers, sentences, behaviours, links = [], [], [], []
    start_ms, link = 0, ""
    for line in filter(None, script.splitlines()):
        head, _, text = line.partition(" | ")
        mark, label, *seconds = head.split()
        if mark == LINK_MARK:
            link = LINK[label].key
            continue
        length_ms = 1000 * int(seconds[0]) if seconds else _speaking_ms(text, language)
        end_ms = start_ms + length_ms + int(random.exponential(MEAN_PAUSE_MS))
        speaker = _speaker(mark, label)
        speakers.append(Span(start_ms, end_ms, speaker))
        if text:
            sentences.append(Span(start_ms, start_ms + length_ms, speaker, text=text.strip()))
        behaviours.append(Span(start_ms, end_ms, BEHAVIOUR[label].key))
        links.append(Span(start_ms, end_ms, link))
        start_ms = end_ms
    tracks = {SPEAKER.key: stretches_by_label(speakers), TRANSCRIPT.key: sentences}
    heard = Timeline(None, start_ms, tracks=tracks, language=language, has_sound=True)
    return WrittenLesson(name, heard, behaviours, stretches_by_label(links))


def _speaking_ms(text: str, language: str) -> int:
    return SENTENCE_EXTRA_MS + TOKEN_MS[language] * len(tokens(text))


def _speaker(mark: str, behaviour: str) -> str:
    if mark in SPEAKER_MARKS:
        return SPEAKER_MARKS[mark]
    return BY_GROUP.key if behaviour == CONFUSION.key else SILENCE.key
