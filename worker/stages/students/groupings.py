"""Turns clusterings into what the instructor sees: scenes, the class as skeletons, and the band of counts."""

from collections.abc import Iterator

import numpy as np

from app.timeline.labels import HEADS_DOWN, NOT_VISIBLE, POSTURES
from app.timeline.model import ClassBand, Grouping, Situation, Skeleton, Span
from app.timeline.segmentation import best_path, runs
from worker.media.shots import SAMPLE_MS
from worker.models.pose import body_unit
from worker.room.seats import head_places
from worker.stages.students.class_postures import ClassPostures, FramingPostures
from worker.stages.students.features import ARMS, FACE
from worker.stages.students.situations import MAJORITY, MIN_SCENE, name_cluster

HEAD_RADIUS = 0.2  # body widths
WRITING_CHANGE_COST = 2  # as CHANGE_COST, and dearer: hands are harder to read than heads
MIN_WRITING_SCENE = 2 * MIN_SCENE  # samples
MIN_HANDS_SHOWN = 0.5  # of a scene's moments, for it to be called note-taking or not
MIN_PRESENCE = 0.3  # of a situation's moments, for a student to be drawn in it


def to_grouping(clustering: np.ndarray, postures: ClassPostures, duration_ms: int, aspect: float) -> Grouping:
    """A clustering's scenes and situations. Situations are numbered in the order in which they first appear."""
    spans: list[Span] = []
    situations: dict[int, Situation] = {}
    for start, end in runs(clustering):
        cluster = clustering[start]
        if cluster not in situations:
            situations[cluster] = _situation(len(situations), clustering == cluster, postures, aspect)
        situation = situations[cluster]
        scenes = _by_note_taking(postures, start, end) if situation.label == HEADS_DOWN.key else [(start, end, None)]
        for first, last, note_taking in scenes:
            start_ms, end_ms = first * SAMPLE_MS, min(last * SAMPLE_MS, duration_ms)
            spans.append(Span(start_ms, end_ms, situation.label, situation.cluster, note_taking))
    return Grouping(spans, list(situations.values()))


def class_band(postures: ClassPostures) -> ClassBand:
    """How many students hold each posture at each moment, in whole numbers."""
    # Rounding the running total keeps each moment's counts summing to the students seen.
    running_total = np.cumsum(postures.counts, 1).round()
    counts = np.diff(running_total, prepend=0).astype(int)
    by_posture = {label.key: counts[:, column].tolist() for column, label in enumerate(POSTURES)}
    return ClassBand(SAMPLE_MS, postures.seats.tolist(), by_posture)


def _by_note_taking(postures: ClassPostures, start: int, end: int) -> Iterator[tuple[int, int, bool | None]]:
    """Divides a heads-down scene: each part's first and end sample, and whether most write (None if unknown)."""
    writing = postures.writing[start:end]
    scores = np.column_stack([np.zeros(len(writing)), np.nan_to_num(writing - MAJORITY)])
    is_writing = best_path(scores, WRITING_CHANGE_COST, MIN_WRITING_SCENE)
    for first, last in runs(is_writing):
        hands_show = np.isfinite(writing[first:last]).mean() >= MIN_HANDS_SHOWN
        yield start + first, start + last, bool(is_writing[first]) if hands_show else None


def _situation(cluster: int, is_member: np.ndarray, postures: ClassPostures, aspect: float) -> Situation:
    label = name_cluster(is_member, postures)
    if label == NOT_VISIBLE.key:
        return Situation(cluster, label, {}, [])
    mean_shares = postures.shares[is_member & postures.is_visible].mean(0)
    shares = {posture.key: round(float(share), 3) for posture, share in zip(POSTURES, mean_shares, strict=True)}
    main_framing = max(postures.framings, key=lambda framing: is_member[framing.poses.samples].sum())
    skeletons = _skeletons(main_framing, is_member[main_framing.poses.samples], aspect)
    return Situation(cluster, label, shares, list(skeletons))


def _skeletons(framing: FramingPostures, is_member: np.ndarray, aspect: float) -> Iterator[Skeleton]:
    """Each student in the representative posture that they hold most in a situation, as in the paper's figure 6."""
    units, heads = body_unit(framing.poses.boxes), head_places(framing.poses.boxes)
    for seat, student in enumerate(framing.students):
        is_seen = is_member & student.is_seen
        if is_seen.sum() <= MIN_PRESENCE * is_member.sum():
            continue
        commonest = np.bincount(student.held[is_seen]).argmax()
        skeleton = np.median(framing.poses.skeletons[is_seen & (student.held == commonest), seat], 0)
        head_and_arms = np.vstack([skeleton[FACE].mean(0), skeleton[ARMS]])
        in_picture = (head_and_arms * units[seat] + heads[seat]) * [1, aspect]
        points = [(x, y) for x, y in in_picture.round(4).tolist()]
        yield Skeleton(points, round(float(HEAD_RADIUS * units[seat]), 4))
