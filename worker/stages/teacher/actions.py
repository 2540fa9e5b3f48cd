"""Estimates the teacher's behaviour at each step.

The paper fits Gaussian mixtures to five face, hand and centroid features of one lecturer. Those distances are used
here too, in torso lengths and for whichever hand is at work, beside body direction, travel, optical flow and ink.

Each action gets a score from 0 to 1, and the best path through the scores names the steps. No rule is fitted.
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
MIN_ACTION_STEPS = 1000 // STEP_MS
CHANGE_COST = 0.25  # of score, for each change of action
EXPLAINING_SCORE = 0.5  # what any other action must beat
# The share of one action's score that another takes away: a writer shuffles along, and holds an arm up.
MOVING_OVER_WRITING, WRITING_OVER_POINTING, ARM_OVER_MOVING = 0.6, 0.8, 0.4
# Each pair below runs from "surely not" to "surely". Lengths are in torsos.

# Moving
WALKING_SPEED = (0.25, 0.55)  # a second
DEPTH_PER_RISE = 4  # torsos walked for each that the feet rise in the picture, for a camera a little above head height
MAX_STEP_ACROSS, MAX_STEP_ALONG = 3, 1  # in one step: more is an error of tracking
MIN_BODY_FLOW = 0.03  # in one step: with less, the skeleton moved and the body did not
FLOW_WINDOW_STEPS, FEET_WINDOW_STEPS = 3, 3  # a step and its two neighbours
SPEED_SMOOTHING_STEPS = 1.2  # a Gaussian's sigma

# Pointing
HELD_OUT, HELD_UP = (0.3, 0.55), (0.5, 0.8)
FAR_OUT, OFF_THE_HIP = (0.5, 0.7), (0.2, 0.4)  # pointing low takes a straighter arm
OVERHEAD, CLEAR_OF_FACE = (1.3, 1.6), (0.3, 0.5)

# Writing
AT_BOARD_HEIGHT = (0.4, 0.75)
TURNED_AWAY, NOT_FACING = (0.55, 0.05), (0.9, 0.55)  # of `Hands.facing`
ARM_BENT = (1.35, 1.05)  # from the shoulders to the hand: an arm that writes is not stretched
HAND_AT_WORK = (0.0, 0.04)  # of optical flow in a step
HAND_FLOW_WINDOW_STEPS = 5
POSTURE_WEIGHT, HAND_FLOW_WEIGHT = 0.7, 0.3  # the posture alone is enough to beat explaining
MIN_TORSO_PIXELS = 30  # chalk on a more distant board cannot be seen to appear
UNCOVERED_DISTANCE = 0.8  # between a place and the teacher's hands and chest, for it to be seen
UNCOVERED_WITHIN_STEPS, UNCOVERED_FOR_STEPS = 120_000 // STEP_MS, 2500 // STEP_MS
WIPED_CELL_WEIGHT = 0.25  # of an inked one as evidence: wiping takes many cells at once, and a shadow takes a few
MIN_CELLS_A_STEP = 0.25  # less is a speck of dust, or later writing, beside a hand that rests to point
BETWEEN_MARKS_STEPS = 2500 // STEP_MS  # a pause in writing


def estimate_actions(hands: Hands, boards: list[Board], survey: Survey) -> np.ndarray:
    """(steps,) keys of the teacher track's labels."""
    path = hands.path
    on_board = _hands_over(hands, survey, [layout.boards for layout in survey.scenery])
    at_board = (writing_posture(hands) * ~_hands_over_screens(hands, boards, survey)).max(1)
    is_inked = _is_leaving_marks(boards, len(path.rows))

    # Writing and pointing at a board look alike. A place that is uncovered without ink was pointed at.
    is_near_marks = maximum_filter1d(is_inked, BETWEEN_MARKS_STEPS)
    is_ink_visible = path.rows["torso_pixels"] > MIN_TORSO_PIXELS
    is_doubtful = on_board.any(1) & (at_board > 0) & ~is_near_marks & is_ink_visible
    left_no_ink = _is_uncovered_later(hands, is_doubtful)

    walking = ramp(travel_speed(path), WALKING_SPEED)
    writing_by_posture = at_board * (POSTURE_WEIGHT + HAND_FLOW_WEIGHT * _hand_activity(path)) * ~left_no_ink
    writing_by_ink = is_inked * ramp(hands.facing, NOT_FACING) * (1 - MOVING_OVER_WRITING * walking)
    writing = np.maximum(writing_by_posture, writing_by_ink)
    pointing = np.maximum(pointing_posture(hands), at_board * left_no_ink) * (1 - WRITING_OVER_POINTING * writing)
    moving = walking * (1 - ARM_OVER_MOVING * np.maximum(pointing, writing))
    explaining = np.full(len(moving), EXPLAINING_SCORE)
    return _best_actions(np.column_stack([explaining, writing, pointing, moving]), path.is_seen)


def _best_actions(scores: np.ndarray, is_seen: np.ndarray) -> np.ndarray:
    """`scores` is (steps, 4), in the order of ACTIONS. The last action, out of view, needs none."""
    chosen = np.full(len(scores), len(ACTIONS) - 1)
    for start, end in runs(is_seen):
        if is_seen[start]:
            chosen[start:end] = best_path(scores[start:end], CHANGE_COST, MIN_ACTION_STEPS)
    return ACTIONS[chosen]


