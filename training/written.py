"""The written lessons as timelines, with their labels beside them."""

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
HELD_BACK = FOLDER / "held-back.npz"  # how lessons were read before the encoder had seen them
TOKEN_MS = {"en": 350, "ja": 150, "zh": 230}
# A voice in a video is heard as one that is not the teacher's; the coder has to tell it from a student's.
SPEAKERS = {"T": BY_TEACHER.key, "S": BY_STUDENT.key, "V": BY_STUDENT.key}


@dataclass(frozen=True)
class WrittenLesson:
    name: str
    heard: Timeline  # its speakers and transcript
    behaviours: list[Span]  # one for each line
    links: list[Span]

    @property
    def sentences(self) -> list[Span]:
        return self.heard.tracks[TRANSCRIPT.key]


def read_lessons(part: str) -> list[WrittenLesson]:
    return [read_lesson(path.stem, path.read_text("utf-8")) for path in sorted((FOLDER / part).glob("*.txt"))]


def read_lesson(name: str, script: str) -> WrittenLesson:
    """Sentences last as long as they take to say, with short pauses of random length."""
    language, random = name[:2], np.random.default_rng(0)
    speakers, sentences, behaviours, links = [], [], [], []
    now, link = 0, ""
    for line in filter(None, script.splitlines()):
        head, _, text = line.partition(" | ")
        kind, label, *seconds = head.split()
        if kind == "=":
            link = LINK[label].key
            continue
        said_ms = 1000 * int(seconds[0]) if seconds else 300 + TOKEN_MS[language] * len(tokens(text))
        end = now + said_ms + int(random.exponential(400))
        speakers.append(Span(now, end, SPEAKERS.get(kind) or (BY_GROUP if label == CONFUSION.key else SILENCE).key))
        sentences += [Span(now, now + said_ms, SPEAKERS[kind], text=text.strip())] if text else []
        behaviours.append(Span(now, end, BEHAVIOUR[label].key))
        links.append(Span(now, end, link))
        now = end
    tracks = {SPEAKER.key: stretches_by_label(speakers), TRANSCRIPT.key: sentences}
    return WrittenLesson(
        name,
        Timeline(None, now, tracks=tracks, language=language, has_sound=True),
        behaviours,
        stretches_by_label(links),
    )
