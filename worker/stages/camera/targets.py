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
from worker.room.teacher_path import CAMERA_MOVING, STEP_MS, TeacherPath
from worker.stages.camera.director import WHOLE, Director, union

NEWEST_MS = 20_000  # writing this recent is the newest object
STILL_THE_SUBJECT_MS = 60_000  # after writing, before a lit screen becomes the subject again
EXPLAINED_DISTANCE = 2.5  # torsos between the teacher and writing that they explain
WRITING_MARGIN = 0.3  # torsos around writing, in a target
ARM_LINE = np.linspace(0, 5, 21)  # torsos beyond the hand, along a pointing arm
POINTED_BOARD_DISTANCE = 1.5  # torsos of that line that are shown, where it meets no screen
RESTING_LIFT = 0.5  # torsos above the hips: a lower hand is not raised
# A recording lets the camera start before the teacher does, and frame for what comes after.
HEAD_START_STEPS, FORESIGHT_STEPS = 1500 // STEP_MS, 8000 // STEP_MS
LIVE_FORESIGHT_STEPS = 3000 // STEP_MS  # for which a walk is taken to go on
WALKING_STRIDE = 0.15  # torsos in a step: less is swaying, or the pose model's jitter
LIVE_ELBOW_ROOM = 0.5  # torsos on either side, since a live camera starts after the teacher does
SHARP_PIXELS = 640  # of the recording across a shot
CLOSEST_SHOT = (0.35, 0.55)  # of the picture's width: the limits of the tightest shot, however sharp the recording
WIDE_SHOT = 0.99  # of the picture's width
BOX_DECIMALS = 4


@dataclass(frozen=True)
class Target:
    box: np.ndarray  # fractions of the picture
    subject: str  # a label of the camera track


def find_targets(
    hands: Hands, actions: np.ndarray, boards: list[Board], survey: Survey, first_step: int = 0
) -> list[Target]:
    """One target for each step of `actions` from `first_step` on. `actions` holds the teacher track's labels."""
    writing = _Writing(boards)
    screens = _screens_by_framing(boards, survey)
    to_fractions = np.array([1, survey.aspect, 1, survey.aspect])
    targets, last_wrote_ms = [], -STILL_THE_SUBJECT_MS
    for step, action in enumerate(actions):
        time_ms = step * STEP_MS
        if action == WRITING.key:
            last_wrote_ms = time_ms
        if step < first_step:
            continue
        if action == OUT_OF_VIEW.key:
            targets.append(Target(WHOLE, WIDE.key))
            continue
        has_just_written = time_ms - last_wrote_ms < STILL_THE_SUBJECT_MS
        in_view = screens[hands.path.rows["framing"][step]]
        area, subject = _explained_area(hands, step, action, writing.newest_object(time_ms), in_view, has_just_written)
        teacher = upper_body(hands.path.points[step])
        box = teacher if area is None else union([teacher, area])
        targets.append(Target(np.clip(box * to_fractions, 0, 1), subject))
    return targets


def closest_shot(picture_width: float) -> float:
    """The side of the tightest shot in a picture that is so many pixels wide."""
    return float(np.clip(SHARP_PIXELS / picture_width, *CLOSEST_SHOT))


def extrapolated(target: np.ndarray, path: TeacherPath) -> tuple[np.ndarray, np.ndarray]:
    """In place of foresight: what a shot must hold now, and what it should allow for, if the teacher walks on."""
    across = middle(path.points[-2:], SHOULDERS)[:, 0]
    stride, torso = across[-1] - across[0], path.torso[-1]
    if abs(stride) < WALKING_STRIDE * torso:
        stride = 0
    sideways = np.array([1, 0, 1, 0])
    imminent = union([target, target + HEAD_START_STEPS * stride * sideways])
    expected = union([target, target + LIVE_FORESIGHT_STEPS * stride * sideways])
    return imminent, expected + LIVE_ELBOW_ROOM * torso * np.array([-1, 0, 1, 0])


