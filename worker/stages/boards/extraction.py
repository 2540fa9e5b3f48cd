"""Measures the boards: records each small cell of one whenever it is clear of people and has changed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from scipy.ndimage import binary_opening

from app.timeline.model import Box
from app.timeline.segmentation import runs
from worker.pipeline.measurements import Measurements, array_of
from worker.pipeline.stage import Frame
from worker.pipeline.survey import RoomLayout, Survey
from worker.room import ink
from worker.room.body import torso_length
from worker.room.excluded import hidden_pixels
from worker.room.quads import bounds, mask_of, sides, straighten, straightening, transform
from worker.room.silhouette import silhouette
from worker.room.teacher_path import TeacherPose

EVERY_MS = 1000
FAR_EVERY_MS = 5000  # for a board that has been out of the teacher's reach for as long
REACH_TORSOS = 1  # from any of their joints
MAX_WIDTH = 1280  # pixels, of a straightened board
MIN_MARK_PIXELS = 6  # of ink in a cell: fewer are noise
COVERED_CHANGE = 0.22  # of a cell's log colour, beyond the whole board's: something is in front of it
RELIT_MS = 30_000  # unless the change lasts this long
DARK_OFFSET = np.float32(20)  # grey levels added before the logarithm, so that noise in the dark is no change
MIN_COVERED_BLOCK = np.ones((2, 2))  # cells: bold writing can change one cell's colour, but a person covers several
# One cell, seen changed.
CELL_CHANGE = np.dtype(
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

    sightings: np.ndarray = array_of(CELL_CHANGE)
    patches: np.ndarray = array_of(np.int8)  # (sightings with ink, CELL, CELL, 3) contrast

    def by_moment(self, framing: int, board: int) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """One board's changes at each moment: rows of CELL_CHANGE, and their contrast (n, CELL, CELL, 3)."""
        changes = self.sightings
        patch_indices = np.cumsum(changes["has_ink"]) - 1
        on_board = np.flatnonzero((changes["framing"] == framing) & (changes["board"] == board))
        for start, end in runs(changes["time_ms"][on_board]):
            at_once = on_board[start:end]
            has_ink = changes["has_ink"][at_once]
            patches = np.zeros((len(at_once), ink.CELL, ink.CELL, 3), np.int8)
            if has_ink.any():
                patches[has_ink] = self.patches[patch_indices[at_once[has_ink]]]
            yield changes[at_once], patches


class BoardExtractor:
    """Takes the frames of one piece in order, and monitors each board of each framing."""

    def __init__(self, survey: Survey) -> None:
        self._survey = survey
        self._monitors: dict[tuple[int, int], _BoardMonitor] = {}
        self._changes = [np.zeros(0, CELL_CHANGE)]
        self._patches = [np.zeros((0, ink.CELL, ink.CELL, 3), np.int8)]

    def add(self, frame: Frame) -> None:
        if frame.framing is None:
            return
        layout = self._survey.scenery[frame.framing]
        for board, quad in enumerate(layout.boards):
            key = (frame.framing, board)
            if key not in self._monitors:
                self._monitors[key] = _BoardMonitor(np.array(quad), layout, self._survey.excluded, frame)
            monitor = self._monitors[key]
            if not monitor.is_due(frame):
                continue
            cells, since_ms, patches = monitor.changes(frame)
            rows = np.zeros(len(cells), CELL_CHANGE)
            rows["time_ms"], rows["since_ms"] = frame.time_ms, since_ms
            rows["framing"], rows["board"] = key
            rows["grid"], rows["cell"] = monitor.grid, cells
            rows["has_ink"] = ink.strength_of(patches).max((1, 2)) > ink.FAINT
            self._changes.append(rows)
            self._patches.append(patches[rows["has_ink"]])

    def finish(self) -> BoardMeasurements:
        """The changes since this was last called."""
        measured = BoardMeasurements(np.concatenate(self._changes), np.concatenate(self._patches))
        del self._changes[1:], self._patches[1:]
        return measured


