"""Finds lit screens: bright or blue quads on which several pictures of the room agree. Quads are in pixels.

Brightness is that of green or blue, whichever is greater: projectors are blue, and rooms are warm.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from worker.models.boxes import overlaps, sizes
from worker.room.quads import INTERIOR, bounds, fit_quad, is_upright, mask_of, sides, straighten

MAX_SCREENS = 3

# Outlines
THRESHOLDS = np.r_[np.geomspace(20, 200, 26), 210:255:8]  # grey levels at which a picture is cut into lit and unlit
BLUE_WEIGHT, RED_WEIGHT, BLUENESS_OFFSET = 2, -1.2, 20  # of a channel in which a projector's light stands out
AREA_SHARES = (0.018, 0.62)  # of the picture
MIN_HULL_FILL, MIN_CONTOUR_FILL = 0.9, 0.78  # of a quad: someone's head may take a bite out of the contour
SCREEN_SHAPES = (0.85, 2.3)  # width over height, as the camera sees it
CUT_SCREEN_SHAPES = (0.3, 6)  # of one that ends at an excluded area, which may hide two thirds of it
CUT_REACH = 1.05  # times a quad's size, within which an excluded area counts as cutting it

# Edges
MIN_EDGE_CONTRAST = 0.1  # a screen's fall in brightness across its edges, as a share of its own
EDGE_SAMPLES = np.linspace(0.08, 0.92, 24)  # fractions of a side, short of its corners
EDGE_OFFSET_PIXELS = 4  # to either side of it
EDGE_DARK_OFFSET = 10  # grey levels, so that noise in the dark is no contrast
WEAKEST_SIDE_WEIGHT, MEAN_SIDE_WEIGHT = 0.7, 0.3
MIN_SIDES = 2  # that lie within the picture

# Votes
SAME_OUTLINE = 0.88  # intersection over union
DIM_QUANTILE, DIM_SAMPLES = 0.25, (12, 12)  # a wide canvas that is lit only in part must lose to that part
MIN_VOTE_SHARE = 0.04  # of the clearest screen's
# A dark title bar makes a strong edge of its own, inside the true one. So among close rivals, area counts most.
RIVAL_OVERLAP, RIVAL_VOTE_SHARE, RIVAL_CONTRAST_POWER = 0.75, 0.6, 0.15

# A screen gives light, so it outshines the room's white things, or is bluer than they are. A whiteboard is neither.
WHITE_QUANTILE = 0.85  # of the brightness in the rest of the room
OUTSHINES, AS_BRIGHT, BLUER = 1.2, 0.95, 1.1  # times the white things
SURE_SHINE = 2.2  # below this, a whiteboard on a darker wall looks the same
SHINE_DARK_OFFSET = 5  # grey levels, so that no ratio divides by zero
SATURATED = 252  # grey levels, with that offset: too bright for the camera to measure


@dataclass(frozen=True)
class Screen:
    quad: np.ndarray
    shine: float  # how many times it outshines the room's white things


@dataclass(frozen=True)
class _Outline:
    quad: np.ndarray
    contrast: float
    room: int  # the index of the picture that shows it


def detect_screens(rooms: list[np.ndarray], is_blank: np.ndarray) -> list[Screen]:
    """The brightest first. `rooms` are RGB pictures without people, and `is_blank` masks the excluded areas."""
    outlines = [
        _Outline(quad, contrast, index)
        for index, room in enumerate(rooms)
        for quad, contrast in _bright_outlines(room, is_blank)
    ]
    if not outlines:
        return []
    elected, is_taken = _elect(outlines, rooms)
    screens = []
    for outline in elected:
        interior = mask_of(outline.quad, is_taken.shape, INTERIOR)
        if shine := _shine(rooms[outline.room], interior, ~is_taken):
            screens.append(Screen(outline.quad, shine))
    return sorted(screens, key=lambda screen: -screen.shine)[:MAX_SCREENS]


def _bright_outlines(room: np.ndarray, is_blank: np.ndarray) -> Iterator[tuple[np.ndarray, float]]:
    """Quads that stand out in brightness or in blueness, each with the contrast at its edges."""
    red, green, blue = room[..., 0], room[..., 1], room[..., 2]
    blueness = cv2.addWeighted(blue, BLUE_WEIGHT, red, RED_WEIGHT, BLUENESS_OFFSET)
    for channel in (np.maximum(green, blue), blueness):
        light = cv2.morphologyEx(cv2.GaussianBlur(channel, (3, 3), 0), cv2.MORPH_CLOSE, np.ones((3, 3)))
        for quad in _lit_quads(light):
            if _is_screen_shaped(quad, is_blank) and (contrast := _edge_contrast(light, quad)) > MIN_EDGE_CONTRAST:
                yield quad, contrast


def _lit_quads(light: np.ndarray) -> Iterator[np.ndarray]:
    smallest, largest = AREA_SHARES
    for threshold in THRESHOLDS:
        is_lit = cv2.morphologyEx((light > threshold).astype(np.uint8), cv2.MORPH_OPEN, np.ones((3, 3)))
        for contour in cv2.findContours(is_lit, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
            area = cv2.contourArea(contour)
            if smallest < area / light.size < largest and (fitted := fit_quad(contour)):
                quad, hull_fill = fitted
                if hull_fill > MIN_HULL_FILL and area > MIN_CONTOUR_FILL * cv2.contourArea(quad):
                    yield quad


def _is_screen_shaped(quad: np.ndarray, is_blank: np.ndarray) -> bool:
    is_cut = is_blank.any() and (is_blank & mask_of(quad, is_blank.shape, CUT_REACH)).any()
    narrowest, widest = CUT_SCREEN_SHAPES if is_cut else SCREEN_SHAPES
    width, height = sides(quad)
    return is_upright(quad) and narrowest < width / height < widest


def _edge_contrast(light: np.ndarray, quad: np.ndarray) -> float:
    """Mostly the weakest side's, or 0 if too few sides can be measured."""
    by_side = [_side_contrast(light, start, end) for start, end in zip(quad, np.roll(quad, -1, 0), strict=True)]
    contrasts = [contrast for contrast in by_side if contrast is not None]
    if len(contrasts) < MIN_SIDES:
        return 0
    return WEAKEST_SIDE_WEIGHT * min(contrasts) + MEAN_SIDE_WEIGHT * float(np.mean(contrasts))


