"""Finds the people in a picture, zooming in where they are many."""

from pathlib import Path

import cv2
import numpy as np

from worker.inference import detr
from worker.inference.boxes import centres, sizes
from worker.inference.files import PEOPLE
from worker.inference.runtime import Network

PERSON = 1  # COCO's class number
MIN_SCORE = 0.5
WHOLE_PIXELS = 960 * 544
TILE_PIXELS = 640 * 480
CROWD = 18  # people: DETR starts to merge neighbours when a picture holds more
MAX_SPLITS = 4


class PeopleFinder:
    def __init__(self, models: Path, threads: int) -> None:
        self._network = Network(detr.build_detr(models / PEOPLE.name), threads)

    def find(self, picture: np.ndarray, tiles: list[np.ndarray]) -> np.ndarray:
        """Pixel boxes (people, 4) in an RGB picture, searched in the tiles that `plan_tiles` gave."""
        return np.vstack([self._find_in(picture, tile, is_whole=len(tiles) == 1) for tile in tiles])

    def plan_tiles(self, picture: np.ndarray) -> list[np.ndarray]:
        """Divide the picture until no part holds a crowd.

        A tile is two boxes: the area whose people it reports, and the area that it looks at.
        """
        whole = np.array([0, 0, picture.shape[1], picture.shape[0]], float)
        return self._split(picture, np.array([whole, whole]), 0)

    def _split(self, picture: np.ndarray, tile: np.ndarray, depth: int) -> list[np.ndarray]:
        people = self._find_in(picture, tile, is_whole=depth == 0)
        if len(people) <= CROWD or depth == MAX_SPLITS:
            return [tile]
        margin = 1.2 * np.median(sizes(people), 0)
        view = np.r_[people[:, :2].min(0) - margin, people[:, 2:].max(0) + margin]
        view = np.clip(view, np.tile(tile[1, :2], 2), np.tile(tile[1, 2:], 2))
        axis = int(sizes(view).argmax())
        cut = np.median(centres(people)[:, axis])
        before, after = np.array([tile[0], view]), np.array([tile[0], view])
        before[:, axis + 2] = cut, min(cut + margin[axis], view[axis + 2])
        after[:, axis] = cut, max(cut - margin[axis], view[axis])
        return self._split(picture, before, depth + 1) + self._split(picture, after, depth + 1)

    def _find_in(self, picture: np.ndarray, tile: np.ndarray, is_whole: bool) -> np.ndarray:
        owned, (x0, y0, x1, y1) = tile[0], tile[1].astype(int)
        size = np.array([x1 - x0, y1 - y0])
        zoom = np.sqrt((WHOLE_PIXELS if is_whole else TILE_PIXELS) / size.prod())
        width, height = (np.maximum(np.round(size * zoom / detr.STRIDE), 1) * detr.STRIDE).astype(int)
        smoothing = cv2.INTER_AREA if zoom < 1 else cv2.INTER_CUBIC
        scaled = cv2.resize(picture[y0:y1, x0:x1], (width, height), interpolation=smoothing)
        odds, found = self._network(scaled[None], detr.positions(height, width))
        found = found[0, odds[0, :, PERSON] > MIN_SCORE]
        middle, half = found[:, :2] * size + (x0, y0), found[:, 2:] * size / 2
        is_owned = ((middle >= owned[:2]) & (middle < owned[2:])).all(1)
        return np.hstack([middle - half, middle + half])[is_owned]
