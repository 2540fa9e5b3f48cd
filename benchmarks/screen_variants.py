"""Harder versions of real stills of a hall. Each takes a lecture's stills and gives new ones, with their screens."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import cv2
import numpy as np

from worker.room.quads import bounds, mask_of, transform

NOISE_LEVELS = 2  # a camera's, in grey levels


@dataclass(frozen=True)
class Still:
    picture: np.ndarray  # RGB
    people: np.ndarray  # (people, 4) pixels
    screens: list[np.ndarray]  # quads in pixels


def dark_slides(stills: list[Still]) -> list[Still]:
    """Light print on a ground that is no brighter than the room's walls."""

    def inverted(still: Still) -> Still:
        picture = still.picture.astype(float)
        is_screen = np.any([np.zeros(picture.shape[:2]), *(mask_of(q, picture.shape) for q in still.screens)], 0)
        wall = np.quantile(picture[~is_screen], 0.7, axis=0)
        paper = cv2.medianBlur(still.picture, 41).astype(float)
        print_ = np.abs(paper - picture).mean(-1, keepdims=True)
        is_inside = cv2.erode(is_screen.astype(np.uint8), np.ones((9, 9)))[..., None]
        picture[is_screen] = (wall * (0.8, 0.9, 1.1) + 1.5 * print_ * is_inside)[is_screen]
        return replace(still, picture=_bytes(picture))

    return [inverted(still) for still in stills]


def washed_out(stills: list[Still]) -> list[Still]:
    """The room's lights are on: all is brighter, and the slides lose half their contrast."""
    return [replace(still, picture=_bytes(255 * (still.picture / 255) ** 0.45)) for still in stills]


def overexposed(stills: list[Still]) -> list[Still]:
    return [replace(still, picture=_bytes(1.8 * still.picture)) for still in stills]


def warm(stills: list[Still]) -> list[Still]:
    """A white balance in which the projector is not blue."""
    return [replace(still, picture=_bytes(still.picture * (1.15, 0.9, 0.65))) for still in stills]


def from_the_side(stills: list[Still]) -> list[Still]:
    height, width = stills[0].picture.shape[:2]
    size = np.array([width, height], np.float32)
    frame = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], np.float32) * size
    seen = np.array([(0.1, 0), (0.9, 0.17), (0.88, 0.85), (0.12, 1.05)], np.float32) * size
    return [_warped(still, cv2.getPerspectiveTransform(frame, seen), (width, height)) for still in stills]


def far_away(stills: list[Still]) -> list[Still]:
    height, width = stills[0].picture.shape[:2]
    halving = np.array([[0.5, 0, width / 4], [0, 0.5, height / 4], [0, 0, 1]])
    return [_warped(still, halving, (width, height)) for still in stills]


def cut_off(stills: list[Still]) -> list[Still]:
    """The top quarter of the screens is out of the picture."""
    _, top, _, bottom = bounds(stills[0].screens[0])
    cut = int(top + (bottom - top) / 4)
    height, width = stills[0].picture.shape[:2]
    return [_warped(still, np.array([[1.0, 0, 0], [0, 1, -cut], [0, 0, 1]]), (width, height - cut)) for still in stills]


def lecturer_in_front(stills: list[Still]) -> list[Still]:
    """A dark figure that hardly leaves a screen's lower corner."""
    left, top, right, bottom = bounds(stills[0].screens[0])
    half_size = np.array([0.13 * (right - left), 0.55 * (bottom - top)])
    changed = []
    for index, still in enumerate(stills):
        centre = np.array([right - half_size[0] * (0.5 + index % 3 / 2), bottom])
        picture = cv2.ellipse(still.picture.copy(), (centre.tolist(), (2 * half_size).tolist(), 0), (45, 35, 40), -1)
        people = np.vstack([still.people, np.r_[centre - half_size, centre + half_size]])
        changed.append(Still(picture, people, still.screens))
    return changed


def one_slide(stills: list[Still]) -> list[Still]:
    still, random = stills[len(stills) // 2], np.random.default_rng(0)
    noises = random.normal(0, NOISE_LEVELS, (len(stills), *still.picture.shape[:2], 1))
    return [replace(still, picture=_bytes(still.picture + noise)) for noise in noises]


def swaying(stills: list[Still]) -> list[Still]:
    """Each still is a few pixels off."""
    shifts = np.random.default_rng(0).uniform(-3, 3, (len(stills), 2))
    size = stills[0].picture.shape[1::-1]
    moves = [np.array([[1, 0, x], [0, 1, y], [0, 0, 1]]) for x, y in shifts]
    return [_warped(still, move, size) for still, move in zip(stills, moves, strict=True)]


def switched_off(stills: list[Still]) -> list[Still]:
    """Bare canvases, as bright as the room's white things: there is nothing to find."""
    is_screen = np.any([mask_of(quad, still.picture.shape, 1.02) for still in stills for quad in still.screens], 0)
    changed = [Still(still.picture.copy(), still.people, []) for still in stills]
    for still in changed:
        still.picture[is_screen] = np.quantile(still.picture[~is_screen], 0.92, axis=0)
    return changed


def with_window(stills: list[Still]) -> list[Still]:
    """Daylight in the lower right of the picture, brighter than the screens."""

    def draw(area: np.ndarray, index: int) -> None:
        area[:] = np.linspace((225, 240, 255), (200, 215, 210), len(area))[:, None] * (1 - 0.05 * (index % 3))
        middle = area.shape[1] // 2
        area[:, middle - 2 : middle + 2] = 50

    return _with_panel(stills, draw)


def with_whiteboard(stills: list[Still]) -> list[Still]:
    """Under a lamp in the lower right of the picture, with a line more in each still."""

    def draw(area: np.ndarray, index: int) -> None:
        area[:] = (175, 170, 155)
        for line in range(index):
            cv2.putText(area, f"f({line}) = {line * 37} + x", (10, 15 + 13 * line), 0, 0.4, (40, 40, 90))

    return _with_panel(stills, draw)


def _with_panel(stills: list[Still], draw: Callable[[np.ndarray, int], None]) -> list[Still]:
    changed = [replace(still, picture=still.picture.copy()) for still in stills]
    for index, still in enumerate(changed):
        draw(still.picture[-160:-30, -230:-40], index)
    return changed


def _warped(still: Still, homography: np.ndarray, size: tuple[int, int]) -> Still:
    picture = cv2.warpPerspective(still.picture, homography, size, borderMode=cv2.BORDER_REPLICATE)
    people = [bounds(transform(box[[0, 1, 2, 1, 2, 3, 0, 3]].reshape(4, 2), homography)) for box in still.people]
    return Still(picture, np.reshape(people, (-1, 4)), [transform(quad, homography) for quad in still.screens])


def _bytes(picture: np.ndarray) -> np.ndarray:
    return picture.clip(0, 255).round().astype(np.uint8)


VARIANTS: dict[str, Callable[[list[Still]], list[Still]]] = {
    "As recorded": list,
    "Dark slides": dark_slides,
    "Washed out": washed_out,
    "Overexposed": overexposed,
    "Warm colours": warm,
    "From the side": from_the_side,
    "Half the size": far_away,
    "Cut by the picture's edge": cut_off,
    "Lecturer in front": lecturer_in_front,
    "One slide throughout": one_slide,
    "Swaying camera": swaying,
    "Projector off": switched_off,
    "With a window": with_window,
    "With a lit whiteboard": with_whiteboard,
}