def _side_contrast(light: np.ndarray, start: np.ndarray, end: np.ndarray) -> float | None:
    """None for a side that is mostly the picture's own edge."""
    along = start + EDGE_SAMPLES[:, None] * (end - start)
    outward = EDGE_OFFSET_PIXELS * np.array([end[1] - start[1], start[0] - end[0]]) / np.linalg.norm(end - start)
    inner, outer = (along - outward).round().astype(int), (along + outward).round().astype(int)
    size = light.shape[::-1]
    is_in_picture = ((outer >= 0) & (outer < size) & (inner >= 0) & (inner < size)).all(1)
    if is_in_picture.mean() <= 0.5:
        return None
    inner, outer = inner[is_in_picture], outer[is_in_picture]
    bright, dark = light[inner[:, 1], inner[:, 0]].astype(float), light[outer[:, 1], outer[:, 0]].astype(float)
    return float(np.median((bright - dark) / (bright + EDGE_DARK_OFFSET)))


def _elect(outlines: list[_Outline], rooms: list[np.ndarray]) -> tuple[list[_Outline], np.ndarray]:
    """The best outlines that do not overlap, and a mask of them all. Each picture votes with its own best match."""
    contrasts = np.array([outline.contrast for outline in outlines])
    room_indices = np.array([outline.room for outline in outlines])
    boxes = np.array([bounds(outline.quad) for outline in outlines])
    overlap, areas = overlaps(boxes, boxes), sizes(boxes).prod(1)
    support = np.where(overlap > SAME_OUTLINE, contrasts, 0)
    agreement = sum(support[:, room_indices == index].max(1) for index in set(room_indices))
    votes = agreement * np.sqrt(areas) * [_dim_brightness(rooms[outline.room], outline.quad) for outline in outlines]

    is_taken = np.zeros(rooms[0].shape[:2], bool)
    elected = []
    for best in np.argsort(-votes):
        is_weak = votes[best] < MIN_VOTE_SHARE * votes.max()
        if is_weak or (is_taken & mask_of(outlines[best].quad, is_taken.shape, INTERIOR)).any():
            continue
        is_rival = (overlap[best] > RIVAL_OVERLAP) & (votes > RIVAL_VOTE_SHARE * votes[best])
        whole = outlines[np.where(is_rival, areas * contrasts**RIVAL_CONTRAST_POWER, 0).argmax()]
        is_taken |= mask_of(whole.quad, is_taken.shape)
        elected.append(whole)
    return elected, is_taken


def _dim_brightness(room: np.ndarray, quad: np.ndarray) -> float:
    """The brightness of a quad's dimmer parts."""
    samples = straighten(room, quad / room.shape[1::-1], DIM_SAMPLES)
    return float(np.quantile(samples[..., 1:].max(-1), DIM_QUANTILE))


def _shine(room: np.ndarray, is_screen: np.ndarray, is_rest: np.ndarray) -> float:
    """How many times a surface outshines the white things in the rest of the room, or 0 if it gives no light."""
    rest = room[is_rest].astype(float) + SHINE_DARK_OFFSET
    rest_brightness = rest[:, 1:].max(-1)
    white = rest[rest_brightness >= np.quantile(rest_brightness, WHITE_QUANTILE)].mean(0)
    colour = np.median(room[is_screen], 0) + SHINE_DARK_OFFSET
    brightness = colour[1:].max()
    shine = brightness / white[1:].max()
    is_bluer = _coolness(colour) / _coolness(white) > BLUER
    if brightness > SATURATED and is_bluer:
        return SURE_SHINE
    gives_light = shine > OUTSHINES or (shine > AS_BRIGHT and is_bluer)
    return float(shine) if gives_light else 0


def _coolness(colour: np.ndarray) -> float:
    """Green and blue over red."""
    return colour[1:].mean() / colour[0]
