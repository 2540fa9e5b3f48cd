"""Finds the people in a picture, zooming in where they are many."""

from pathlib import Path

import cv2
import numpy as np

from worker.models import detr
from worker.models.boxes import centres, sizes
from worker.models.catalogue import PEOPLE
from worker.models.runtime import Network

PERSON = 1  # COCO's class number
MIN_SCORE = 0.5  # probability
# The areas to which DETR's input is scaled. Its time grows with them.
WHOLE_PIXELS = 960 * 544
TILE_PIXELS = 640 * 480
MIN_SIDE = 2  # pixels of an area that can be searched
MIN_TO_TRY_SPLITTING = 11  # people in a tile
MIN_TO_JUDGE_DISTANCE = 3  # people, for their median width to mean something
WORTH_SPLITTING = 1.2  # times as many people found
CROWD = 18  # people: DETR starts to merge neighbours when a picture holds more
MIN_WIDTH = 46  # pixels as DETR sees them: it misses many people who are narrower
MAX_SPLITS = 4  # halvings, and so 16 tiles
MAX_MARGIN = 1 / 8  # of a tile's side, that each half sees past the cut


class PeopleFinder:
    def __init__(self, models: Path, threads: int) -> None:
        self._network = Network(detr.build_detr(models / PEOPLE.name), threads)

    def find(self, picture: np.ndarray, tiles: list[np.ndarray]) -> np.ndarray:
        """Pixel boxes (people, 4) in an RGB picture, searched in the tiles that `plan_tiles` gave."""
        pixels = WHOLE_PIXELS if len(tiles) == 1 else TILE_PIXELS
        return np.vstack([self._find_in(picture, tile, pixels) for tile in tiles])

    def find_within(
        self, picture: np.ndarray, area: np.ndarray, pixels: int = WHOLE_PIXELS, min_score: float = MIN_SCORE
    ) -> np.ndarray:
        """The people in one box of the picture, which is scaled to about `pixels` pixels."""
        area = np.clip(area, 0, np.tile(picture.shape[1::-1], 2))
        if sizes(area).min() >= MIN_SIDE:
            return self._find_in(picture, np.array([area, area]), pixels, min_score)
        return np.zeros((0, 4))

    def plan_tiles(self, *pictures: np.ndarray) -> list[np.ndarray]:
        """Divide a room's pictures until no part holds a crowd in the fullest of them.

        A tile is two boxes: the area whose people it reports, and the area that it looks at.
        """
        tiles: list[np.ndarray] = []
        planned_for = 0
        for picture in pictures:
            if not tiles or _is_clearly_more(len(self.find(picture, tiles)), planned_for):
                whole = np.array([0, 0, picture.shape[1], picture.shape[0]], float)
                plan, planned_for = self._split(picture, np.array([whole, whole]), 0)
                tiles = max(tiles, plan, key=len)
        return tiles

    def _split(self, picture: np.ndarray, tile: np.ndarray, depth: int) -> tuple[list[np.ndarray], int]:
        """The best tiles for an area, and how many people they find."""
        pixels = TILE_PIXELS if depth else WHOLE_PIXELS
        people = self._find_in(picture, tile, pixels)
        may_hold_more = len(people) >= MIN_TO_TRY_SPLITTING or _are_distant(people, _zoom(tile, pixels))
        if depth == MAX_SPLITS or not may_hold_more:
            return [tile], len(people)
        halves = [self._split(picture, half, depth + 1) for half in _halves(tile, people)]
        found = sum(count for _, count in halves)
        # A full hall can come back as a dozen merged boxes, so only looking closer tells whether any were missed.
        if len(people) > CROWD or _is_clearly_more(found, len(people)):
            return [part for parts, _ in halves for part in parts], found
        return [tile], len(people)

    def _find_in(self, picture: np.ndarray, tile: np.ndarray, pixels: int, min_score: float = MIN_SCORE) -> np.ndarray:
        """Pixel boxes (people, 4) of those whose middle is in the area that a tile reports."""
        reported, (x0, y0, x1, y1) = tile[0], tile[1].astype(int)
        size = np.array([x1 - x0, y1 - y0])
        zoom = _zoom(tile, pixels)
        cells = np.maximum(np.round(size * zoom / detr.STRIDE), 1)
        width, height = (cells * detr.STRIDE).astype(int)
        interpolation = cv2.INTER_AREA if zoom < 1 else cv2.INTER_CUBIC
        scaled = cv2.resize(picture[y0:y1, x0:x1], (width, height), interpolation=interpolation)
        probabilities, found = self._network(scaled[None], detr.positions(height, width))
        found = found[0, probabilities[0, :, PERSON] > min_score]
        # DETR gives a box's middle and size, as fractions of what it saw.
        middle = found[:, :2] * size + (x0, y0)
        half = found[:, 2:] * size / 2
        is_reported = ((middle >= reported[:2]) & (middle < reported[2:])).all(1)
        return np.hstack([middle - half, middle + half])[is_reported]


def _are_distant(people: np.ndarray, zoom: float) -> bool:
    return len(people) >= MIN_TO_JUDGE_DISTANCE and bool(np.median(sizes(people)[:, 0]) * zoom < MIN_WIDTH)


def _is_clearly_more(found: int, before: int) -> bool:
    return found > WORTH_SPLITTING * before + 1


def _zoom(tile: np.ndarray, pixels: int) -> float:
    """The scale at which what a tile looks at has so many pixels."""
    return np.sqrt(pixels / sizes(tile[1]).prod())


def _halves(tile: np.ndarray, people: np.ndarray) -> list[np.ndarray]:
    """Cut across the longer side. Each half also looks a person's size past the cut."""
    axis = int(sizes(tile[1]).argmax())
    cut = (centres(tile[1])[axis] + np.median(centres(people)[:, axis])) / 2
    margin = min(np.median(sizes(people)[:, axis]), sizes(tile[1])[axis] * MAX_MARGIN)
    before, after = tile.copy(), tile.copy()
    before[:, axis + 2] = cut, cut + margin
    after[:, axis] = cut, cut - margin
    return [before, after]
