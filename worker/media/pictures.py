"""The small pictures that pages show: a cover, and sheets of previews."""

from pathlib import Path

import cv2
import numpy as np

from app.timeline import previews
from worker.media.frames import shrink

COVER_SIDE = 960  # pixels of the longer side
PREVIEW_SIDE = 256
JPEG_QUALITY = 78  # of 100


def save_cover(picture: np.ndarray, folder: Path) -> None:
    (folder / previews.COVER).write_bytes(jpeg(fit_within(picture, COVER_SIDE)))


class PreviewSheets:
    """Lays small pictures out in grids by their time, so that a page loads many previews in one file."""

    def __init__(self) -> None:
        self._sheets: dict[int, np.ndarray] = {}  # by number: (rows, height, columns, width, 3)

    def add(self, time_ms: int, picture: np.ndarray) -> None:
        number, within_ms = divmod(time_ms, previews.SHEET_MS)
        if number not in self._sheets:
            shape = fit_within(picture, PREVIEW_SIDE).shape
            self._sheets[number] = np.zeros((previews.ROWS, shape[0], previews.COLUMNS, shape[1], 3), np.uint8)
        sheet = self._sheets[number]
        row, column = divmod(within_ms // previews.STEP_MS, previews.COLUMNS)
        sheet[row, :, column] = shrink(picture, sheet.shape[3], sheet.shape[1])

    def save(self, folder: Path) -> None:
        for number, sheet in self._sheets.items():
            picture = sheet.reshape(previews.ROWS * sheet.shape[1], -1, 3)
            (folder / previews.sheet_name(number)).write_bytes(jpeg(picture))


def fit_within(picture: np.ndarray, side: int) -> np.ndarray:
    """A copy whose longer side is at most `side` pixels."""
    height, width = picture.shape[:2]
    scale = min(1, side / max(width, height))
    return shrink(picture, max(1, round(width * scale)), max(1, round(height * scale)))


def jpeg(picture: np.ndarray, quality: int = JPEG_QUALITY) -> bytes:
    _, file = cv2.imencode(".jpg", cv2.cvtColor(picture, cv2.COLOR_RGB2BGR), [cv2.IMWRITE_JPEG_QUALITY, quality])
    return file.tobytes()
