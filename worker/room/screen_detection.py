"""Finds screens: closed outlines in which print is replaced, or which give light and show print. In pixels.

Outlines compete by a score, and `Thresholds` says which of the winners are screens. benchmarks/screens.py tests those.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from worker.models.boxes import intersection_areas, sizes
from worker.room.outlines import Outlines, find_outlines
from worker.room.print_changes import PrintChanges, find_print
from worker.room.quads import all_sides, mask_of

MAX_SCREENS, MAX_CANDIDATES = 3, 6

# An outline's score in one picture
LIGHT_WEIGHT = 0.5  # beside changing print, which walls and windows lack
CLOSURE_POWER = 1.5  # a missing side costs more than taking in another thing gains
DIVISION_COST, DIVISION_POWER = 0.4, 4  # of an edge down the middle, which counts only if it runs all the way
AREA_POWER = 0.3  # an outline gains by taking in a title bar or a margin, and loses by taking in the wall
USUAL_SHAPES = (1.1, 1.8)  # width over height, beyond which the score falls in proportion
BRIGHTEST_QUANTILE = 0.98  # of a picture: lamps aside
SAMPLES_A_SIDE = 10

# Between outlines
VOTE_POWER = 3  # an outline that fits some pictures well beats one that fits all of them in part
RIVAL_OVERLAP, NESTED_OVERLAP = 0.15, 0.7  # of the smaller box

# What is measured of a candidate
INSIDE = 0.85  # a scale for `mask_of` that leaves out its edges
GROUND_QUANTILE = 0.25  # of its brightness: a screen is lit all over, and a wall with things on it is not
WHITE_QUANTILE = 0.92  # of the brightness in the rest of the room
SHINE_DARK_OFFSET = 5  # grey levels, so that no ratio divides by zero
SATURATED = 247  # grey levels
BUSY_QUANTILE = 0.9  # of the pictures, since a deck may rest for most of them
MIN_PRINT = 0.04  # of a surface: a word or two
LIT_SCORE_SHARE = 0.7  # of the least score, for a lit slide: one that stays up scores by its light alone


@dataclass(frozen=True)
class Candidate:
    quad: np.ndarray
    score: float  # what it adds to the better candidates
    shine: float  # how many times it outshines the room's white things
    printed: float  # the share of it that shows print
    replaced: float  # the share in which print goes while as much comes
    added: float  # the share by which its print usually grows from one picture to the next

    @property
    def is_filling_up(self) -> bool:
        """As a board does while someone writes on it: far more comes than goes."""
        return self.added > max(MIN_PRINT, 2 * self.replaced)


@dataclass(frozen=True)
class Thresholds:
    """The least of each of a candidate's measures."""

    score: float
    replaced: float
    shine: float


THRESHOLDS = Thresholds(score=0.15, replaced=0.1, shine=1.1)


def choose_screens(candidates: Sequence[Candidate], least: Thresholds = THRESHOLDS) -> list[Candidate]:
    """Those that are screens, in the same order. A window or a bare canvas has no print, and a poster no light."""

    def is_screen(candidate: Candidate) -> bool:
        if candidate.shine > least.shine and candidate.printed > MIN_PRINT:
            return candidate.score > LIT_SCORE_SHARE * least.score
        return candidate.replaced > least.replaced and candidate.score > least.score

    return list(filter(is_screen, candidates))[:MAX_SCREENS]


def find_candidates(pictures: Sequence[np.ndarray], hidden: Sequence[np.ndarray], room: np.ndarray) -> list[Candidate]:
    """The best first. `hidden` masks what each RGB picture does not show, and `room` is their usual picture."""
    outlines = find_outlines(pictures, hidden, room)
    if not len(outlines.quads):
        return []
    changes = find_print(pictures, hidden)
    elected = _elect(outlines.quads, _scores(outlines, pictures, changes))
    # A second screen is not one of the room's white things.
    strong = [quad for quad, score in elected if 2 * score > elected[0][1]]
    is_room = ~np.any([mask_of(quad, room.shape) for quad in strong], 0)
    candidates = []
    for quad, score in elected:
        inside = mask_of(quad, room.shape, INSIDE)
        rest = is_room & ~mask_of(quad, room.shape)
        shine = np.median([_shine(picture, inside, rest) for picture in pictures])
        shown, come, gone = (masks[:, inside].mean(1) for masks in (changes.shown, changes.come, changes.gone))
        printed, replaced = (np.quantile(shares, BUSY_QUANTILE) for shares in (shown, np.minimum(come, gone)))
        candidates.append(Candidate(quad, score, *map(float, (shine, printed, replaced, np.median(come - gone)))))
    return candidates


