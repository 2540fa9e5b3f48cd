"""Finds screens and boards from a few snapshots of the room, with no need for an empty one."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from app.timeline.model import Box
from worker.room.background import empty_room, is_in_reach, people_mask
from worker.room.board_detection import detect_boards
from worker.room.excluded import blank_mask, filled_in
from worker.room.quads import mask_of
from worker.room.screen_detection import THRESHOLDS, Candidate, choose_screens, find_candidates
from worker.room.snapshots import Snapshot

MAX_SCREEN_SNAPSHOTS = 12  # bounds the work
SURE_SHINE = 2.2  # times the room's white things: below this, a board may look the same as a screen
SCREEN_WITH_RIM = 1.03  # times a screen's size, that is kept out of the search for boards
BESIDE_SHARE = 0.2  # of a candidate's width: the strip that is compared with it
SAME_SURFACE_LEVELS, SAME_SURFACE_SHARE = 12, 0.6  # of colour, as light varies over a board; and of that strip


class Surfaces(NamedTuple):
    """Quads as fractions of the picture. What may be either is in both lists, and its use decides."""

    screens: list[np.ndarray]  # the clearest first
    boards: list[np.ndarray]


def find_surfaces(snapshots: Sequence[Snapshot], excluded: Sequence[Box] = ()) -> Surfaces:
    """Each surface whole, even where one of the `excluded` areas blanks a part of it."""
    snapshots = [replace(snapshot, small=filled_in(snapshot.small, excluded)) for snapshot in snapshots]
    usual, is_unseen = empty_room(snapshots)
    screens = choose_screens(screen_candidates(snapshots, usual, excluded))

    for screen in screens:
        is_unseen |= mask_of(screen.quad, usual.shape, SCREEN_WITH_RIM)
    boards = detect_boards(usual, is_unseen, snapshots)
    boards += [screen.quad for screen in screens if screen.shine < SURE_SHINE and is_in_reach(screen.quad, snapshots)]

    def as_fractions(quad: np.ndarray) -> np.ndarray:
        return np.clip((quad + 0.5) / usual.shape[1::-1], 0, 1)  # from the centres of pixels

    return Surfaces([as_fractions(screen.quad) for screen in screens], [as_fractions(quad) for quad in boards])


def screen_candidates(snapshots: Sequence[Snapshot], room: np.ndarray, excluded: Sequence[Box] = ()) -> list[Candidate]:
    """What may be screens, in the pixels of `room`, which is the snapshots' usual picture."""
    some = snapshots[:: math.ceil(len(snapshots) / MAX_SCREEN_SNAPSHOTS)]
    is_blank = blank_mask(excluded, room.shape)
    found = find_candidates([each.small for each in some], [people_mask(each) | is_blank for each in some], room)

    def is_board(candidate: Candidate) -> bool:
        is_part_of_board = candidate.replaced < THRESHOLDS.replaced and _runs_on(candidate.quad, room)
        return (candidate.is_filling_up or is_part_of_board) and is_in_reach(candidate.quad, snapshots)

    return [each for each in found if not is_board(each)]


def _runs_on(quad: np.ndarray, room: np.ndarray) -> bool:
    """Whether its surface goes on past its left or right side, as when the teacher stood there and hid no edge."""
    top_left, top_right, bottom_right, bottom_left = quad
    inside = np.median(room[mask_of(quad, room.shape)], 0)
    step = BESIDE_SHARE * (top_right - top_left)
    for top, bottom, outwards in ((top_left, bottom_left, -step), (top_right, bottom_right, step)):
        beside = room[mask_of(np.array([top, top + outwards, bottom + outwards, bottom]), room.shape)]
        if len(beside) and np.mean(np.abs(beside - inside).max(1) < SAME_SURFACE_LEVELS) > SAME_SURFACE_SHARE:
            return True
    return False
