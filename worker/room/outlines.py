"""Finds the upright quads that straight edges enclose, whichever side of an edge is the brighter. In pixels.

A line is (offset, slope): y = offset + slope * x. Upright lines are level ones of the transposed picture.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np
from scipy.ndimage import uniform_filter1d
from skimage import exposure

from worker.room.quads import MAX_LEAN, MAX_SLOPE, all_sides

DARK_OFFSET = 20  # grey levels, so that noise in the dark is no contrast
EDGE_CONTRAST = 0.06  # a step in log brightness that counts as half an edge
UNSEEN_SUPPORT = 0.7  # for a side behind someone or past the picture's edge: less than an edge, more than none
MIN_SIDE_SHARE = 0.1  # of the picture's shorter side: no slide can be read on less
SHAPES = (0.85, 2.1)  # width over height: from 4:3 seen at 50 degrees to a little over 16:9
CUT_SHAPES = (0.3, 6)  # of one that has a side out of sight
SAME_LINE_PIXELS = 3  # as far as a lens bends an edge
STEP_PIXELS = 3  # across which an edge's contrast is measured
MIN_SEGMENT_PIXELS = 15  # along which an edge keeps its sign, as print and noise do not
MAX_UNSEEN_SIDES = 2
MIDDLE_SHARE = 0.5  # of an outline's width: a slide's side bar ends short of it
MAX_LINES, MAX_OUTLINES = 32, 4000  # lines in each direction; both bound the work
SIZE_POWER = 0.25


@dataclass(frozen=True)
class Outlines:
    quads: np.ndarray  # (outlines, 4, 2)
    closure: np.ndarray  # (pictures, outlines) from 0 to 1: how fully edges run along all four sides
    division: np.ndarray  # likewise, how fully one runs down the middle, as between two screens or two panes
    is_cut: np.ndarray  # (outlines,) whether its left or right side is out of sight


@dataclass(frozen=True)
class _Enclosures:
    """Quads between level and upright lines. `xs` and `ys` are (level lines, upright lines): where those cross."""

    xs: np.ndarray
    ys: np.ndarray
    lines: np.ndarray  # (4, quads) the indices of the top, bottom, left and right ones

    def only(self, kept: np.ndarray) -> "_Enclosures":
        return replace(self, lines=self.lines[:, kept])

    def quads(self) -> np.ndarray:
        top, bottom, left, right = self.lines
        return np.dstack([self.xs, self.ys])[[top, top, bottom, bottom], [left, right, right, left]].swapaxes(0, 1)

    def by_side(self, across: np.ndarray, down: np.ndarray) -> np.ndarray:
        """(4, quads) in the order of `lines`: the means of values along the level lines and the upright ones."""
        top, bottom, left, right = self.lines
        level = [_mean_between(across, line, self.xs[line, left], self.xs[line, right]) for line in (top, bottom)]
        upright = [_mean_between(down, line, self.ys[top, line], self.ys[bottom, line]) for line in (left, right)]
        return np.array(level + upright)

    def division(self, down: np.ndarray) -> np.ndarray:
        """(quads,) the most support that an upright line has on its way through the middle of each."""
        top, bottom, left, right = self.lines
        line = np.arange(len(down))[:, None]
        place = (self.xs[top, line] - self.xs[top, left]) / (self.xs[top, right] - self.xs[top, left])
        support = _mean_between(down, line, self.ys[top, line], self.ys[bottom, line])
        return (support * (np.abs(place - 0.5) < MIDDLE_SHARE / 2)).max(0)


def _log_levels(picture: np.ndarray) -> np.ndarray:
    """Differences of these are contrasts, which do not depend on the exposure."""
    return cv2.log(picture.astype(np.float32) + DARK_OFFSET)


def find_outlines(pictures: Sequence[np.ndarray], hidden: Sequence[np.ndarray], room: np.ndarray) -> Outlines:
    """The best closed. `hidden` masks what each RGB picture does not show, and `room` is their usual picture."""
    height, width = room.shape[:2]
    # The mean also has the edges that only a few of the pictures show.
    segments = np.vstack([_segments(room), _segments(np.asarray(np.mean(pictures, 0, np.float32)))])
    level, upright = _lines(segments, MAX_SLOPE, height), _lines(segments[..., ::-1], MAX_LEAN, width)
    across, down = np.zeros((len(pictures), len(level), width)), np.zeros((len(pictures), len(upright), height))
    for index, (picture, is_hidden) in enumerate(zip(pictures, hidden, strict=True)):
        levels = cv2.GaussianBlur(_log_levels(picture), (0, 0), 1)
        across[index] = _support(levels, is_hidden, level)
        down[index] = _support(levels.swapaxes(0, 1), is_hidden.T, upright)

    found = _enclosures(level, upright, MIN_SIDE_SHARE * min(height, width))
    never_seen = np.logical_and.reduce(np.isnan(across)), np.logical_and.reduce(np.isnan(down))
    found = found.only(_is_screen_shaped(found.quads(), found.by_side(*never_seen) > 0.5))
    seen_down = np.nan_to_num(down)
    across, down = _with_unseen(across), _with_unseen(down)
    # Furniture closes many small outlines, which must not crowd out the large ones.
    promise = found.by_side(across.mean(0), down.mean(0)).prod(0) * np.add(*all_sides(found.quads())) ** SIZE_POWER
    found = found.only(np.argsort(-promise)[:MAX_OUTLINES])
    closure = [found.by_side(*supports).prod(0) for supports in zip(across, down, strict=True)]
    division = [found.division(support) for support in seen_down]
    is_cut = found.by_side(*never_seen)[2:].max(0) > 0.5
    return Outlines(found.quads(), np.array(closure), np.array(division), is_cut)


def _with_unseen(support: np.ndarray) -> np.ndarray:
    """(pictures, lines, length) without NaN. Behind a person there is no more of an edge than other pictures show."""
    return np.where(np.isnan(support), np.fmin(np.fmax.reduce(support), UNSEEN_SUPPORT), support)


def _is_screen_shaped(quads: np.ndarray, is_unseen: np.ndarray) -> np.ndarray:
    """`is_unseen` is (4, quads): the top, bottom, left and right sides."""
    widths, heights = all_sides(quads)
    narrowest = np.where(is_unseen[2:].any(0), CUT_SHAPES[0], SHAPES[0])
    widest = np.where(is_unseen[:2].any(0), CUT_SHAPES[1], SHAPES[1])
    return (widths > narrowest * heights) & (widths < widest * heights) & (is_unseen.sum(0) <= MAX_UNSEEN_SIDES)


def _segments(picture: np.ndarray) -> np.ndarray:
    """(segments, 2, 2) the ends of the straight edges in red and in blue: a projector's light differs in colour too."""
    stretched = exposure.rescale_intensity(_log_levels(picture), out_range=np.uint8)  # type: ignore[no-untyped-call]
    detector = cv2.createLineSegmentDetector(scale=0.5, quant=1)  # for soft, faint edges
    found = [detector.detect(cv2.extractChannel(stretched, channel))[0] for channel in (0, 2)]
    return np.vstack([np.zeros((0, 2, 2)), *(ends.reshape(-1, 2, 2) for ends in found if ends is not None)])