def _scores(outlines: Outlines, pictures: Sequence[np.ndarray], changes: PrintChanges) -> np.ndarray:
    """(pictures, outlines) high for a large, closed outline of a slide's shape, full of light or of changing print."""
    quads = outlines.quads
    widths, heights = all_sides(quads)
    narrowest, widest = USUAL_SHAPES
    wide_enough = np.where(outlines.is_cut, 1, widths / heights / narrowest)
    shape = np.minimum(wide_enough, widest * heights / widths).clip(max=1)
    size = (widths * heights / changes.shown[0].size) ** AREA_POWER

    points = _points_in(quads)
    change = _mean_at(np.sqrt((changes.come | changes.gone).mean(0)), points)
    light = np.array([_mean_at(_light(picture), points) for picture in pictures])
    wholeness = outlines.closure**CLOSURE_POWER * (1 - DIVISION_COST * outlines.division**DIVISION_POWER)
    return wholeness * (change + LIGHT_WEIGHT * light) * shape * size


def _points_in(quads: np.ndarray) -> np.ndarray:
    """(quads, points, 2) an even grid over each."""
    steps = (np.arange(SAMPLES_A_SIDE) + 0.5) / SAMPLES_A_SIDE
    across, down = (fractions.ravel() for fractions in np.meshgrid(steps, steps))
    weights = np.column_stack([(1 - across) * (1 - down), across * (1 - down), across * down, (1 - across) * down])
    return (weights @ quads).astype(np.float32)


def _mean_at(values: np.ndarray, points: np.ndarray) -> np.ndarray:
    smooth = cv2.blur(values.astype(np.float32), (SAMPLES_A_SIDE, SAMPLES_A_SIDE))
    return cv2.remap(smooth, points[..., 0], points[..., 1], cv2.INTER_LINEAR).mean(1)


def _light(picture: np.ndarray) -> np.ndarray:
    """From 0 to 1, with the camera's gamma roughly undone. Red is left out: rooms are warm, and projectors are not."""
    brightness = np.maximum(picture[..., 1], picture[..., 2])
    return (brightness / (np.quantile(brightness, BRIGHTEST_QUANTILE) + 1)).clip(max=1) ** 2


def _elect(quads: np.ndarray, scores: np.ndarray) -> list[tuple[np.ndarray, float]]:
    """Quads with their scores, best first. Where two overlap, each counts only in the pictures that it fits better.

    So a projection that moves about a wide canvas is found in each of its places.
    """
    boxes = np.hstack([quads.min(1), quads.max(1)])
    areas = sizes(boxes).prod(1)
    votes = scores**VOTE_POWER
    taken = np.zeros_like(votes)
    elected: list[tuple[np.ndarray, float]] = []
    while len(elected) < MAX_CANDIDATES:
        gains = (votes - taken).clip(min=0).mean(0)
        best = gains.argmax()
        if elected and not gains[best]:
            break
        elected.append((quads[best], float(gains[best] ** (1 / VOTE_POWER))))
        overlap = intersection_areas(boxes, boxes[best]) / np.minimum(areas, areas[best])
        taken = np.maximum(taken, votes[:, [best]] * (overlap > RIVAL_OVERLAP))
        votes[:, overlap > NESTED_OVERLAP] = 0
    return elected


def _shine(picture: np.ndarray, inside: np.ndarray, rest: np.ndarray) -> float:
    """How many times a surface outshines the white things in the rest of the room, in green or in blue."""
    if not rest.any():
        return 0
    ground = np.quantile(picture[inside], GROUND_QUANTILE, axis=0)
    white = np.quantile(picture[rest], WHITE_QUANTILE, axis=0)
    red, *others = (ground + SHINE_DARK_OFFSET) / (white + SHINE_DARK_OFFSET)
    # In a bright room both are too bright to measure, and a screen's light shows only in being bluer.
    is_saturated = ground[1:].max() > SATURATED
    return float(max(others) / (min(red, 1) if is_saturated else 1))
