"""Finds screens and boards from a few looks at the room, with no need for an empty one."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np

from app.timeline.model import Box
from worker.models.boxes import overlaps, sizes
from worker.room.excluded import blank_mask, filled_in
from worker.room.quads import bounds, fit_quad, is_upright, mask_of, sides, straighten
from worker.room.snapshots import Snapshot

MAX_SCREENS, MAX_BOARDS = 3, 4
MIN_AREA = 0.018  # of the picture
MAX_SCREEN_AREA = 0.62
SCREEN_LOOKS = 8
SAME_OUTLINE = 0.88  # intersection over union
MIN_VOTES = 0.04  # of the clearest screen's
MIN_FILL = 0.9  # of a quad, by the outline that it was fitted to
SCREEN_SHAPES = (0.85, 2.3)  # width over height, as the camera sees it
CUT_SCREEN_SHAPES = (0.3, 6)  # of one that ends at an excluded area, which may hide two thirds of it
MIN_EDGE_CONTRAST = 0.1  # a screen's fall in brightness across its edges, as a share of its own
# A screen gives light, so it outshines the room's white things, or is bluer than they are. A whiteboard is neither.
OUTSHINES, BLUER = 1.2, 1.1
SURE_SHINE = 2.2  # below this, a whiteboard on a darker wall looks the same
BOARD_EDGE = (4, 9)  # Lab levels between neighbouring pixels, in the dark and in the light
BLACKBOARD_LIGHTNESS, WHITEBOARD_CHROMA = 115, 24  # Lab levels
MIN_BOARD_HEIGHT = 0.08  # of the picture


class Surfaces(NamedTuple):
    """Quads as fractions of the picture. What may be either is in both lists, and its use decides."""

    screens: list[np.ndarray]  # the brightest first
    boards: list[np.ndarray]


def find_surfaces(looks: Sequence[Snapshot], excluded: Sequence[Box] = ()) -> Surfaces:
    """Each surface whole, even where one of the `excluded` areas blanks a part of it."""
    looks = [replace(look, small=filled_in(look.small, excluded)) for look in looks]
    (usual, lit), is_unseen = _backgrounds(looks, (0.5, 0.75))  # lit pixels outvote text and dark slides
    some = looks[:: -(-len(looks) // SCREEN_LOOKS)]
    rooms = [usual, lit, *(np.where(_people_mask(look)[..., None], usual, look.small) for look in some)]
    screens = _screens(rooms, blank_mask(excluded, usual.shape))
    doubtful = [quad for quad, shine in screens if shine < SURE_SHINE and _is_in_reach(quad, looks)]
    for quad, _ in screens:
        is_unseen |= mask_of(quad, usual.shape, 1.03)
    boards = [*_boards(usual, is_unseen, looks), *doubtful]

    def as_fractions(quads: list[np.ndarray]) -> list[np.ndarray]:
        return [np.clip((quad + 0.5) / usual.shape[1::-1], 0, 1) for quad in quads]

    return Surfaces(as_fractions([quad for quad, _ in screens]), as_fractions(boards))


def _backgrounds(looks: Sequence[Snapshot], quantiles: Sequence[float]) -> tuple[list[np.ndarray], np.ndarray]:
    """The room without its people at each quantile of brightness, and where no look shows it."""
    is_hidden = np.array([_people_mask(look) for look in looks])
    is_unseen = np.logical_and.reduce(is_hidden)
    is_hidden &= ~is_unseen
    ordered = np.sort(np.where(is_hidden[..., None], np.uint8(255), [look.small for look in looks]), 0)
    ranks = [(quantile * ((~is_hidden).sum(0) - 1)).round().astype(int) for quantile in quantiles]
    return [np.take_along_axis(ordered, rank[None, ..., None], 0)[0] for rank in ranks], is_unseen


def _screens(rooms: list[np.ndarray], is_blank: np.ndarray) -> list[tuple[np.ndarray, float]]:
    """Each screen with how many times it outshines the room's white things. The pictures vote on the outlines."""
    found = [(index, *outline) for index, room in enumerate(rooms) for outline in _outlines(room, is_blank)]
    if not found:
        return []
    room_of, contrast, quads = (np.array(column) for column in zip(*found, strict=True))
    boxes = np.array([bounds(quad) for quad in quads])
    overlap, area = overlaps(boxes, boxes), sizes(boxes).prod(1)
    support = (overlap > SAME_OUTLINE) * contrast
    votes = sum(support[:, room_of == index].max(1) for index in set(room_of)) * np.sqrt(area)
    # A wide canvas that is lit only in part must lose to that part.
    votes *= [
        np.quantile(straighten(rooms[i], quad / rooms[i].shape[1::-1], (12, 12))[..., 1:].max(-1), 0.25)
        for i, quad in zip(room_of, quads, strict=True)
    ]
    taken = np.zeros(rooms[0].shape[:2], bool)
    chosen = []
    for best in np.argsort(-votes):
        if (taken & mask_of(quads[best], taken.shape, 0.9)).any() or votes[best] < MIN_VOTES * votes.max():
            continue
        # A dark title bar makes a strong edge of its own, inside the true one.
        is_rival = (overlap[best] > 0.75) & (votes > 0.6 * votes[best])
        whole = np.where(is_rival, area * contrast**0.15, 0).argmax()
        taken |= mask_of(quads[whole], taken.shape)
        chosen.append(whole)
    shines = [(quads[i], _shine(rooms[room_of[i]], mask_of(quads[i], taken.shape, 0.9), ~taken)) for i in chosen]
    return sorted((screen for screen in shines if screen[1]), key=lambda screen: -screen[1])[:MAX_SCREENS]


