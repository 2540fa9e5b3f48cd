"""Names what the teacher does at each step.

The paper fits Gaussian mixtures to five face, hand and centroid features of one lecturer. Those distances are used
here too, in torso lengths and for whichever hand is at work, beside body direction, travel, optical flow and ink.
"""

import numpy as np
from scipy.ndimage import gaussian_filter1d, maximum_filter1d, minimum_filter1d, uniform_filter1d

from app.timeline.labels import EXPLAINING, MOVING, OUT_OF_VIEW, POINTING, WRITING
from app.timeline.segmentation import best_path, ramp, runs
from worker.models.pose import ANKLES, HIPS, SHOULDERS
from worker.pipeline.survey import Survey
from worker.room.boards import Board
from worker.room.body import middle
from worker.room.hands import Hands
from worker.room.quads import contains
from worker.room.teacher_path import STEP_MS, TeacherPath

ACTIONS = np.array([label.key for label in (EXPLAINING, WRITING, POINTING, MOVING, OUT_OF_VIEW)])
MIN_ACTION = 1000 // STEP_MS
CHANGE_COST = 0.25
# Each pair runs from "surely not" to "surely", in torsos.
WALKING = (0.25, 0.55)  # a second
DEPTH = 4  # torsos walked for each that the feet rise in the picture, for a camera a little above head height
HELD_OUT, HELD_UP = (0.3, 0.55), (0.5, 0.8)
FAR_OUT, OFF_THE_HIP = (0.5, 0.7), (0.2, 0.4)  # pointing low takes a straighter arm
OVERHEAD, CLEAR_OF_FACE = (1.3, 1.6), (0.3, 0.5)
AT_BOARD_HEIGHT = (0.4, 0.75)
TURNED_AWAY, NOT_FACING = (0.55, 0.05), (0.9, 0.55)
STRETCHED = (1.35, 1.05)  # of the arm: one that writes is bent
HAND_AT_WORK = (0.0, 0.04)  # of optical flow in a step
MIN_INK_PIXELS = 30  # of the torso: chalk on a more distant board cannot be seen to appear
UNCOVERED = 0.8  # between a place and the teacher's hands and chest, for it to be seen
UNCOVERED_WITHIN, UNCOVERED_FOR = 120_000 // STEP_MS, 2500 // STEP_MS
WIPED_CELL = 0.25  # of an inked one as evidence: wiping takes many cells at once, and a shadow takes a few
BETWEEN_MARKS = 2500 // STEP_MS  # a pause in writing


def name_actions(hands: Hands, boards: list[Board], survey: Survey) -> np.ndarray:
    path = hands.path
    moving = ramp(travel_speed(path), WALKING)
    on_screen, on_board = (_hands_over(hands, survey, kind) for kind in ("screens", "boards"))
    on_screen &= ~_hands_over_boards(hands, boards, survey)

    at_board = (writing_posture(hands) * ~on_screen).max(1)
    marks = np.zeros(len(moving))
    for board in boards:
        for mark in board.marks:
            marks[mark.steps] += 1 if mark.is_ink else WIPED_CELL
    is_inked = marks >= 1
    is_doubtful = on_board.any(1) & (at_board > 0) & ~maximum_filter1d(is_inked, BETWEEN_MARKS)
    left_no_ink = _is_uncovered_later(hands, is_doubtful & (path.rows["torso_pixels"] > MIN_INK_PIXELS))
    stirring = ramp(uniform_filter1d(path.rows["hand_flow"].max(1) / path.torso, 5), HAND_AT_WORK)
    by_posture = at_board * (0.7 + 0.3 * stirring) * ~left_no_ink
    writing = np.maximum(by_posture, is_inked * ramp(hands.facing, NOT_FACING) * (1 - 0.6 * moving))
    pointing = np.maximum(pointing_posture(hands), at_board * left_no_ink) * (1 - 0.8 * writing)

    scores = np.column_stack(
        [np.full(len(moving), 0.5), writing, pointing, moving * (1 - 0.4 * np.maximum(pointing, writing))]
    )
    named = np.full(len(scores), len(ACTIONS) - 1)
    for start, end in runs(path.is_seen):
        if path.is_seen[start]:
            named[start:end] = best_path(scores[start:end], CHANGE_COST, MIN_ACTION)
    return ACTIONS[named]


