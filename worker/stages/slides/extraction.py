"""Watches the screens: how much each moves, and each slide that rests on it."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from app.timeline.model import Box
from worker.media.pictures import jpeg
from worker.models.loading import Models
from worker.models.text import TextReader
from worker.pipeline.measurements import Measurements, array_of
from worker.pipeline.stage import Frame
from worker.pipeline.survey import Survey
from worker.room import ink
from worker.room.excluded import hidden_pixels
from worker.room.quads import bounds, sides, straighten, straightening
from worker.room.silhouette import silhouette
from worker.room.teacher_path import TeacherPose

EVERY_MS = 500
GRID = (18, 30)  # rows and columns of cells, whatever the screen's shape
SIZE = (GRID[1] * ink.CELL, GRID[0] * ink.CELL)
PICTURE_WIDTH = (640, 1280)
CHANGED_LEVELS, CHANGED_PIXELS = 14, 12  # for a cell to have moved between two pictures
AT_REST = 0.012  # of the cells: a cursor or a pen moves fewer
# A webcam's inset or a looping animation: a small area that keeps moving, and is no part of the slide.
INSET_SHARE = 0.15  # of the screen, at most
INSET_SPELL_MS, INSET_SPELLS = 2000, 10  # it has moved in over half of so many spells; a fade takes two
INSET_KEPT_MS = 40_000
CORNER = (0.36, 0.25)  # of the height and width: where a webcam may be, the top left being the title's
# A slide is new when ink has gone. Builds and pens only add, and a cursor takes away too little.
GONE_PIXELS, GONE_SHARE = 190, 0.04
BLANK_PIXELS = 50
MAX_READ = 24  # slides in a piece; more than that is a video, or leafing through
SLIDE = np.dtype(
    [
        ("start_ms", np.int32),
        ("last_ms", np.int32),
        ("framing", np.int16),
        ("screen", np.int8),
        ("is_blank", np.bool_),
        ("jpeg_bytes", np.int32),
        ("first_bytes", np.int32),  # this and the next are of PNG files: the ink as it first and last was
        ("last_bytes", np.int32),
    ]
)
MOTION = np.dtype([("time_ms", np.int32), ("framing", np.int16), ("screen", np.int8), ("share", np.float16)])
UNKNOWN = 255  # in a map of ink: hidden so far


@dataclass(frozen=True)
class SlideMeasurements(Measurements):
    KEY, VERSION = "slides", 1

    slides: np.ndarray = array_of(SLIDE)
    files: np.ndarray = array_of(np.uint8)  # each slide's JPEG and its two PNG files, end to end
    texts: np.ndarray = array_of(str)  # (slides,) empty where none was read
    motion: np.ndarray = array_of(MOTION)


def is_new_slide(before: np.ndarray, after: np.ndarray) -> bool:
    """Between two maps of ink, over the parts that both know."""
    is_known = (before != UNKNOWN) & (after != UNKNOWN)
    was, now = ((strength > ink.STRONG)[is_known].sum() for strength in (before, after))
    is_gone = ink.new_ink(after, before) & is_known
    gone, (rows, columns) = is_gone.sum(), np.multiply(CORNER, is_gone.shape).astype(int)
    in_corner = max(is_gone[::y, ::x][:rows, :columns].sum() for y, x in ((1, -1), (-1, 1), (-1, -1)))
    if min(was, now) < BLANK_PIXELS:
        return bool(max(was, now) > 2 * BLANK_PIXELS)
    return bool(gone - in_corner * (in_corner > 0.85 * gone) > max(GONE_PIXELS, GONE_SHARE * was) or gone > 0.5 * was)


@dataclass
class _Slide:
    start_ms: int
    last_ms: int
    first_ink: np.ndarray
    ink: np.ndarray
    picture: np.ndarray


class SlideExtractor:
    def __init__(self, survey: Survey, models: Models) -> None:
        self._survey, self._models = survey, models
        self._watches: dict[tuple[int, int], _Watch] = {}
        self._motion: list[tuple] = []

    def add(self, frame: Frame) -> None:
        for screen, quad in enumerate(self._survey.scenery_of(frame.framing).screens):
            key = (frame.framing or 0, screen)
            if key not in self._watches:
                self._watches[key] = _Watch(np.array(quad), self._survey.excluded)
            self._motion.append((frame.time_ms, *key, self._watches[key].add(frame)))

    def finish(self) -> SlideMeasurements:
        slides = [(key, slide) for key, watch in self._watches.items() for slide in watch.slides]
        longest = sorted(slides, key=lambda found: found[1].start_ms - found[1].last_ms)[:MAX_READ]
        rows, files, texts, reader = [], [], [], cache(self._models.new_text_reader)
        for key, slide in slides:
            is_blank = ((slide.ink > ink.STRONG) & (slide.ink != UNKNOWN)).sum() < BLANK_PIXELS
            parts = [
                jpeg(slide.picture, 85),
                *(cv2.imencode(".png", x)[1].tobytes() for x in (slide.first_ink, slide.ink)),
            ]
            rows.append((slide.start_ms, slide.last_ms, *key, is_blank, *map(len, parts)))
            files += parts
            is_read = not is_blank and any(slide is other for _, other in longest)
            texts.append(_text_of(slide.picture, reader()) if is_read else "")
        return SlideMeasurements(
            slides=np.array(rows, SLIDE),
            files=np.frombuffer(b"".join(files), np.uint8),
            texts=np.array(texts, str),
            motion=np.array(self._motion, MOTION),
        )


def _text_of(picture: np.ndarray, reader: TextReader) -> str:
    """The title, taken to be the largest line near the top, and then the rest."""

    def prominence(line: tuple[str, np.ndarray]) -> float:
        _, top, _, bottom = bounds(line[1]) / len(picture)
        return (bottom - top) * (1 - top) ** 2 * (len(line[0]) > 2)

    lines = reader.read(picture)
    title = max(lines, key=prominence, default=None)
    return "\n".join(line[0] for line in sorted(lines, key=lambda line: line is not title))


class _Watch:
    def __init__(self, quad: np.ndarray, excluded: Sequence[Box]) -> None:
        self.quad = quad
        self.is_excluded = hidden_pixels(excluded, quad, SIZE)
        self.slides: list[_Slide] = []
        self.before: np.ndarray | None = None
        self.was_hidden = np.zeros(GRID, bool)
        self.spells: deque[np.ndarray] = deque(maxlen=INSET_SPELLS)
        self.inset_until_ms = np.full(GRID, -1)
        self.moved_ms = 0

    def add(self, frame: Frame) -> float:
        """Gives the share of the screen that moved."""
        small = straighten(frame.picture, self.quad, SIZE)
        grey = cv2.GaussianBlur(cv2.cvtColor(small, cv2.COLOR_RGB2GRAY), (3, 3), 0)
        to_cells = straightening(self.quad * frame.picture.shape[1::-1], GRID[::-1])
        is_hidden = ink.grown(silhouette(frame.get(TeacherPose), to_cells, GRID))
        before, self.before = self.before, grey
        if before is None:
            self.moved_ms, self.was_hidden = frame.time_ms, is_hidden
            return 0
        has_moved = ink.count_in_cells(cv2.absdiff(grey, before) > CHANGED_LEVELS) >= CHANGED_PIXELS
        has_moved &= ~is_hidden & ~self.was_hidden
        self.was_hidden = is_hidden
        is_inset = self._insets(frame.time_ms, has_moved & (has_moved.mean() < INSET_SHARE))
        if (share := float((has_moved & ~is_inset).mean())) > AT_REST:
            self.moved_ms = frame.time_ms
        else:
            self._note(frame, small, is_hidden, is_inset)
        return 0 if len(self.spells) < 3 and share < INSET_SHARE else share  # too soon to know an inset

    def _insets(self, time_ms: int, has_moved: np.ndarray) -> np.ndarray:
        if time_ms % INSET_SPELL_MS == 0 or not self.spells:
            self.spells.append(np.zeros(GRID, bool))
        self.spells[-1] |= has_moved
        self.inset_until_ms[np.sum(self.spells, 0) > max(2, len(self.spells) / 2)] = time_ms + INSET_KEPT_MS
        return ink.grown(self.inset_until_ms >= time_ms)

    def _note(self, frame: Frame, small: np.ndarray, is_hidden: np.ndarray, is_inset: np.ndarray) -> None:
        strength = ink.strength_of(ink.contrast_of(small, ink.paper_of(small)))
        strength[ink.pixels_of(is_hidden | is_inset) | self.is_excluded] = UNKNOWN
        strength[:4] = strength[-4:] = strength[:, :4] = strength[:, -4:] = UNKNOWN  # the screen's own frame
        if not self.slides or is_new_slide(self.slides[-1].ink, strength):
            start_ms = max(self.moved_ms, self.slides[-1].last_ms + EVERY_MS if self.slides else 0)
            self.slides.append(_Slide(start_ms, frame.time_ms, strength, strength, self._picture(frame)))
            return
        slide = self.slides[-1]
        slide.last_ms = frame.time_ms
        is_shown = strength != UNKNOWN
        has_more = (is_shown & ((slide.ink == UNKNOWN) | ink.new_ink(slide.ink, strength))).sum() > BLANK_PIXELS
        if has_more:  # a build, or a part that the teacher had hidden
            picture = self._picture(frame)
            is_clear = cv2.resize((~is_hidden).astype(np.uint8), picture.shape[1::-1], interpolation=cv2.INTER_NEAREST)
            slide.picture = (
                cv2.copyTo(picture, is_clear, slide.picture) if picture.shape == slide.picture.shape else picture
            )
            slide.ink = np.where(is_shown, strength, slide.ink)

    def _picture(self, frame: Frame) -> np.ndarray:
        width, height = sides(self.quad * frame.picture.shape[1::-1])
        wide = int(np.clip(width, *PICTURE_WIDTH))
        return straighten(frame.picture, self.quad, (wide, max(1, round(wide * height / width))))