def travel_speed(path: TeacherPath) -> np.ndarray:
    """(steps,) torsos a second, across the room and along it. Optical flow must agree that the body moved."""
    rows = path.rows
    centroid = (middle(path.points, SHOULDERS) + middle(path.points, HIPS)) / 2
    across = (_changes(centroid[:, 0]) - rows["pan"][:, 0]) / path.torso

    feet_y = path.points[:, ANKLES, 1].max(1)
    are_feet_visible = minimum_filter1d(rows["visibility"][:, ANKLES].min(1) > 0, FEET_WINDOW_STEPS)
    is_camera_still = rows["framing"] >= 0
    along = DEPTH_PER_RISE * (_changes(feet_y) / path.torso) * (are_feet_visible & is_camera_still)

    body_flow = np.linalg.norm(rows["body_flow"] - rows["pan"], axis=1) / path.torso
    has_flow = maximum_filter1d(body_flow, FLOW_WINDOW_STEPS) > MIN_BODY_FLOW
    is_same_framing = _changes(rows["framing"]) == 0
    is_real = is_same_framing & has_flow & (np.abs(across) < MAX_STEP_ACROSS)

    displacement = np.column_stack([across, np.clip(along, -MAX_STEP_ALONG, MAX_STEP_ALONG)]) * is_real[:, None]
    velocity = gaussian_filter1d(displacement, SPEED_SMOOTHING_STEPS, axis=0, mode="nearest")
    return np.linalg.norm(velocity, axis=1) * 1000 / STEP_MS


def _changes(values: np.ndarray) -> np.ndarray:
    """Since the step before, and 0 at the first."""
    return np.diff(values, prepend=values[:1])


def writing_posture(hands: Hands) -> np.ndarray:
    """(steps, hands) from 0 to 1: turned to the board, with that hand up and its arm bent."""
    reach = np.hypot(hands.outward, hands.lift - 1)  # the shoulders are one torso above the hips
    arm = ramp(hands.lift, AT_BOARD_HEIGHT) * ramp(reach, ARM_BENT) * ramp(hands.from_face, CLEAR_OF_FACE)
    return ramp(hands.facing, TURNED_AWAY)[:, None] * arm


def pointing_posture(hands: Hands) -> np.ndarray:
    """(steps,) from 0 to 1: one arm held out or up, away from the face. Two held apart are a gesture."""
    outward = np.abs(hands.outward)
    sideways = ramp(outward, HELD_OUT) * ramp(hands.lift, HELD_UP)
    low = ramp(outward, FAR_OUT) * ramp(hands.lift, OFF_THE_HIP)
    overhead = ramp(hands.lift, OVERHEAD)
    by_hand = np.max([sideways, low, overhead], 0) * ramp(hands.from_face, CLEAR_OF_FACE)
    are_arms_spread = hands.outward.prod(1) < 0
    return by_hand.max(1) - np.where(are_arms_spread, by_hand.min(1), 0)


def _hand_activity(path: TeacherPath) -> np.ndarray:
    """(steps,) from 0 to 1: how surely the busier hand is moving."""
    flow = path.rows["hand_flow"].max(1) / path.torso
    return ramp(uniform_filter1d(flow, HAND_FLOW_WINDOW_STEPS), HAND_AT_WORK)


def _is_leaving_marks(boards: list[Board], steps: int) -> np.ndarray:
    """(steps,) whether a board changed where the hand then was, and by enough for the time that it stayed."""
    cells, cells_a_step = np.zeros((2, steps))
    for board in boards:
        for mark in board.marks:
            weight = 1 if mark.is_ink else WIPED_CELL_WEIGHT
            cells[mark.steps] += weight
            cells_a_step[mark.steps] += weight / max(len(mark.steps), 1)
    return (cells >= 1) & (cells_a_step >= MIN_CELLS_A_STEP)


def _hands_over_screens(hands: Hands, boards: list[Board], survey: Survey) -> np.ndarray:
    """(steps, hands). Surfaces that looked like screens, and turned out to be written on, do not count."""
    is_over = _hands_over(hands, survey, [layout.screens for layout in survey.scenery])
    for board in boards:
        if board.quad.tolist() in survey.scenery[board.framing].screens:
            is_over &= ~_is_over(hands, board.framing, board.quad, survey.aspect)
    return is_over


def _hands_over(hands: Hands, survey: Survey, quads_by_framing: list[list]) -> np.ndarray:
    """(steps, hands) whether each hand is in front of one of the surfaces."""
    is_over = np.zeros(hands.lift.shape, bool)
    for framing, quads in enumerate(quads_by_framing):
        for quad in quads:
            is_over |= _is_over(hands, framing, np.array(quad), survey.aspect)
    return is_over


def _is_over(hands: Hands, framing: int, quad: np.ndarray, aspect: float) -> np.ndarray:
    is_in_framing = hands.path.rows["framing"] == framing
    return contains(quad / [1, aspect], hands.places) & is_in_framing[:, None]


def _is_uncovered_later(hands: Hands, is_doubtful: np.ndarray) -> np.ndarray:
    """At the doubtful steps: whether the place under the higher hand soon comes into view, so that ink would show."""
    path = hands.path
    hands_and_chest = np.concatenate([hands.places, middle(path.points, SHOULDERS)[:, None]], 1)
    is_uncovered = np.zeros(len(is_doubtful), bool)
    for step in np.flatnonzero(is_doubtful).tolist():
        later = slice(step, step + UNCOVERED_WITHIN_STEPS)
        distances = np.linalg.norm(hands_and_chest[later] - hands.higher_hand(step), axis=-1).min(1)
        is_away = (distances > UNCOVERED_DISTANCE * path.torso[step]) | ~path.is_seen[later]
        is_uncovered[step] = is_away.sum() >= UNCOVERED_FOR_STEPS
    return is_uncovered
