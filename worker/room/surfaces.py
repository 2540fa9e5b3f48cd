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
from worker.room.screen_detection import Candidate, choose_screens, find_candidates
from worker.room.snapshots import Snapshot

MAX_SCREEN_SNAPSHOTS = 12  # bounds the work
SURE_SHINE = 2.2  # times the room's white things: below this, a board may look the same as a screen
SCREEN_WITH_RIM = 1.03  # times a screen's size, that is kept out of the search for boards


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
    return [each for each in found if not (each.is_filling_up and is_in_reach(each.quad, snapshots))]
