"""Surveys the room from the pictures so far: quickly at first, and again as lights and projectors go on and off."""

from collections import deque
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from app.timeline.model import Box
from worker.models.boxes import overlaps
from worker.models.loading import Models
from worker.pipeline.survey import Quad, RoomLayout
from worker.pipeline.surveying import survey_framing
from worker.room.quads import bounds
from worker.room.sighting import take_snapshot
from worker.room.snapshots import Snapshot

# For each survey: how many new snapshots it waits for, and the milliseconds between them. The last repeats.
SCHEDULE = ((3, 1000), (3, 8000), (6, 20_000))
KEPT_SNAPSHOTS = 12
SAME_SURFACE = 0.85  # intersection over union, above which a surface keeps its corners, and so its history
RIVAL_SURFACE = 0.3  # and above which a new board takes the place of an old one


class RoomSurveyor:
    def __init__(self, models: Models) -> None:
        self._models = models
        self._snapshots: deque[Snapshot] = deque(maxlen=KEPT_SNAPSHOTS)
        self._tiles: list[np.ndarray] = []
        self._round = self._new_snapshots = self._due_ms = 0

    def add(self, time_ms: int, picture: np.ndarray, blanks: Sequence[Box]) -> RoomLayout | None:
        """The room's layout, at the pictures that complete a survey."""
        if time_ms < self._due_ms:
            return None
        wanted, every_ms = SCHEDULE[self._round]
        if not self._tiles:
            self._tiles = self._models.people.plan_tiles(picture)
            if self._snapshots:  # the teacher is being followed, and must not wait for both
                return None
        self._snapshots.append(take_snapshot(picture, self._tiles, self._models))
        self._new_snapshots += 1
        self._due_ms = time_ms + every_ms
        if self._new_snapshots < wanted:
            return None
        self._round, self._new_snapshots = min(self._round + 1, len(SCHEDULE) - 1), 0
        self._tiles = []  # a room that was empty for this survey may have filled by the next
        return survey_framing(list(self._snapshots), "teacher", blanks)[1]


def steadied(found: RoomLayout, before: RoomLayout, written_on: Sequence[Quad]) -> RoomLayout:
    """The new layout with the old corners of what has not moved, and with any board that it has overlooked."""
    known = [*before.boards, *before.screens]

    def as_known(quad: Quad) -> Quad:
        return next((old for old in known if _overlap(quad, old) > SAME_SURFACE), quad)

    boards = [as_known(quad) for quad in found.boards]
    overlooked = [old for old in written_on if all(_overlap(old, new) < RIVAL_SURFACE for new in boards)]
    return replace(found, screens=[as_known(quad) for quad in found.screens], boards=[*boards, *overlooked])


def _overlap(first: Quad, second: Quad) -> float:
    return overlaps(bounds(np.array(first))[None], bounds(np.array(second))[None]).item()