def _outlines(room: np.ndarray, is_blank: np.ndarray) -> Iterator[tuple[float, np.ndarray]]:
    """Bright quads with their contrast. Projectors are blue and rooms are warm, so colour outlines them too."""
    blueness = cv2.addWeighted(room[..., 2], 2, room[..., 0], -1.2, 20)
    for channel in (np.maximum(room[..., 1], room[..., 2]), blueness):
        light = cv2.morphologyEx(cv2.GaussianBlur(channel, (3, 3), 0), cv2.MORPH_CLOSE, np.ones((3, 3)))
        for quad in _bright_quads(light):
            if _is_screen_shaped(quad, is_blank) and (contrast := _edge_contrast(light, quad)) > MIN_EDGE_CONTRAST:
                yield contrast, quad


def _is_screen_shaped(quad: np.ndarray, is_blank: np.ndarray) -> bool:
    is_cut = is_blank.any() and (is_blank & mask_of(quad, is_blank.shape, 1.05)).any()
    narrowest, widest = CUT_SCREEN_SHAPES if is_cut else SCREEN_SHAPES
    width, height = sides(quad)
    return is_upright(quad) and narrowest < width / height < widest


def _boards(room: np.ndarray, is_unseen: np.ndarray, looks: Sequence[Snapshot]) -> list[np.ndarray]:
    """Plain, upright, dark or white areas. A wall may pass for one, and does no harm: nothing gets written on it."""
    lab = cv2.cvtColor(room, cv2.COLOR_RGB2LAB)
    # Each look is judged alone: joining looks that were lit differently would leave seams.
    votes = sum(np.where(_is_plain(look.small), 1, -1) * ~_people_mask(look) for look in looks)
    is_plain = (np.asarray(votes) >= 0) & ~is_unseen
    count, regions, stats, _ = cv2.connectedComponentsWithStats(is_plain.astype(np.uint8), connectivity=4)
    boards = []
    for region in range(1, count):
        if stats[region, cv2.CC_STAT_AREA] < 0.5 * MIN_AREA * is_plain.size:
            continue
        is_member = regions == region
        fitted = fit_quad(cv2.findNonZero(is_member.astype(np.uint8)))
        if fitted is None or fitted[1] < MIN_FILL - 0.05:
            continue
        inside = mask_of(fitted[0], room.shape, 0.9) & ~is_unseen
        if is_member.sum() > 0.55 * inside.sum() and _looks_like_board(fitted[0], lab[is_member], len(lab)):
            fill = (is_member & inside).sum() / max(1, (is_plain & inside).sum())
            boards.append((fill, (inside & ~is_plain).sum() + 0.05 * is_member.sum(), fitted[0]))
    # The outline of a wall takes in the board that hangs on it, and is the worse filled for that.
    taken, distinct = np.zeros(is_plain.shape, bool), []
    for _, marks, quad in sorted(boards, key=lambda board: -board[0]):
        mask = mask_of(quad, room.shape, 0.9)
        if (taken & mask).sum() < 0.05 * mask.sum() and _is_in_reach(quad, looks):
            taken |= mask
            distinct.append((marks, quad))
    return [quad for _, quad in sorted(distinct, key=lambda board: -board[0])[:MAX_BOARDS]]