def _lines(segments: np.ndarray, max_slope: float, height: int) -> np.ndarray:
    """(lines, 2) through the longest of the nearly level segments, and along the picture's top and bottom."""
    runs, rises = np.abs(segments[:, 1] - segments[:, 0]).T
    is_free = (runs > MIN_SEGMENT_PIXELS) & (rises < max_slope * runs)
    lines = [(0.0, 0.0), (height - 1.0, 0.0)]
    for index in np.argsort(-runs):
        if not is_free[index] or len(lines) == MAX_LINES:
            continue
        slope, offset = np.polyfit(segments[index, :, 0], segments[index, :, 1], 1)
        misses = np.abs(offset + slope * segments[..., 0] - segments[..., 1]).max(1)
        is_on_line = is_free & (misses < SAME_LINE_PIXELS)
        xs, ys = segments[is_on_line].reshape(-1, 2).T
        slope, offset = np.polyfit(xs, ys, 1, w=runs[is_on_line].repeat(2))
        lines.append((offset, slope))
        is_free &= ~is_on_line
    return np.array(lines)


def _enclosures(level: np.ndarray, upright: np.ndarray, min_side: float) -> _Enclosures:
    """Every quad between these lines whose sides are long enough."""
    (y_offset, slope), (x_offset, lean) = level.T[..., None], upright.T
    xs = (x_offset + lean * y_offset) / (1 - lean * slope)
    ys = y_offset + slope * xs
    is_tall = (ys[None] - ys[:, None]) > min_side  # (top, bottom, upright line)
    is_wide = (xs[:, None] - xs[..., None]) > min_side  # (level line, left, right)
    is_large = is_tall[..., None] & is_tall[:, :, None] & is_wide[:, None] & is_wide[None]
    return _Enclosures(xs, ys, np.array(np.nonzero(is_large)))


def _support(levels: np.ndarray, is_hidden: np.ndarray, lines: np.ndarray) -> np.ndarray:
    """(lines, width) from 0 to 1, how clearly an edge follows each level line at each x. NaN where it is unseen."""
    height, width = is_hidden.shape
    xs = np.arange(width)
    ys = (lines[:, :1] + lines[:, 1:] * xs).round().astype(int)
    offsets = np.arange(-SAME_LINE_PIXELS - 1, SAME_LINE_PIXELS + 2)[:, None, None]
    rows = np.clip(ys + offsets, 0, height - 1)
    strips = levels[rows, xs]
    steps = uniform_filter1d(strips[STEP_PIXELS:] - strips[:-STEP_PIXELS], MIN_SEGMENT_PIXELS, axis=2)
    contrast = np.abs(steps).max(0).max(-1)
    support = contrast**2 / (contrast**2 + EDGE_CONTRAST**2)
    is_unseen = (ys <= 0) | (ys >= height - 1) | is_hidden[rows, xs].any(0)
    return np.where(is_unseen, np.nan, support)


def _mean_between(values: np.ndarray, lines: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """The mean of `values` (lines, length) along a stretch of each of these lines. Past its ends they count as 0."""
    sums = np.pad(values.cumsum(1), ((0, 0), (1, 0)))
    first, last = (np.clip(place, 0, values.shape[1]).astype(int) for place in (starts, ends))
    return (sums[lines, last] - sums[lines, first]) / (ends.astype(int) - starts.astype(int)).clip(min=1)
