"""Finds the people in a picture, zooming in where they are many."""

from pathlib import Path

import cv2
import numpy as np

from worker.models import detr
from worker.models.boxes import centres, sizes
from worker.models.catalogue import PEOPLE
from worker.models.runtime import Network

PERSON = 1  # COCO's class number
MIN_SCORE = 0.5
WHOLE_PIXELS = 960 * 544
TILE_PIXELS = 640 * 480
SEVERAL = 11
WORTH_SPLITTING = 1.2  # times as many people found
CROWD = 18  # people: DETR starts to merge neighbours when a picture holds more
MIN_WIDTH = 46  # pixels as DETR sees them: it misses many people who are narrower
MAX_SPLITS = 4


class PeopleFinder:
    def __init__(self, models: Path, threads: int) -> None:
        self._network = Network(detr.build_detr(models / PEOPLE.name), threads)

    def find(self, picture: np.ndarray, tiles: list[np.ndarray]) -> np.ndarray:
        """Pixel boxes (people, 4) in an RGB picture, searched in the tiles that `plan_tiles` gave."""
        return np.vstack(
            [self._find_in(picture, tile, WHOLE_PIXELS if len(tiles) == 1 else TILE_PIXELS) for tile in tiles]
        )

    def find_within(self, picture: np.ndarray, area: np.ndarray, pixels: int = WHOLE_PIXELS) -> np.ndarray:
        """The people in one box of the picture, which is scaled to about `pixels` pixels."""
        area = np.clip(area, 0, np.tile(picture.shape[1::-1], 2))
        return self._find_in(picture, np.array([area, area]), pixels) if sizes(area).min() >= 2 else np.zeros((0, 4))

    def plan_tiles(self, *pictures: np.ndarray) -> list[np.ndarray]:
        """Divide a room's pictures until no part holds a crowd in the fullest of them.

        A tile is two boxes: the area whose people it reports, and the area that it looks at.
        """
        tiles: list[np.ndarray] = []
        planned_for = 0
        for picture in pictures:
            if not tiles or _is_more(len(self.find(picture, tiles)), planned_for):
                whole = np.array([0, 0, picture.shape[1], picture.shape[0]], float)
                plan, planned_for = self._split(picture, np.array([whole, whole]), 0)
                tiles = max(tiles, plan, key=len)
        return tiles

    def _split(self, picture: np.ndarray, tile: np.ndarray, depth: int) -> tuple[list[np.ndarray], int]:
        """The best tiles for an area, and how many people they find."""
        pixels = TILE_PIXELS if depth else WHOLE_PIXELS
        people = self._find_in(picture, tile, pixels)
        is_distant = len(people) >= 3 and np.median(sizes(people)[:, 0]) * _zoom(tile, pixels) < MIN_WIDTH
        if depth == MAX_SPLITS or (len(people) < SEVERAL and not is_distant):
            return [tile], len(people)
        halves = [self._split(picture, half, depth + 1) for half in _halves(tile, people)]
        found = sum(count for _, count in halves)
        # A full hall can come back as a dozen merged boxes, so only looking closer tells whether any were missed.
        if len(people) > CROWD or _is_more(found, len(people)):
            return [part for parts, _ in halves for part in parts], found
        return [tile], len(people)

    def _find_in(self, picture: np.ndarray, tile: np.ndarray, pixels: int) -> np.ndarray:
        owned, (x0, y0, x1, y1) = tile[0], tile[1].astype(int)
        size = np.array([x1 - x0, y1 - y0])
        zoom = _zoom(tile, pixels)
        width, height = (np.maximum(np.round(size * zoom / detr.STRIDE), 1) * detr.STRIDE).astype(int)
        smoothing = cv2.INTER_AREA if zoom < 1 else cv2.INTER_CUBIC
        scaled = cv2.resize(picture[y0:y1, x0:x1], (width, height), interpolation=smoothing)
        odds, found = self._network(scaled[None], detr.positions(height, width))
        found = found[0, odds[0, :, PERSON] > MIN_SCORE]
        middle, half = found[:, :2] * size + (x0, y0), found[:, 2:] * size / 2
        is_owned = ((middle >= owned[:2]) & (middle < owned[2:])).all(1)
        return np.hstack([middle - half, middle + half])[is_owned]


def _is_more(found: int, before: int) -> bool:
    return found > WORTH_SPLITTING * before + 1


def _zoom(tile: np.ndarray, pixels: int) -> float:
    return np.sqrt(pixels / sizes(tile[1]).prod())


def _halves(tile: np.ndarray, people: np.ndarray) -> list[np.ndarray]:
    """Cut across the longer side. Each half also looks a person's size past the cut."""
    axis = int(sizes(tile[1]).argmax())
    cut = (centres(tile[1])[axis] + np.median(centres(people)[:, axis])) / 2
    margin = min(np.median(sizes(people)[:, axis]), sizes(tile[1])[axis] / 8)
    before, after = tile.copy(), tile.copy()
    before[:, axis + 2], after[:, axis] = (cut, cut + margin), (cut, cut - margin)
    return [before, after]
