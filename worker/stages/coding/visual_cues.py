"""What the picture shows during each move, and the behaviours that it supports without sound."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from app.timeline import labels
from app.timeline.messages import Message
from app.timeline.model import Span, Timeline
from app.timeline.segmentation import runs
from app.timeline.spans import clipped, paint, time_within
from worker.models.pose import SHOULDERS
from worker.pipeline.survey import Survey
from worker.room.body import middle
from worker.room.hands import Hands
from worker.room.teacher_path import STEP_MS, TeacherPath
from worker.stages.coding.learner import MoveFeatures
from worker.stages.coding.skeleton_map import FEATURES, body_features

DOINGS = ("among", "handling")
MIN_SEATS = 4
HANDS_TOGETHER, HANDS_UP, HANDS_BUSY = 0.7, 0.25, 0.05  # torsos: apart, above the hips, and moved in a step
SHORTEST_VISIT_MS = 5000
AT_WORK = (labels.GROUP_WORK.key, labels.HEADS_DOWN.key, labels.MIXED.key)
HELPING = Message("sight_helping")
SIGHTS = {
    "video": Message("sight_video"),
    "among": Message("sight_among"),
    "groups": Message("sight_groups"),
    "handling": Message("sight_handling"),
    "board": Message("sight_board"),
}


@dataclass(frozen=True)
class TeacherCues:
    """What the picture shows of the teacher, on the lecture's clock."""

    doings: dict[str, list[Span]]  # for each of DOINGS
    body_during: Callable[[Span], np.ndarray]  # features for the learner

    @classmethod
    def of(cls, hands: Hands, survey: Survey, start_ms: int) -> "TeacherCues":
        path = hands.path
        apart = np.linalg.norm(hands.places[:, 0] - hands.places[:, 1], axis=1) / path.torso
        is_busy = path.rows["hand_flow"].max(1) / path.torso > HANDS_BUSY
        handles = (apart < HANDS_TOGETHER) & (hands.lift.min(1) > HANDS_UP) & ~hands.is_hidden.any(1) & is_busy
        doings = {"among": _is_among_seats(path, survey), "handling": handles}
        spans = {name: _spans(does & path.is_seen, name, start_ms) for name, does in doings.items()}

        def body_during(move: Span) -> np.ndarray:
            first, last = (max(0, (time - start_ms) // STEP_MS) for time in (move.start_ms, move.end_ms + STEP_MS))
            return body_features(path.rows[first:last][path.is_seen[first:last]])

        return cls(spans, body_during)

    @classmethod
    def remembered(cls, described: MoveFeatures) -> "TeacherCues":
        """From what the last coding kept, for a lecture whose measurements have been erased."""
        assert described.doings is not None
        rows = described.doings.tolist()
        spans = {name: [Span(a, b, name) for a, b, kind in rows if DOINGS[kind] == name] for name in DOINGS}
        middles = described.times.mean(1)
        return cls(spans, lambda move: described.features[np.abs(middles - move.middle_ms).argmin(), -FEATURES:])

    def doings_table(self) -> np.ndarray:
        """(spans, 3): each one's start, its end, and its place in DOINGS."""
        rows = [(s.start_ms, s.end_ms, kind) for kind, name in enumerate(DOINGS) for s in self.doings[name]]
        return np.array(rows, int).reshape(-1, 3)


def _spans(holds: np.ndarray, name: str, start_ms: int) -> list[Span]:
    return [Span(start_ms + a * STEP_MS, start_ms + b * STEP_MS, name) for a, b in runs(holds) if holds[a]]


def _is_among_seats(path: TeacherPath, survey: Survey) -> np.ndarray:
    """Shoulders inside the outline of the seats. A teacher at the front shows above or beside it."""
    is_among = np.zeros(len(path.rows), bool)
    places = middle(path.points, SHOULDERS) * [1, survey.aspect]
    for framing, scenery in enumerate(survey.scenery):
        if len(scenery.seats) >= MIN_SEATS:
            corners = np.array(scenery.seats, np.float32)[:, [0, 1, 2, 1, 0, 3, 2, 3]]
            outline = cv2.convexHull(corners.reshape(-1, 2))
            for step in np.flatnonzero(path.rows["framing"] == framing):
                is_among[step] = cv2.pointPolygonTest(outline, places[step].tolist(), False) > 0
    return is_among


def seen_during(moves: Sequence[Span], timeline: Timeline, figure: TeacherCues | None) -> dict[str, np.ndarray]:
    """For each of SIGHTS, its share of each move."""
    lengths = np.array([move.length_ms for move in moves])

    def share(spans: Sequence[Span], *keys: str) -> np.ndarray:
        return time_within(spans, keys, moves).sum(1) / lengths

    doings = figure.doings if figure else {}
    return {name: share(doings.get(name, []), name) for name in DOINGS} | {
        "video": share(timeline.tracks.get(labels.SLIDES.key, []), labels.VIDEO.key),
        "groups": share(timeline.tracks.get(labels.SITUATION.key, []), labels.GROUP_WORK.key),
        "board": share(timeline.tracks.get(labels.TEACHER.key, []), labels.WRITING.key, labels.POINTING.key),
    }


def code_picture(timeline: Timeline, figure: TeacherCues | None) -> dict[str, list[Span]]:
    """The spans of each behaviour that this lecture's pictures can support. Later ones outrank earlier ones."""
    found = {}
    if (actions := timeline.tracks.get(labels.TEACHER.key)) is not None:
        at_board = [span for span in actions if span.label in (labels.WRITING.key, labels.POINTING.key)]
        found[labels.EXPLANATION.key] = _coded(at_board, labels.EXPLANATION, 0.6, SIGHTS["board"])
    if figure and (situations := timeline.tracks.get(labels.SITUATION.key)):
        visits = [span for span in figure.doings["among"] if span.length_ms >= SHORTEST_VISIT_MS]
        during = [span for visit in visits for span in clipped(situations, visit.start_ms, visit.end_ms)]
        helping = [span for span in during if span.label in AT_WORK]
        found[labels.COACHING.key] = _coded(helping, labels.COACHING, 0.6, HELPING)
    if (shown := timeline.tracks.get(labels.SLIDES.key)) is not None:
        videos = [span for span in shown if span.label == labels.VIDEO.key]
        found[labels.PLAYING_VIDEO.key] = _coded(videos, labels.PLAYING_VIDEO, 0.7, SIGHTS["video"])
    return found


def layered(found: dict[str, list[Span]]) -> list[Span]:
    spans: list[Span] = []
    for span in (span for own in found.values() for span in own):
        paint(spans, span.start_ms, span.end_ms, span)
    return spans


def _coded(spans: list[Span], label: labels.Label, confidence: float, why: Message) -> list[Span]:
    return [Span(span.start_ms, span.end_ms, label.key, confidence=confidence, why=why) for span in spans]
