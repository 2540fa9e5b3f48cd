"""Compares the coder's behaviours and links with known ones. The tests and the benchmarks both score with this."""

from collections.abc import Iterable, Sequence

import numpy as np
from sklearn.metrics import recall_score

from app.timeline import links
from app.timeline.labels import BEHAVIOUR, BY_STUDENT, BY_TEACHER, LINK, SPEAKER, TRANSCRIPT
from app.timeline.model import Span, Timeline
from app.timeline.spans import span_at, stretches_by_label
from training.written import WrittenLesson
from worker.models.loading import Models
from worker.stages.coding.coder import ManualCodes, code_lecture

SENTENCE_MS = 4000  # given to each sentence of a talk that has no times
Talk = Sequence[tuple[bool, str]]  # whether the teacher says it, and the sentence


def codes_of(talk: Talk, models: Models, language: str = "en") -> np.ndarray:
    """The key of the behaviour that each sentence is coded as, when they are said without a pause."""
    sentences = []
    for index, (is_teachers, text) in enumerate(talk):
        speaker = BY_TEACHER if is_teachers else BY_STUDENT
        sentences.append(Span(index * SENTENCE_MS, (index + 1) * SENTENCE_MS, speaker.key, text=text))
    tracks = {TRANSCRIPT.key: sentences, SPEAKER.key: stretches_by_label(sentences)}
    timeline = Timeline(None, sentences[-1].end_ms, tracks=tracks, language=language)
    coded, _ = code_lecture(timeline, None, models, ManualCodes())
    return _behaviours_at(coded, sentences)


def score_lessons(lessons: Iterable[WrittenLesson], timelines: Iterable[Timeline]) -> dict[str, np.ndarray]:
    """By track, a row of true labels over a row of found ones: behaviours line by line, and links step by step."""
    behaviour_pairs, link_pairs = [], []
    for lesson, timeline in zip(lessons, timelines, strict=True):
        true_behaviours = np.array([span.label for span in lesson.behaviours])
        behaviour_pairs.append([true_behaviours, _behaviours_at(timeline, lesson.behaviours)])
        steps = lesson.heard.duration_ms // links.STEP_MS
        link_pairs.append([link_by_step(lesson.links, steps), link_by_step(timeline.tracks[LINK.key], steps)])
    return {BEHAVIOUR.key: np.concatenate(behaviour_pairs, 1), LINK.key: np.concatenate(link_pairs, 1)}


def overall(scored: dict[str, np.ndarray]) -> dict[str, float | str]:
    """Each track's accuracy, and its mean recall over the labels that occur, from what `score_lessons` gave."""
    figures: dict[str, float | str] = {}
    for track in (BEHAVIOUR, LINK):
        truth, found = scored[track.key]
        mean_recall = recall_score(truth, found, labels=np.unique(truth), average="macro")
        figures[f"{track.term} accuracy"] = float((truth == found).mean())
        figures[f"{track.term} mean recall"] = float(mean_recall)
    return figures


def link_by_step(spans: list[Span], steps: int) -> np.ndarray:
    """The link's key in the middle of each step. Steps that no span covers take the last span's."""
    middles_ms = (step * links.STEP_MS + links.STEP_MS // 2 for step in range(steps))
    return np.array([(span_at(spans, time_ms) or spans[-1]).label for time_ms in middles_ms])


def _behaviours_at(timeline: Timeline, lines: Sequence[Span]) -> np.ndarray:
    """The behaviour's key in the middle of each line, or "" where there is none."""
    found = (span_at(timeline.tracks[BEHAVIOUR.key], (line.start_ms + line.end_ms) // 2) for line in lines)
    return np.array([span.label if span else "" for span in found])
