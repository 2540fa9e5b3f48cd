"""Divides a recording into steady shots. Shots taken from one camera position share a framing."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise

import cv2
import numpy as np

from worker.media.frames import ANY_KEYFRAME_MS, read_pictures, shrink
from worker.media.source import Source

SAMPLE_MS = 2000
SCAN_MS = 8000  # a shorter cutaway is not a shot; measuring notices it and reads nothing there
FIXED_SCAN_MS, FIXED_AFTER = 24_000, 20  # a camera that is in one place so often, and at every such scan, is fixed
MIN_FRAMING_MS = 6000  # the camera is passing through any position that it holds for less
REMEMBERED = 6  # framings that a cutting director may return to
OUTLINE_SIZE = (320, 180)
GRID = (8, 5)  # corners are taken from each cell, so that a busy crowd does not outvote the walls
MAX_SHIFT = 3.5  # pixels of OUTLINE_SIZE: a quarter of a distant student's width
MIN_LIKENESS = 0.75  # correlation of a corner's surroundings with the place it was followed to
MIN_STILL_SHARE = 0.12  # of the corners: the rest may be people who moved
LINES_ALIKE = (0.08, 0.4)  # correlation, of upright and of level lines: the lesser, and their mean
PERSON_WIDTH = 0.35  # of the picture, at most
PATCH = 13


@dataclass(frozen=True)
class Shot:
    start_ms: int
    end_ms: int
    framing: int


class Framing:
    """What the camera sees from one position: corners that stay put while the camera does."""

    def __init__(self, outline: np.ndarray) -> None:
        self.outline = outline
        width, height = OUTLINE_SIZE[0] // GRID[0], OUTLINE_SIZE[1] // GRID[1]
        strength = cv2.cornerMinEigenVal(outline, 5)
        corners = []
        for y in range(0, OUTLINE_SIZE[1], height):
            for x in range(0, OUTLINE_SIZE[0], width):
                found = cv2.goodFeaturesToTrack(outline[y : y + height, x : x + width], 4, 0.3, 8, blockSize=5)
                corners += [] if found is None else list(found.reshape(-1, 2) + np.array([x, y]))
        points = np.array(corners, np.float32).reshape(-1, 2)
        columns, rows = points.astype(int).T
        self.corners = points[strength[rows, columns] > 0.05 * strength.max()]
        self.patches, self.lines = _patches(outline, self.corners), _lines(outline)

    def holds(self, outline: np.ndarray) -> bool:
        """Whether another picture was taken from this position."""
        if len(self.corners) < 4:
            return bool(cv2.absdiff(self.outline, outline).mean() < 2)
        moved, _, _ = cv2.calcOpticalFlowPyrLK(self.outline, outline, self.corners, None, winSize=(15, 15))
        is_found = (self.patches * _patches(outline, moved)).sum(1) > MIN_LIKENESS
        distance = np.linalg.norm(moved - self.corners, axis=1)
        still, shifted = is_found & (distance <= MAX_SHIFT), is_found & (distance > MAX_SHIFT)
        if self._is_bumped(moved, shifted, int(still.sum())):
            return False
        # In a bare room nearly all corners are on the teacher and their writing, but the room's long lines remain.
        alike = (self.lines * _lines(outline)).sum(1)
        return bool(still.mean() >= MIN_STILL_SHARE or (alike.min() > LINES_ALIKE[0] and alike.mean() > LINES_ALIKE[1]))

    def _is_bumped(self, moved: np.ndarray, shifted: np.ndarray, still_count: int) -> bool:
        """A logo or an inset stays put through a bump. The room moves as one, and is wider than a person."""
        if shifted.sum() <= max(still_count, 3):
            return False
        _, as_one = cv2.estimateAffinePartial2D(self.corners[shifted], moved[shifted], ransacReprojThreshold=1)
        together = self.corners[shifted][as_one.ravel() > 0]
        return bool(len(together) > max(still_count, 3) and np.ptp(together[:, 0]) > PERSON_WIDTH * OUTLINE_SIZE[0])


def outline_of(picture: np.ndarray) -> np.ndarray:
    """A small grey picture with its lighting evened out, so that dimming the room changes nothing."""
    grey = cv2.cvtColor(shrink(picture, *OUTLINE_SIZE), cv2.COLOR_RGB2GRAY).astype(np.float32)
    detail = cv2.GaussianBlur(grey, (0, 0), 0.8) - cv2.blur(grey, (15, 15))
    contrast = cv2.blur(np.abs(detail), (31, 31)) + 2
    return np.clip(128 + 40 * detail / contrast, 0, 255).astype(np.uint8)


def find_shots(
    source: Source, on_progress: Callable[[float], None], step_ms: int = SAMPLE_MS
) -> tuple[list[Shot], list[np.ndarray]]:
    """The steady shots, to within `step_ms`, and each framing's outline. Time while the camera moves is in no shot."""
    duration_ms = source.media.duration_ms
    framings: list[Framing] = []
    recent: list[int] = []
    seen: dict[int, int] = {}

    def moments(every_ms: int) -> list[int]:
        return sorted({*range(0, duration_ms, max(every_ms, step_ms)), (duration_ms - 1) // step_ms * step_ms})

    def outlines(times: list[int], slack_ms: int = SAMPLE_MS) -> Iterator[tuple[int, np.ndarray]]:
        for time, picture in read_pictures(source, times, slack_ms, 2 * OUTLINE_SIZE[0]):
            on_progress(max([time, *seen]) / duration_ms)
            yield time, outline_of(picture)

    def scan(times: list[int]) -> None:
        for time, outline in outlines(times):
            known = next((index for index in recent[:REMEMBERED] if framings[index].holds(outline)), None)
            if known is None:
                known = len(framings)
                framings.append(Framing(outline))
            recent[:] = [known, *(index for index in recent[:REMEMBERED] if index != known)]
            seen[time] = known

    is_long = duration_ms > FIXED_AFTER * FIXED_SCAN_MS
    if is_long and (fixed := _fixed_framing(outlines(moments(FIXED_SCAN_MS), ANY_KEYFRAME_MS))):
        return [Shot(0, duration_ms, 0)], [fixed.outline]
    scan(moments(SCAN_MS))
    for before, after in pairwise(sorted(seen)):
        if seen[before] != seen[after]:
            recent[:] = [seen[before], seen[after]]
            scan(list(range(before + step_ms, after, step_ms)))

    shots = _runs(seen, duration_ms)
    held_ms = np.bincount([s.framing for s in shots], [s.end_ms - s.start_ms for s in shots], len(framings))
    kept = np.flatnonzero(held_ms >= min(MIN_FRAMING_MS, duration_ms / 3)).tolist()
    steady = [Shot(s.start_ms, s.end_ms, kept.index(s.framing)) for s in shots if s.framing in kept]
    return steady, [framings[index].outline for index in kept]


def _fixed_framing(outlines: Iterator[tuple[int, np.ndarray]]) -> Framing | None:
    first = next((Framing(outline) for _, outline in outlines), None)
    return first if first and all(first.holds(outline) for _, outline in outlines) else None


def _runs(seen: dict[int, int], duration_ms: int) -> list[Shot]:
    runs = [(framing, list(times)) for framing, times in groupby(sorted(seen), seen.__getitem__)]
    ends = [times[0] for _, times in runs[1:]] + [duration_ms]
    return [Shot(times[0], end, framing) for (framing, times), end in zip(runs, ends, strict=False)]


def _lines(outline: np.ndarray) -> np.ndarray:
    """The upright and the level edges, smoothed along their length, as two unit vectors."""
    grey = outline.astype(np.float32)
    edges = [
        cv2.blur(cv2.Sobel(grey, -1, *order), size).ravel() for order, size in (((1, 0), (2, 31)), ((0, 1), (31, 2)))
    ]
    return edges / (np.linalg.norm(edges, axis=1, keepdims=True) + 1e-6)


def _patches(outline: np.ndarray, points: np.ndarray) -> np.ndarray:
    """Each point's surroundings as a unit vector without its mean: (points, PATCH * PATCH)."""
    patches = np.array([cv2.getRectSubPix(outline, (PATCH, PATCH), point) for point in points.tolist()], np.float32)
    patches = patches.reshape(-1, PATCH * PATCH)
    patches -= patches.mean(1, keepdims=True)
    return patches / (np.linalg.norm(patches, axis=1, keepdims=True) + 1e-6)