def travel_speed(path: TeacherPath) -> np.ndarray:
    """Torsos a second, across the room and along it. Optical flow must agree that the body moved."""
    rows = path.rows
    centre = (middle(path.points, SHOULDERS) + middle(path.points, HIPS)) / 2
    shift = (np.diff(centre, axis=0, prepend=centre[:1]) - rows["pan"]) / path.torso[:, None]
    feet = path.points[:, ANKLES, 1].max(1)
    has_feet = minimum_filter1d(rows["visibility"][:, ANKLES].min(1) > 0, 3)
    along = DEPTH * (np.diff(feet, prepend=feet[:1]) / path.torso) * has_feet * (rows["framing"] >= 0)
    flowed = np.linalg.norm(rows["body_flow"] - rows["pan"], axis=1) / path.torso
    is_continuous = np.diff(rows["framing"], prepend=rows["framing"][:1]) == 0
    is_real = is_continuous & (np.abs(shift[:, 0]) < 3) & (maximum_filter1d(flowed, 3) > 0.03)
    velocity = gaussian_filter1d(
        np.column_stack([shift[:, 0], np.clip(along, -1, 1)]) * is_real[:, None], 1.2, 0, mode="nearest"
    )
    return np.linalg.norm(velocity, axis=1) * 1000 / STEP_MS


def writing_posture(hands: Hands) -> np.ndarray:
    """(steps, hands): turned to the board, with that hand up and its arm bent."""
    reach = np.hypot(hands.outward, hands.lift - 1)
    arm = ramp(hands.lift, AT_BOARD_HEIGHT) * ramp(reach, STRETCHED) * ramp(hands.from_face, CLEAR_OF_FACE)
    return ramp(hands.facing, TURNED_AWAY)[:, None] * arm


def pointing_posture(hands: Hands) -> np.ndarray:
    """One arm held out or up, away from the face. Two held apart are a gesture."""
    out = np.abs(hands.outward)
    ways = [
        ramp(out, HELD_OUT) * ramp(hands.lift, HELD_UP),
        ramp(out, FAR_OUT) * ramp(hands.lift, OFF_THE_HIP),
        ramp(hands.lift, OVERHEAD),
    ]
    each = np.max(ways, 0) * ramp(hands.from_face, CLEAR_OF_FACE)
    is_spread = hands.outward.prod(1) < 0
    return each.max(1) - each.min(1) * is_spread


def _hands_over(hands: Hands, survey: Survey, kind: str) -> np.ndarray:
    is_over = np.zeros(hands.lift.shape, bool)
    for framing, scenery in enumerate(survey.scenery):
        for quad in getattr(scenery, kind):
            is_over |= _is_over(hands, framing, np.array(quad), survey.aspect)
    return is_over


def _hands_over_boards(hands: Hands, boards: list[Board], survey: Survey) -> np.ndarray:
    """For the surfaces that looked like screens, and turned out to be written on."""
    doubtful = [board for board in boards if board.quad.tolist() in survey.scenery[board.framing].screens]
    return np.any(
        [np.zeros(hands.lift.shape, bool), *(_is_over(hands, b.framing, b.quad, survey.aspect) for b in doubtful)], 0
    )


def _is_over(hands: Hands, framing: int, quad: np.ndarray, aspect: float) -> np.ndarray:
    return contains(quad / [1, aspect], hands.places) & (hands.path.rows["framing"] == framing)[:, None]


def _is_uncovered_later(hands: Hands, is_asked: np.ndarray) -> np.ndarray:
    """Whether the place under the higher hand soon comes into view, so that any ink there would have been seen."""
    covers = np.concatenate([hands.places, middle(hands.path.points, SHOULDERS)[:, None]], 1)
    is_uncovered = np.zeros(len(is_asked), bool)
    for step in np.flatnonzero(is_asked):
        later = slice(step, step + UNCOVERED_WITHIN)
        apart = np.linalg.norm(covers[later] - hands.places[step, hands.lift[step].argmax()], axis=-1).min(1)
        is_away = (apart > UNCOVERED * hands.path.torso[step]) | ~hands.path.is_seen[later]
        is_uncovered[step] = is_away.sum() >= UNCOVERED_FOR
    return is_uncovered
