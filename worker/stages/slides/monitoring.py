"""Follows one screen from frame to frame: how much of it moves, and each slide that rests on it."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from app.timeline.model import Box
from worker.pipeline.stage import Frame
from worker.room import ink
from worker.room.excluded import hidden_pixels
from worker.room.quads import sides, straighten, straightening
from worker.room.silhouette import silhouette
from worker.room.teacher_path import TeacherPose
from worker.stages.slides.changes import UNKNOWN, is_new_slide, shows_more

EVERY_MS = 500
GRID = (18, 30)  # rows and columns of cells, whatever the screen's shape
SIZE = (GRID[1] * ink.CELL, GRID[0] * ink.CELL)  # the width and height of an ink map
FRAME_PIXELS = 4  # at its edges, that may be the screen's own frame
PICTURE_WIDTH = (640, 1280)  # pixels: the limits of a slide's kept picture
CHANGED_LEVELS, CHANGED_PIXELS = 14, 12  # for a cell to have moved between two pictures
FAINT_CHANGE = 6  # grey levels, for its ink to be worth reading again
AT_REST_SHARE = 0.012  # of the cells: a cursor or a pen moves fewer
# An inset is a webcam's picture or a looping animation: a small area that keeps moving, and is no part of the slide.
INSET_SHARE = 0.15  # of the screen, at most
INSET_WINDOW_MS, INSET_WINDOWS = 2000, 10  # it has moved in over half of so many windows
MIN_INSET_WINDOWS = 3  # and in at least so many, since a fade takes two
INSET_KEPT_MS = 40_000  # for which it stays one after that


@dataclass
class RestingSlide:
    start_ms: int
    last_ms: int  # when it was last seen at rest
    first_ink: np.ndarray  # ink maps
    last_ink: np.ndarray
    picture: np.ndarray  # RGB, at its fullest


class ScreenMonitor:
    def __init__(self, quad: np.ndarray, excluded: Sequence[Box]) -> None:
        """Both are in fractions of the picture."""
        self.slides: list[RestingSlide] = []
        self._quad = quad
        self._is_excluded = hidden_pixels(excluded, quad, SIZE)
        self._previous_grey: np.ndarray | None = None
        self._recorded: tuple[np.ndarray, np.ndarray] | None = None  # the grey picture, and its unknown cells
        self._was_hidden = np.zeros(GRID, bool)
        self._moved_ms = 0
        self._moved_in_windows: deque[np.ndarray] = deque(maxlen=INSET_WINDOWS)
        self._inset_until_ms = np.full(GRID, -1)

    def add(self, frame: Frame) -> float:
        """Takes the next frame, and gives the share of the screen that moved."""
        screen = straighten(frame.picture, self._quad, SIZE)
        grey = cv2.GaussianBlur(cv2.cvtColor(screen, cv2.COLOR_RGB2GRAY), (3, 3), 0)
        to_cells = straightening(self._quad * frame.picture.shape[1::-1], GRID[::-1])
        is_hidden = ink.grown(silhouette(frame.get(TeacherPose), to_cells, GRID))
        previous_grey, was_hidden = self._previous_grey, self._was_hidden
        self._previous_grey, self._was_hidden = grey, is_hidden
        if previous_grey is None:
            self._moved_ms = frame.time_ms
            return 0

        has_moved = _changed_cells(grey, previous_grey, CHANGED_LEVELS)
        has_moved &= ~is_hidden & ~was_hidden
        is_inset = self._update_insets(frame.time_ms, has_moved)
        moved_share = float((has_moved & ~is_inset).mean())
        if moved_share > AT_REST_SHARE:
            self._moved_ms = frame.time_ms
        elif self._is_as_recorded(grey, is_hidden | is_inset):
            self.slides[-1].last_ms = frame.time_ms
        else:
            self._recorded = grey, is_hidden | is_inset
            self._record_slide(frame, self._ink_map(screen, is_hidden | is_inset), is_hidden)
        may_be_unknown_inset = len(self._moved_in_windows) < MIN_INSET_WINDOWS and moved_share < INSET_SHARE
        return 0 if may_be_unknown_inset else moved_share

    def _is_as_recorded(self, grey: np.ndarray, unknown_cells: np.ndarray) -> bool:
        """Whether the screen shows nothing that it did not when its ink was last read, as it mostly does."""
        if self._recorded is None:
            return False
        recorded_grey, was_unknown = self._recorded
        return not ((_changed_cells(grey, recorded_grey, FAINT_CHANGE) | was_unknown) & ~unknown_cells).any()

    def _update_insets(self, time_ms: int, has_moved: np.ndarray) -> np.ndarray:
        """Takes the cells that have just moved, and gives those that belong to an inset."""
        windows = self._moved_in_windows
        if time_ms % INSET_WINDOW_MS == 0 or not windows:
            windows.append(np.zeros(GRID, bool))
        if has_moved.mean() < INSET_SHARE:
            windows[-1] |= has_moved
        times_moved = np.sum(windows, 0)
        keeps_moving = (times_moved >= MIN_INSET_WINDOWS) & (times_moved > len(windows) / 2)
        self._inset_until_ms[keeps_moving] = time_ms + INSET_KEPT_MS
        return ink.grown(self._inset_until_ms >= time_ms)

    def _ink_map(self, screen: np.ndarray, unknown_cells: np.ndarray) -> np.ndarray:
        ink_map = ink.strength_of(ink.contrast_of(screen, ink.paper_of(screen)))
        ink_map[ink.pixels_of(unknown_cells) | self._is_excluded] = UNKNOWN
        ink_map[:FRAME_PIXELS] = ink_map[-FRAME_PIXELS:] = UNKNOWN
        ink_map[:, :FRAME_PIXELS] = ink_map[:, -FRAME_PIXELS:] = UNKNOWN
        return ink_map

    def _record_slide(self, frame: Frame, ink_map: np.ndarray, is_hidden: np.ndarray) -> None:
        """Begins a new slide, or prolongs the present one and adds what more there is of it."""
        slide = self.slides[-1] if self.slides else None
        if slide is None or is_new_slide(slide.last_ink, ink_map):
            start_ms = max(self._moved_ms, slide.last_ms + EVERY_MS if slide else 0)
            self.slides.append(RestingSlide(start_ms, frame.time_ms, ink_map, ink_map, self._picture(frame)))
            return
        slide.last_ms = frame.time_ms
        if shows_more(slide.last_ink, ink_map):
            slide.picture = _updated_picture(slide.picture, self._picture(frame), is_hidden)
            slide.last_ink = np.where(ink_map != UNKNOWN, ink_map, slide.last_ink)

    def _picture(self, frame: Frame) -> np.ndarray:
        """The screen seen square on, in its own shape."""
        width, height = sides(self._quad * frame.picture.shape[1::-1])
        kept_width = int(np.clip(width, *PICTURE_WIDTH))
        kept_height = max(1, round(kept_width * height / width))
        return straighten(frame.picture, self._quad, (kept_width, kept_height))


def _changed_cells(grey: np.ndarray, earlier: np.ndarray, levels: int) -> np.ndarray:
    return ink.count_in_cells(cv2.absdiff(grey, earlier) > levels) >= CHANGED_PIXELS


def _updated_picture(old: np.ndarray, new: np.ndarray, hidden_cells: np.ndarray) -> np.ndarray:
    """The new picture, with the old one showing where the teacher now stands."""
    if new.shape != old.shape:
        return new
    is_clear = cv2.resize((~hidden_cells).astype(np.uint8), new.shape[1::-1], interpolation=cv2.INTER_NEAREST)
    return cv2.copyTo(new, is_clear, old)
