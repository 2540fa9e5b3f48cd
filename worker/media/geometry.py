"""How stored frames become pictures of one size: square pixels, upright, and between bars where the shape differs."""

from collections import Counter
from dataclasses import dataclass
from math import sqrt

import av
import cv2
import numpy as np

Size = tuple[int, int]  # width and height in pixels
SAME_SHAPE = 0.03  # of the width over the height: encoders round sizes up to whole blocks


@dataclass(frozen=True)
class Orientation:
    """One of the eight ways to show a frame. Rows and columns are exchanged first, and then flipped."""

    is_transposed: bool = False
    flips_across: bool = False
    flips_down: bool = False

    @classmethod
    def of(cls, frame: av.VideoFrame) -> "Orientation":
        """From its display matrix, which takes (x, y) to (ax + cy, bx + dy)."""
        matrix = frame.side_data.get("DISPLAYMATRIX")
        if matrix is None:
            return cls()
        a, b, _, c, d, *_ = np.frombuffer(bytes(matrix), np.int32).tolist()
        if abs(b) + abs(c) > abs(a) + abs(d):
            return cls(True, c < 0, b < 0)
        return cls(False, a < 0, d < 0)

    @property
    def is_mirrored(self) -> bool:
        return self.is_transposed ^ self.flips_across ^ self.flips_down

    def turned(self, size: Size) -> Size:
        return (size[1], size[0]) if self.is_transposed else size

    def upright(self, picture: np.ndarray) -> np.ndarray:
        if self.is_transposed:
            picture = cv2.transpose(picture)
        if self.flips_across:
            picture = cv2.flip(picture, 1)
        if self.flips_down:
            picture = cv2.flip(picture, 0)
        return picture

    def filters(self) -> list[str]:
        """What `upright` does, as FFmpeg's filters."""
        steps = {"transpose=cclock_flip": self.is_transposed, "hflip": self.flips_across, "vflip": self.flips_down}
        return [name for name, is_needed in steps.items() if is_needed]


class PixelShape:
    """The shape of a stream's pixels, which may change with its size. Make it before decoding."""

    def __init__(self, stream: av.VideoStream) -> None:
        self._decoder = stream.codec_context
        is_overruled = stream.sample_aspect_ratio != self._decoder.sample_aspect_ratio
        self._container_ratio = stream.sample_aspect_ratio if is_overruled else None

    def squared(self, width: int, height: int) -> Size:
        """The size in square pixels of a frame that was just decoded."""
        ratio = self._container_ratio or self._decoder.sample_aspect_ratio or 1
        return max(1, round(width * ratio)), height


def common_size(shown_ms: Counter[Size]) -> Size:
    """For frames of these sizes: the shape that is shown longest, with as many pixels as the largest has."""
    shape_ms = {size: sum(time for other, time in shown_ms.items() if _is_same_shape(size, other)) for size in shown_ms}
    width, height = max(shown_ms, key=lambda size: (shape_ms[size], size[0] * size[1]))
    scale = sqrt(max(across * down for across, down in shown_ms) / (width * height))
    return round(width * scale), round(height * scale)


def limited(size: Size, max_side: int) -> Size:
    """The size, scaled down if its longer side exceeds `max_side`."""
    scale = min(1, max_side / max(size))
    return max(2, round(size[0] * scale)), max(2, round(size[1] * scale))


def fitted(size: Size, canvas: Size) -> Size:
    """The largest size of this shape within the canvas."""
    if _is_same_shape(size, canvas):
        return canvas
    scale = min(canvas[0] / size[0], canvas[1] / size[1])
    return max(2, round(size[0] * scale)), max(2, round(size[1] * scale))


def between_bars(picture: np.ndarray, canvas: Size) -> np.ndarray:
    """The picture in the middle of a black one."""
    across, down = canvas[0] - picture.shape[1], canvas[1] - picture.shape[0]
    if not (across or down):
        return picture
    top, left = down // 2, across // 2
    return cv2.copyMakeBorder(picture, top, down - top, left, across - left, cv2.BORDER_CONSTANT)


def _is_same_shape(first: Size, second: Size) -> bool:
    return abs(first[0] * second[1] / (first[1] * second[0]) - 1) <= SAME_SHAPE
