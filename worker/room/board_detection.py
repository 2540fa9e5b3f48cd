"""Finds what may be boards: plain, upright areas that are dark or white. Quads are in pixels.

A wall may pass for one, and does no harm: nothing gets written on it.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from worker.room.background import is_in_reach, people_mask
from worker.room.quads import INTERIOR, fit_quad, is_upright, mask_of, sides
from worker.room.snapshots import Snapshot

MAX_BOARDS = 4
MIN_AREA_SHARE = 0.009  # of the picture
MIN_HEIGHT_SHARE = 0.08  # of the picture
MIN_SHAPE = 0.3  # width over height
MIN_HULL_FILL = 0.85  # of a quad, by the hull of the region that it was fitted to
MIN_REGION_FILL = 0.55  # of its interior, by the region itself: the rest may be writing
MAX_SHARED = 0.05  # of a board's interior, with better boards
PLAIN_PIXEL_WEIGHT = 0.05  # of a marked one, in ranking the boards
EDGE_SHARE = 0.12  # of the lightness: a greater step between neighbouring pixels is an edge
EDGE_LEVELS = (4, 9)  # Lab levels: the limits of that step, in the dark and in the light
BLACKBOARD_LIGHTNESS, WHITEBOARD_CHROMA = 115, 24  # Lab levels, at most
NEUTRAL = 128  # grey, on the two colour axes of 8-bit Lab


@dataclass(frozen=True)
class _Candidate:
    quad: np.ndarray
    purity: float  # the share of the plain pixels in the quad that are of its own region
    prominence: float  # grows with the marks on it, and a little with its size


def detect_boards(room: np.ndarray, is_unseen: np.ndarray, snapshots: Sequence[Snapshot]) -> list[np.ndarray]:
    """The most prominent first. `room` is an RGB picture without people, and `is_unseen` masks what to leave out."""
    lab = cv2.cvtColor(room, cv2.COLOR_RGB2LAB)
    is_plain = _is_usually_plain(snapshots) & ~is_unseen
    count, regions, stats, _ = cv2.connectedComponentsWithStats(is_plain.astype(np.uint8), connectivity=4)
    candidates = []
    for region in range(1, count):
        is_large = stats[region, cv2.CC_STAT_AREA] >= MIN_AREA_SHARE * is_plain.size
        if is_large and (candidate := _candidate(regions == region, lab, is_plain, is_unseen)):
            candidates.append(candidate)

    # The outline of a wall takes in the board that hangs on it, and is the less pure for that.
    is_taken, boards = np.zeros(is_plain.shape, bool), []
    for candidate in sorted(candidates, key=lambda candidate: -candidate.purity):
        interior = mask_of(candidate.quad, room.shape, INTERIOR)
        if (is_taken & interior).sum() < MAX_SHARED * interior.sum() and is_in_reach(candidate.quad, snapshots):
            is_taken |= interior
            boards.append(candidate)
    boards.sort(key=lambda board: -board.prominence)
    return [board.quad for board in boards[:MAX_BOARDS]]


def _is_usually_plain(snapshots: Sequence[Snapshot]) -> np.ndarray:
    """Each snapshot votes alone: joining snapshots that were lit differently would leave seams."""
    votes = np.zeros(snapshots[0].small.shape[:2], int)
    for snapshot in snapshots:
        vote = np.where(_is_plain(snapshot.small), 1, -1)
        votes += np.where(people_mask(snapshot), 0, vote)
    return votes >= 0


def _is_plain(picture: np.ndarray) -> np.ndarray:
    lab = cv2.cvtColor(cv2.medianBlur(picture, 3), cv2.COLOR_RGB2LAB)
    steps = cv2.morphologyEx(lab, cv2.MORPH_GRADIENT, np.ones((3, 3))).max(-1)
    return steps <= np.clip(EDGE_SHARE * lab[..., 0], *EDGE_LEVELS)


def _candidate(
    is_member: np.ndarray, lab: np.ndarray, is_plain: np.ndarray, is_unseen: np.ndarray
) -> _Candidate | None:
    """A connected plain region as a board, if it has the shape and the colour of one."""
    fitted = fit_quad(cv2.findNonZero(is_member.astype(np.uint8)))
    if fitted is None:
        return None
    quad, hull_fill = fitted
    if hull_fill < MIN_HULL_FILL or not _is_board_shaped(quad, len(lab)):
        return None
    interior = mask_of(quad, lab.shape, INTERIOR) & ~is_unseen
    if is_member.sum() <= MIN_REGION_FILL * interior.sum() or not _is_dark_or_white(lab[is_member]):
        return None
    purity = (is_member & interior).sum() / max(1, (is_plain & interior).sum())
    prominence = (interior & ~is_plain).sum() + PLAIN_PIXEL_WEIGHT * is_member.sum()
    return _Candidate(quad, purity, prominence)


def _is_board_shaped(quad: np.ndarray, picture_height: int) -> bool:
    width, height = sides(quad)
    return is_upright(quad) and height > MIN_HEIGHT_SHARE * picture_height and width > MIN_SHAPE * height


def _is_dark_or_white(lab_colours: np.ndarray) -> bool:
    lightness, green_red, blue_yellow = np.median(lab_colours, 0)
    chroma = np.hypot(green_red - NEUTRAL, blue_yellow - NEUTRAL)
    return bool(lightness < BLACKBOARD_LIGHTNESS or chroma < WHITEBOARD_CHROMA)
