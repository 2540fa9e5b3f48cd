"""Turns clusterings into what the instructor sees: scenes, the class as skeletons, and the band of counts."""

from collections.abc import Iterator

import numpy as np

from app.timeline.labels import HEADS_DOWN, NOT_VISIBLE, POSTURES
from app.timeline.model import ClassBand, Grouping, Situation, Skeleton, Span
from app.timeline.segmentation import best_path, runs
from worker.media.shots import SAMPLE_MS
from worker.models.pose import body_unit
from worker.room.seats import head_places
from worker.stages.students.class_postures import ClassPostures, FramedClass
from worker.stages.students.features import ARMS, FACE
from worker.stages.students.situations import MIN_SCENE, name_cluster

HEAD_RADIUS = 0.2  # body widths
WRITING_CHANGE_COST = 2  # as CHANGE_COST, and dearer: hands are harder to read than heads
MIN_PRESENCE = 0.3  # of a situation's moments, for a student to be drawn in it


def portray(clustering: np.ndarray, lesson: ClassPostures, duration_ms: int, aspect: float) -> Grouping:
    """Situations are numbered in the order in which they first appear."""
    spans: list[Span] = []
    situations: dict[int, Situation] = {}
    for start, end in runs(clustering):
        if (key := clustering[start]) not in situations:
            situations[key] = _situation(len(situations), clustering == key, lesson, aspect)
        situation = situations[key]
        scenes = _by_note_taking(lesson, start, end) if situation.label == HEADS_DOWN.key else [(start, end, None)]
        spans += [
            Span(first * SAMPLE_MS, min(last * SAMPLE_MS, duration_ms), situation.label, situation.cluster, notes)
            for first, last, notes in scenes
        ]
    return Grouping(spans, list(situations.values()))


def class_band(lesson: ClassPostures) -> ClassBand:
    # Rounding the running total keeps each moment's counts summing to the students seen.
    counts = np.diff(np.cumsum(lesson.counts, 1).round(), prepend=0).astype(int)
    return ClassBand(SAMPLE_MS, lesson.seats.tolist(), {p.key: counts[:, i].tolist() for i, p in enumerate(POSTURES)})


def _by_note_taking(lesson: ClassPostures, start: int, end: int) -> Iterator[tuple[int, int, bool | None]]:
    writing = lesson.writing[start:end]
    path = best_path(np.outer(np.nan_to_num(writing - 0.5), [0, 1]), WRITING_CHANGE_COST, 2 * MIN_SCENE)
    for first, last in runs(path):
        hands_show = np.isfinite(writing[first:last]).mean() >= 0.5
        yield start + first, start + last, bool(path[first]) if hands_show else None


def _situation(cluster: int, is_member: np.ndarray, lesson: ClassPostures, aspect: float) -> Situation:
    label = name_cluster(is_member, lesson)
    if label == NOT_VISIBLE.key:
        return Situation(cluster, label, {}, [])
    shares = lesson.shares[is_member & lesson.is_visible].mean(0)
    framed = max(lesson.framings, key=lambda framed: is_member[framed.poses.samples].sum())
    skeletons = list(_skeletons(framed, is_member[framed.poses.samples], aspect))
    return Situation(
        cluster, label, {p.key: round(float(s), 3) for p, s in zip(POSTURES, shares, strict=True)}, skeletons
    )


def _skeletons(framed: FramedClass, is_member: np.ndarray, aspect: float) -> Iterator[Skeleton]:
    """Each student in the representative posture that they hold most in a situation, as in the paper's figure 6."""
    units, heads = body_unit(framed.poses.boxes), head_places(framed.poses.boxes)
    for seat, student in enumerate(framed.students):
        is_seen = is_member & (student.held >= 0)
        if is_seen.sum() > MIN_PRESENCE * is_member.sum():
            moments = is_seen & (student.held == np.bincount(student.held[is_seen]).argmax())
            skeleton = np.median(framed.poses.skeletons[moments, seat], 0)
            points = (np.vstack([skeleton[FACE].mean(0), skeleton[ARMS]]) * units[seat] + heads[seat]) * [1, aspect]
            yield Skeleton([(x, y) for x, y in points.round(4).tolist()], round(float(HEAD_RADIUS * units[seat]), 4))