class _BoardMonitor:
    """One straightened board, in cells. `grid` is (rows, columns), and `size` (width, height) in pixels."""

    def __init__(self, quad: np.ndarray, layout: RoomLayout, excluded: Sequence[Box], first: Frame) -> None:
        columns, rows = ink.size_in_cells(*sides(quad * first.picture.shape[1::-1]), MAX_WIDTH)
        self.quad = quad
        self.grid, self.size = (rows, columns), (columns * ink.CELL, rows * ink.CELL)
        self.watched_until_ms = self.looked_ms = first.time_ms + EVERY_MS  # a cell is recorded at its second sight
        # For each pixel
        self.is_excluded = hidden_pixels(excluded, quad, self.size)
        self.recorded_ink = self.previous_ink = np.zeros(self.size[::-1], np.uint8)
        # For each cell
        self.has_blank = ink.count_in_cells(self.is_excluded) > 0
        self.is_screen = _cells_under_screens(quad, layout, self.grid)
        self.is_recorded = np.zeros(self.grid, bool)
        self.was_clear = np.zeros(self.grid, bool)
        self.seen_ms = np.full(self.grid, first.time_ms)
        self.log_colour = np.zeros((*self.grid, 3), np.float32)

    def is_due(self, frame: Frame) -> bool:
        """Whether to look at it in this frame. Most of what may be boards are walls, far from the teacher."""
        pose = frame.get(TeacherPose)
        if pose is None or self._is_in_reach(pose, frame.picture):
            self.watched_until_ms = frame.time_ms + FAR_EVERY_MS
        if frame.time_ms > self.watched_until_ms and frame.time_ms < self.looked_ms + FAR_EVERY_MS:
            return False
        self.looked_ms = frame.time_ms
        return True

    def _is_in_reach(self, pose: TeacherPose, picture: np.ndarray) -> bool:
        box = bounds(self.quad * picture.shape[1::-1])
        gaps = np.linalg.norm(pose.points - np.clip(pose.points, box[:2], box[2:]), axis=1)
        return bool(gaps.min() < REACH_TORSOS * torso_length(pose.points))

    def changes(self, frame: Frame) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The changed cells (n, 2), when each was last seen (n,), and their contrast (n, CELL, CELL, 3)."""
        board = straighten(frame.picture, self.quad, self.size)
        paper = ink.paper_of(board)
        contrast = ink.contrast_of(board, paper)
        contrast[self.is_excluded] = 0
        strength = ink.strength_of(contrast)
        log_colour = np.log(cv2.resize(paper, self.grid[::-1], interpolation=cv2.INTER_AREA) + DARK_OFFSET)

        is_clear = self._clear_cells(frame, log_colour)
        is_steady = is_clear & self.was_clear & ~_has_ink_changed(self.previous_ink, strength)
        is_changed = is_steady & (~self.is_recorded | _has_ink_changed(self.recorded_ink, strength))
        changes = np.argwhere(is_changed), self.seen_ms[is_changed], ink.cells_of(contrast)[is_changed]

        if is_changed.any():
            self.recorded_ink = np.where(ink.pixels_of(is_changed), strength, self.recorded_ink)
            self.is_recorded |= is_changed
        self.seen_ms[is_steady] = frame.time_ms
        self.log_colour[is_steady] = log_colour[is_steady]
        self.previous_ink, self.was_clear = strength, is_clear
        return changes

    def _clear_cells(self, frame: Frame, log_colour: np.ndarray) -> np.ndarray:
        """The cells with nothing in front of them. Also moves the remembered colours with the room's light."""
        to_cells = straightening(self.quad * frame.picture.shape[1::-1], self.grid[::-1])
        is_behind_teacher = ink.grown(silhouette(frame.get(TeacherPose), to_cells, self.grid))
        is_free = ~is_behind_teacher & ~self.is_screen
        # A blank does not follow the room's light, so its colour says nothing.
        is_comparable = is_free & self.is_recorded & ~self.has_blank
        if not is_comparable.any():
            return is_free
        self.log_colour += np.median((log_colour - self.log_colour)[is_comparable], 0)
        has_other_colour = np.abs(log_colour - self.log_colour).max(-1) > COVERED_CHANGE
        is_covered = is_comparable & has_other_colour & (frame.time_ms - self.seen_ms < RELIT_MS)
        return is_free & ~ink.grown(binary_opening(is_covered, MIN_COVERED_BLOCK))


def _cells_under_screens(board: np.ndarray, layout: RoomLayout, grid: tuple[int, int]) -> np.ndarray:
    """The cells of a board that a screen hangs before, or is projected on."""
    to_cells = straightening(board, grid[::-1])
    is_screen = np.zeros(grid, bool)
    for screen in layout.screens:
        if screen != board.tolist():
            is_screen |= ink.grown(mask_of(transform(np.array(screen), to_cells), grid))
    return is_screen


def _has_ink_changed(before: np.ndarray, after: np.ndarray) -> np.ndarray:
    """For each cell, whether a mark came or went between two strengths."""
    return ink.count_in_cells(ink.new_ink(before, after) | ink.new_ink(after, before)) >= MIN_MARK_PIXELS
