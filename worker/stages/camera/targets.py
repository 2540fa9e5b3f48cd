"""The paper's camera strategy (its sections 2.3, 4.2 and 4.3): what should be in the shot at each step."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from app.timeline.labels import EXPLAINING, ON_BOARD, ON_SCREEN, ON_TEACHER, OUT_OF_VIEW, POINTING, WIDE, WRITING
from app.timeline.model import Span
from app.timeline.segmentation import runs
from worker.models.boxes import sizes
from worker.models.pose import SHOULDERS
from worker.pipeline.survey import Survey
from worker.room.boards import Board
from worker.room.body import middle, upper_body
from worker.room.hands import Hands
from worker.room.quads import bounds, contains
from worker.room.teacher_path import STEP_MS
from worker.stages.camera.director import WHOLE, Director, union

NEWEST_MS = 20_000  # writing this recent is the newest object
STILL_THE_SUBJECT_MS = 60_000  # after writing, before a lit screen becomes the subject again
NEAR = 2.5  # torsos between the teacher and writing that they explain
ARM_LINE = np.linspace(0, 5, 21)  # torsos along a pointing arm
# A recording lets the camera start before the teacher does, and frame for what comes after.
HEAD_START, FORESIGHT = 1500 // STEP_MS, 8000 // STEP_MS
SHARP_PIXELS = 640  # of the recording across a shot
CLOSEST = (0.35, 0.55)


@dataclass(frozen=True)
class Target:
    box: np.ndarray  # fractions of the picture
    subject: str


def find_targets(hands: Hands, actions: np.ndarray, boards: list[Board], survey: Survey) -> list[Target]:
    marks = sorted((mark for board in boards for mark in board.marks if mark.is_ink), key=lambda mark: mark.time_ms)
    mark_ms = np.array([mark.time_ms for mark in marks])
    mark_places = np.reshape([mark.place for mark in marks], (-1, 2))
    written_on = [board.quad.tolist() for board in boards]
    screens = {
        framing: [
            np.array(quad) / [1, survey.aspect] for quad in survey.scenery_of(framing).screens if quad not in written_on
        ]
        for framing in range(-1, len(survey.scenery))
    }
    targets, wrote_ms = [], -STILL_THE_SUBJECT_MS
    for step, action in enumerate(actions):
        time_ms = step * STEP_MS
        wrote_ms = time_ms if action == WRITING.key else wrote_ms
        known = np.searchsorted(mark_ms, time_ms, "right")
        newest = (
            mark_places[np.searchsorted(mark_ms, mark_ms[known - 1] - NEWEST_MS) : known] if known else mark_places[:0]
        )
        lit = screens[hands.path.rows["framing"][step]]
        box, subject = _target(hands, step, action, newest, lit, time_ms - wrote_ms < STILL_THE_SUBJECT_MS)
        targets.append(Target(WHOLE if box is None else np.clip(box * ([1, survey.aspect] * 2), 0, 1), subject))
    return targets


def direct(targets: list[Target], picture_width: float, duration_ms: int) -> list[Span]:
    director = Director(float(np.clip(SHARP_PIXELS / picture_width, *CLOSEST)))
    boxes = np.array([target.box for target in targets])
    shots = np.array(
        [
            director.look(step * STEP_MS, *(union(boxes[step : step + ahead + 1]) for ahead in (HEAD_START, FORESIGHT)))
            for step in range(len(boxes))
        ]
    )
    spans = []
    for start, end in runs(np.unique(shots.round(4), axis=0, return_inverse=True)[1]):
        [(subject, _)] = Counter(target.subject for target in targets[start:end]).most_common(1)
        label = WIDE.key if sizes(shots[start])[0] > 0.99 else subject
        spans.append(
            Span(start * STEP_MS, min(end * STEP_MS, duration_ms), label, box=tuple(shots[start].round(4).tolist()))
        )
    return spans


def _target(
    hands: Hands, step: int, action: str, newest: np.ndarray, screens: list[np.ndarray], has_just_written: bool
) -> tuple[np.ndarray | None, str]:
    """A box in picture widths, or None for the whole picture."""
    if action == OUT_OF_VIEW.key:
        return None, WIDE.key
    points, torso = hands.path.points[step], hands.path.torso[step]
    teacher, chest = upper_body(points), middle(points, SHOULDERS)

    def with_places(places: np.ndarray) -> np.ndarray:
        return union(np.array([teacher, bounds(places) + 0.3 * torso * np.array([-1, -1, 1, 1])]))

    near = newest[np.linalg.norm(newest - chest, axis=1) < NEAR * torso]
    if action == WRITING.key:
        return with_places(np.vstack([near, hands.places[step, hands.lift[step].argmax()]])), ON_BOARD.key
    if action == POINTING.key:
        side = np.hypot(hands.outward[step], np.maximum(hands.lift[step] - 0.5, 0)).argmax()
        arm = hands.places[step, side] - points[SHOULDERS[side]]
        line = hands.places[step, side] + ARM_LINE[:, None] * torso * arm / (np.linalg.norm(arm) + 1e-9)
        for screen in screens:
            if contains(screen, line).any():
                return union(np.array([teacher, bounds(screen)])), ON_SCREEN.key
        if not screens or has_just_written:
            return with_places(line[ARM_LINE <= 1.5]), ON_BOARD.key
    if action == EXPLAINING.key and len(near) and (has_just_written or not screens):
        return with_places(near), ON_BOARD.key
    if screens and not has_just_written:
        nearest = min(screens, key=lambda screen: np.linalg.norm(screen.mean(0) - chest).item())
        return union(np.array([teacher, bounds(nearest)])), ON_SCREEN.key
    return teacher, ON_TEACHER.key