def plan_shots(targets: list[Target], picture_width: float, duration_ms: int) -> list[Span]:
    """The camera track for one target a step, in a recording that is `picture_width` pixels wide."""
    director = Director(closest_shot(picture_width))
    boxes = np.array([target.box for target in targets])
    shots = np.empty_like(boxes, float)
    for step in range(len(boxes)):
        imminent = union(boxes[step : step + HEAD_START_STEPS + 1])
        expected = union(boxes[step : step + FORESIGHT_STEPS + 1])
        shots[step] = director.next_shot(step * STEP_MS, imminent, expected)

    rounded = shots.round(BOX_DECIMALS)
    _, shot_numbers = np.unique(rounded, axis=0, return_inverse=True)
    spans = []
    for start, end in runs(shot_numbers):
        [(subject, _)] = Counter(target.subject for target in targets[start:end]).most_common(1)
        label = WIDE.key if sizes(shots[start])[0] > WIDE_SHOT else subject
        spans.append(Span(start * STEP_MS, min(end * STEP_MS, duration_ms), label, box=tuple(rounded[start].tolist())))
    return spans


class _Writing:
    """The ink on all the boards, in the order in which it was written."""

    def __init__(self, boards: list[Board]) -> None:
        marks = [mark for board in boards for mark in board.marks if mark.is_ink]
        marks.sort(key=lambda mark: mark.time_ms)
        self._times_ms = np.array([mark.time_ms for mark in marks])
        self._places = np.reshape([mark.place for mark in marks], (-1, 2))

    def newest_object(self, time_ms: int) -> np.ndarray:
        """(marks, 2) in picture widths: the last mark made by then, and those made shortly before it."""
        end = np.searchsorted(self._times_ms, time_ms, "right")
        start = np.searchsorted(self._times_ms, self._times_ms[end - 1] - NEWEST_MS) if end else 0
        return self._places[start:end]


def _screens_by_framing(boards: list[Board], survey: Survey) -> dict[int, list[np.ndarray]]:
    """Quads in picture widths. What was written on is no screen."""
    written_on = [board.quad.tolist() for board in boards]
    screens = {}
    for framing in (CAMERA_MOVING, *range(len(survey.scenery))):
        quads = survey.scenery_of(framing).screens
        screens[framing] = [np.array(quad) / [1, survey.aspect] for quad in quads if quad not in written_on]
    return screens


def _explained_area(
    hands: Hands, step: int, action: str, newest: np.ndarray, screens: list[np.ndarray], has_just_written: bool
) -> tuple[np.ndarray | None, str]:
    """What to show beside the teacher, as a box in picture widths or None, and the shot's subject."""
    torso, chest = hands.path.torso[step], middle(hands.path.points[step], SHOULDERS)
    nearby_writing = newest[np.linalg.norm(newest - chest, axis=1) < EXPLAINED_DISTANCE * torso]
    is_screen_the_subject = bool(screens) and not has_just_written

    def on_board(places: np.ndarray) -> tuple[np.ndarray, str]:
        return bounds(places) + WRITING_MARGIN * torso * np.array([-1, -1, 1, 1]), ON_BOARD.key

    if action == WRITING.key:
        return on_board(np.vstack([nearby_writing, hands.higher_hand(step)]))
    if action == POINTING.key:
        line = _pointing_line(hands, step)
        for screen in screens:
            if contains(screen, line).any():
                return bounds(screen), ON_SCREEN.key
        if not is_screen_the_subject:
            return on_board(line[ARM_LINE <= POINTED_BOARD_DISTANCE])
    if is_screen_the_subject:
        nearest = min(screens, key=lambda screen: np.linalg.norm(screen.mean(0) - chest).item())
        return bounds(nearest), ON_SCREEN.key
    if action == EXPLAINING.key and len(nearby_writing):
        return on_board(nearby_writing)
    return None, ON_TEACHER.key


def _pointing_line(hands: Hands, step: int) -> np.ndarray:
    """(ARM_LINE, 2) in picture widths: the line of the arm that is further out or up, continued from its hand."""
    raised = np.maximum(hands.lift[step] - RESTING_LIFT, 0)
    side = np.hypot(hands.outward[step], raised).argmax()
    hand = hands.places[step, side]
    arm = hand - hands.path.points[step, SHOULDERS[side]]
    return hand + ARM_LINE[:, None] * hands.path.torso[step] * arm / (np.linalg.norm(arm) + 1e-9)
