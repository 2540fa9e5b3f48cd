"""What the picture shows during each move, and the behaviours that it supports without sound."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from app.timeline import labels
from app.timeline.label_types import Label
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
from worker.stages.coding.skeleton_map import BODY_FEATURES, body_features

ACTIVITIES = ("among", "handling")  # being among the seats, and handling something. Saved by index
MIN_SEATS = 4  # for their outline to enclose a class
# Handling something, in torsos: the hands are so close together, so far above the hips, and move so much in a step.
HANDS_TOGETHER, HANDS_UP, HANDS_BUSY = 0.7, 0.25, 0.05
SHORTEST_VISIT_MS = 5000  # among the seats: less is walking past
TEACHER_CONFIDENCE, VIDEO_CONFIDENCE = 0.6, 0.7  # of a code from the picture alone; set, not measured
AT_WORK = (labels.GROUP_WORK.key, labels.HEADS_DOWN.key, labels.MIXED.key)
HELPING = Message("sight_helping")
CUE_REASONS = {
    "video": Message("sight_video"),
    "among": Message("sight_among"),
    "groups": Message("sight_groups"),
    "handling": Message("sight_handling"),
    "board": Message("sight_board"),
}


@dataclass(frozen=True)
class TeacherCues:
    """What the picture shows of the teacher, on the lecture's clock."""

    activities: dict[str, list[Span]]  # for each of ACTIVITIES
    body_during: Callable[[Span], np.ndarray]  # a move's BODY_FEATURES, for the learner

    @classmethod
    def of(cls, hands: Hands, survey: Survey, start_ms: int) -> "TeacherCues":
        """From the measurements of a recording that begins at `start_ms` of the lecture."""
        path = hands.path
        is_doing = {"among": _is_among_seats(path, survey), "handling": _is_handling(hands)}
        activities = {name: _spans(holds & path.is_seen, name, start_ms) for name, holds in is_doing.items()}

        def body_during(move: Span) -> np.ndarray:
            first = max(0, (move.start_ms - start_ms) // STEP_MS)
            end = max(0, (move.end_ms - start_ms) // STEP_MS + 1)
            return body_features(path.rows[first:end][path.is_seen[first:end]])

        return cls(activities, body_during)

    @classmethod
    def from_saved(cls, saved: MoveFeatures) -> "TeacherCues":
        """From what the last coding kept, for a lecture whose measurements have been erased."""
        assert saved.doings is not None
        activities: dict[str, list[Span]] = {name: [] for name in ACTIVITIES}
        for start_ms, end_ms, kind in saved.doings.tolist():
            activities[ACTIVITIES[kind]].append(Span(start_ms, end_ms, ACTIVITIES[kind]))
        middles_ms = saved.times.mean(1)

        def body_during(move: Span) -> np.ndarray:
            nearest = np.abs(middles_ms - move.middle_ms).argmin()
            return saved.features[nearest, -BODY_FEATURES:]

        return cls(activities, body_during)

    def activity_table(self) -> np.ndarray:
        """(spans, 3): each one's start and end in milliseconds, and its index in ACTIVITIES."""
        rows = [
            (span.start_ms, span.end_ms, kind) for kind, name in enumerate(ACTIVITIES) for span in self.activities[name]
        ]
        return np.array(rows, int).reshape(-1, 3)


def _spans(holds: np.ndarray, label: str, start_ms: int) -> list[Span]:
    """The runs of steps at which something holds, on the lecture's clock."""
    return [
        Span(start_ms + first * STEP_MS, start_ms + end * STEP_MS, label) for first, end in runs(holds) if holds[first]
    ]


def _is_handling(hands: Hands) -> np.ndarray:
    """(steps,) both hands are in view, raised, close together and moving."""
    path = hands.path
    are_together = np.linalg.norm(hands.places[:, 0] - hands.places[:, 1], axis=1) / path.torso < HANDS_TOGETHER
    are_raised = hands.lift.min(1) > HANDS_UP
    are_busy = path.rows["hand_flow"].max(1) / path.torso > HANDS_BUSY
    return are_together & are_raised & are_busy & ~hands.is_hidden.any(1)


def _is_among_seats(path: TeacherPath, survey: Survey) -> np.ndarray:
    """Shoulders inside the outline of the seats. A teacher at the front shows above or beside it."""
    is_among = np.zeros(len(path.rows), bool)
    places = middle(path.points, SHOULDERS) * [1, survey.aspect]
    for framing, layout in enumerate(survey.scenery):
        if len(layout.seats) >= MIN_SEATS:
            corners = np.array(layout.seats, np.float32)[:, [0, 1, 2, 1, 0, 3, 2, 3]]
            outline = cv2.convexHull(corners.reshape(-1, 2))
            for step in np.flatnonzero(path.rows["framing"] == framing):
                is_among[step] = cv2.pointPolygonTest(outline, places[step].tolist(), False) > 0
    return is_among


def visual_cue_shares(moves: Sequence[Span], timeline: Timeline, teacher: TeacherCues | None) -> dict[str, np.ndarray]:
    """For each key of CUE_REASONS, the share of each move (moves,) in which the picture shows it."""
    lengths = np.array([move.length_ms for move in moves])

    def share(spans: Sequence[Span], *keys: str) -> np.ndarray:
        return time_within(spans, keys, moves).sum(1) / lengths

    activities = teacher.activities if teacher else {}
    return {name: share(activities.get(name, []), name) for name in ACTIVITIES} | {
        "video": share(timeline.tracks.get(labels.SLIDES.key, []), labels.VIDEO.key),
        "groups": share(timeline.tracks.get(labels.SITUATION.key, []), labels.GROUP_WORK.key),
        "board": share(timeline.tracks.get(labels.TEACHER.key, []), labels.WRITING.key, labels.POINTING.key),
    }


def code_from_picture(timeline: Timeline, teacher: TeacherCues | None) -> dict[str, list[Span]]:
    """The spans of each behaviour that this lecture's pictures can support. Later ones outrank earlier ones."""
    found = {}
    if (actions := timeline.tracks.get(labels.TEACHER.key)) is not None:
        at_board = [span for span in actions if span.label in (labels.WRITING.key, labels.POINTING.key)]
        found[labels.EXPLANATION.key] = _relabelled(
            at_board, labels.EXPLANATION, TEACHER_CONFIDENCE, CUE_REASONS["board"]
        )
    if teacher and (situations := timeline.tracks.get(labels.SITUATION.key)):
        visits = [span for span in teacher.activities["among"] if span.length_ms >= SHORTEST_VISIT_MS]
        during = [span for visit in visits for span in clipped(situations, visit.start_ms, visit.end_ms)]
        helping = [span for span in during if span.label in AT_WORK]
        found[labels.COACHING.key] = _relabelled(helping, labels.COACHING, TEACHER_CONFIDENCE, HELPING)
    if (shown := timeline.tracks.get(labels.SLIDES.key)) is not None:
        videos = [span for span in shown if span.label == labels.VIDEO.key]
        found[labels.PLAYING_VIDEO.key] = _relabelled(
            videos, labels.PLAYING_VIDEO, VIDEO_CONFIDENCE, CUE_REASONS["video"]
        )
    return found


def layered(by_code: dict[str, list[Span]]) -> list[Span]:
    """One track, in which each code's spans are painted over those of the codes before it."""
    track: list[Span] = []
    for spans in by_code.values():
        for span in spans:
            paint(track, span.start_ms, span.end_ms, span)
    return track


def _relabelled(spans: list[Span], label: Label, confidence: float, why: Message) -> list[Span]:
    return [Span(span.start_ms, span.end_ms, label.key, confidence=confidence, why=why) for span in spans]