def _is_plain(picture: np.ndarray) -> np.ndarray:
    lab = cv2.cvtColor(cv2.medianBlur(picture, 3), cv2.COLOR_RGB2LAB)
    edges = cv2.morphologyEx(lab, cv2.MORPH_GRADIENT, np.ones((3, 3))).max(-1)
    return edges <= np.clip(0.12 * lab[..., 0], *BOARD_EDGE)


def _looks_like_board(quad: np.ndarray, colours: np.ndarray, picture_height: int) -> bool:
    width, height = sides(quad)
    lightness, *tint = np.median(colours, 0)
    is_dark_or_white = lightness < BLACKBOARD_LIGHTNESS or np.hypot(*(np.array(tint) - 128)) < WHITEBOARD_CHROMA
    return bool(
        is_dark_or_white and is_upright(quad) and height > MIN_BOARD_HEIGHT * picture_height and width > 0.3 * height
    )


def _is_in_reach(quad: np.ndarray, looks: Sequence[Snapshot]) -> bool:
    """Floors lie below everyone's shoulders, and ceilings above everyone's head."""
    people = np.vstack([look.people * len(look.small) / look.size[1] for look in looks])
    tops, heights = people[:, 1], sizes(people)[:, 1]
    return not len(people) or bool(((tops + 0.3 * heights > quad[:, 1].min()) & (tops < quad[:, 1].max())).any())


def _bright_quads(light: np.ndarray) -> Iterator[np.ndarray]:
    for level in np.r_[np.geomspace(20, 200, 26), 210:255:8]:
        is_lit = cv2.morphologyEx((light > level).astype(np.uint8), cv2.MORPH_OPEN, np.ones((3, 3)))
        for contour in cv2.findContours(is_lit, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
            area = cv2.contourArea(contour)
            if MIN_AREA < area / light.size < MAX_SCREEN_AREA and (fitted := fit_quad(contour)):
                quad, fill = fitted
                if fill > MIN_FILL and area > 0.78 * cv2.contourArea(quad):
                    yield quad


def _edge_contrast(light: np.ndarray, quad: np.ndarray) -> float:
    """Mostly the weakest side's. A side that the picture's edge makes says nothing."""
    contrasts = []
    for start, end in zip(quad, np.roll(quad, -1, 0), strict=True):
        along = start + np.linspace(0.08, 0.92, 24)[:, None] * (end - start)
        outward = 4 * np.array([end[1] - start[1], start[0] - end[0]]) / np.linalg.norm(end - start)
        inner, outer = ((along + sign * outward).round().astype(int) for sign in (-1, 1))
        is_inside = ((outer >= 0) & (outer < light.shape[::-1]) & (inner >= 0) & (inner < light.shape[::-1])).all(1)
        if is_inside.mean() > 0.5:
            bright, dark = (
                light[points[is_inside, 1], points[is_inside, 0]].astype(float) for points in (inner, outer)
            )
            contrasts.append(np.median((bright - dark) / (bright + 10)))
    return 0.7 * min(contrasts) + 0.3 * float(np.mean(contrasts)) if len(contrasts) >= 2 else 0


def _shine(room: np.ndarray, is_screen: np.ndarray, is_rest: np.ndarray) -> float:
    """0 for a surface that gives no light."""
    rest = room[is_rest].astype(float) + 5
    brightness = rest[:, 1:].max(-1)
    white = rest[brightness >= np.quantile(brightness, 0.85)].mean(0)
    own = np.median(room[is_screen], 0) + 5
    shine, blueness = own[1:].max() / white[1:].max(), (own[1:].mean() / own[0]) / (white[1:].mean() / white[0])
    if own[1:].max() > 252 and blueness > BLUER:  # too bright for the camera to measure
        return SURE_SHINE
    return float(shine) if shine > OUTSHINES or (shine > 0.95 and blueness > BLUER) else 0


def _people_mask(look: Snapshot) -> np.ndarray:
    mask = np.zeros(look.small.shape[:2], bool)
    for x0, y0, x1, y1 in np.maximum(look.people * len(mask) / look.size[1] + [-2, -2, 3, 3], 0).astype(int):
        mask[y0:y1, x0:x1] = True
    return mask
