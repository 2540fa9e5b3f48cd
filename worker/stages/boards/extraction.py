"""Watches the boards, and notes each small cell of one whenever it is clear of people and has changed."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from scipy.ndimage import binary_opening

from app.timeline.model import Box
from worker.pipeline.measurements import Measurements, array_of
from worker.pipeline.stage import Frame
from worker.pipeline.survey import RoomLayout, Survey
from worker.room import ink
from worker.room.excluded import hidden_pixels
from worker.room.quads import mask_of, sides, straighten, straightening, transform
from worker.room.silhouette import silhouette
from worker.room.teacher_path import TeacherPose

EVERY_MS = 1000
MAX_WIDTH = 1280
MIN_MARK = 6  # pixels in a cell
COVERED = 0.22  # change of a cell's own colour, beyond the whole board's: something is in front of it
RELIT_MS = 30_000  # unless it lasts this long
SIGHTING = np.dtype(
    [
        ("time_ms", np.int32),
        ("since_ms", np.int32),  # when the cell was last seen as it was before
        ("framing", np.int16),
        ("board", np.int8),
        ("grid", np.int16, 2),  # the board's rows and columns
        ("cell", np.int16, 2),
        ("has_ink", np.bool_),  # if so, its contrast is the next among the patches
    ]
)


@dataclass(frozen=True)
class BoardMeasurements(Measurements):
    KEY, VERSION = "boards", 1

    sightings: np.ndarray = array_of(SIGHTING)
    patches: np.ndarray = array_of(np.int8)  # (sightings with ink, CELL, CELL, 3) contrast


class BoardExtractor:
    def __init__(self, survey: Survey) -> None:
        self._survey = survey
        self._watches: dict[tuple[int, int], _Watch] = {}
        self._sightings, self._patches = [np.zeros(0, SIGHTING)], [np.zeros((0, ink.CELL, ink.CELL, 3), np.int8)]

    def add(self, frame: Frame) -> None:
        if frame.framing is None:
            return
        scenery = self._survey.scenery[frame.framing]
        for board, quad in enumerate(scenery.boards):
            if (key := (frame.framing, board)) not in self._watches:
                self._watches[key] = _Watch(np.array(quad), scenery, self._survey.excluded, frame)
            watch = self._watches[key]
            cells, since_ms, patches = watch.changes(frame)
            rows = np.zeros(len(cells), SIGHTING)
            rows["time_ms"], rows["framing"], rows["board"] = frame.time_ms, *key
            rows["since_ms"], rows["grid"], rows["cell"] = since_ms, watch.grid, cells
            rows["has_ink"] = ink.strength_of(patches).max((1, 2)) > ink.FAINT
            self._sightings.append(rows)
            self._patches.append(patches[rows["has_ink"]])

    def finish(self) -> BoardMeasurements:
        return BoardMeasurements(np.concatenate(self._sightings), np.concatenate(self._patches))


class _Watch:
    def __init__(self, quad: np.ndarray, scenery: RoomLayout, excluded: Sequence[Box], first: Frame) -> None:
        columns, rows = ink.size_in_cells(*sides(quad * first.picture.shape[1::-1]), MAX_WIDTH)
        self.quad, self.grid, self.size = quad, (rows, columns), (columns * ink.CELL, rows * ink.CELL)
        self.is_excluded = hidden_pixels(excluded, quad, self.size)
        self.has_blank = ink.count_in_cells(self.is_excluded) > 0
        self.is_screen = np.zeros(self.grid, bool)
        for screen in scenery.screens:
            if screen != quad.tolist():
                self.is_screen |= ink.grown(
                    mask_of(transform(np.array(screen), straightening(quad, (columns, rows))), self.grid)
                )
        self.noted = self.before = np.zeros(self.size[::-1], np.uint8)
        self.is_noted, self.was_clear = np.zeros(self.grid, bool), np.zeros(self.grid, bool)
        self.seen_ms = np.full(self.grid, first.time_ms)
        self.colour = np.zeros((*self.grid, 3), np.float32)

    def changes(self, frame: Frame) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The cells to note, when each was last seen, and their contrast."""
        board = straighten(frame.picture, self.quad, self.size)
        paper = ink.paper_of(board)
        contrast = ink.contrast_of(board, paper)
        contrast[self.is_excluded] = 0
        strength = ink.strength_of(contrast)
        colour = np.log(cv2.resize(paper, self.grid[::-1], interpolation=cv2.INTER_AREA) + np.float32(20))
        is_clear = self._is_clear(frame, colour)
        is_steady = is_clear & self.was_clear & (_marks_changed(self.before, strength) < MIN_MARK)
        is_new = is_steady & (~self.is_noted | (_marks_changed(self.noted, strength) >= MIN_MARK))
        found = np.argwhere(is_new), self.seen_ms[is_new], ink.cells_of(contrast)[is_new]

        self.noted = np.where(ink.pixels_of(is_new), strength, self.noted) if is_new.any() else self.noted
        self.is_noted |= is_new
        self.seen_ms[is_steady], self.colour[is_steady] = frame.time_ms, colour[is_steady]
        self.before, self.was_clear = strength, is_clear
        return found

    def _is_clear(self, frame: Frame, colour: np.ndarray) -> np.ndarray:
        to_cells = straightening(self.quad * frame.picture.shape[1::-1], self.grid[::-1])
        is_free = ~ink.grown(silhouette(frame.get(TeacherPose), to_cells, self.grid)) & ~self.is_screen
        # A blank does not follow the room's light, so its colour says nothing.
        is_known = is_free & self.is_noted & ~self.has_blank
        if not is_known.any():
            return is_free
        self.colour += np.median((colour - self.colour)[is_known], 0)  # the room's light
        is_covered = (
            is_known & (np.abs(colour - self.colour).max(-1) > COVERED) & (frame.time_ms - self.seen_ms < RELIT_MS)
        )
        # Bold writing can change one cell's colour; a person covers several.
        return is_free & ~ink.grown(binary_opening(is_covered, np.ones((2, 2))))


def _marks_changed(before: np.ndarray, after: np.ndarray) -> np.ndarray:
    return ink.count_in_cells(ink.new_ink(before, after) | ink.new_ink(after, before))
