"""Tells a file's picture tracks from the other things that are stored as video streams."""

from collections.abc import Sequence
from itertools import islice
from pathlib import Path

import av
import cv2
import numpy as np
from av.stream import Disposition

from worker.media.frames import read_pictures, shrink
from worker.media.packets import open_media, read_packets
from worker.media.source import Media, MediaFile, Source

NO_PICTURE = Disposition.attached_pic | Disposition.timed_thumbnails  # cover art, and chapters' thumbnails
AUXILIARY = Disposition.still_image | Disposition.dependent | Disposition.metadata
THUMBNAIL_SHARE = 0.02  # of the largest stream's pixels: 256 x 144 beside 1080p
THUMBNAIL_SIDE = 256  # pixels: a webcam's picture is larger, even beside a 4K screen
COMPARED_MOMENTS = 7
COMPARED_SIZE = (64, 36)  # pixels, at which compression leaves no trace
ALIKE_SHARE = 0.8  # of the moments: a copy with fewer frames may lag at a cut
MAX_DIFFERENCE = 0.3  # between copies, as a share of the picture's own contrast
NOISE_LEVELS = 1  # of 255


def main_streams(path: Path, indices: Sequence[int]) -> list[int]:
    """These video streams without stills, thumbnails and depth maps, unless there is nothing else."""
    if len(indices) < 2:
        return list(indices)
    moving = [index for index in indices if not _is_auxiliary(path, index)] or [indices[0]]
    sizes = {index: _size(path, index) for index in moving}
    most_pixels = max(width * height for width, height in sizes.values())
    return [
        index
        for index, (width, height) in sizes.items()
        if max(width, height) > THUMBNAIL_SIDE or width * height > THUMBNAIL_SHARE * most_pixels
    ]


def without_copies(path: Path, indices: Sequence[int], first_ms: int, duration_ms: int) -> list[int]:
    """Of the video streams that show the same picture, only the best. They stay in the file's order."""
    if len(indices) < 2:
        return list(indices)
    samples = {index: _samples(path, MediaFile(first_ms, 0, duration_ms, index, None)) for index in indices}
    kept: list[int] = []
    for index in sorted(indices, key=lambda index: _quality(path, index), reverse=True):
        if not any(_is_copy(samples[index], samples[better]) for better in kept):
            kept.append(index)
    return sorted(kept)


def _is_auxiliary(path: Path, index: int) -> bool:
    with open_media(path) as container:
        stream = container.streams[index]
        assert isinstance(stream, av.VideoStream)
        is_depth_map = (stream.codec_context.pix_fmt or "").startswith("gray")  # cameras store even grey with colour
        is_still = len(list(islice(read_packets(container, stream), 2))) < 2
        return bool(stream.disposition & AUXILIARY) or is_depth_map or is_still


def _size(path: Path, index: int) -> tuple[int, int]:
    with open_media(path) as container:
        stream = container.streams[index]
        assert isinstance(stream, av.VideoStream)
        return stream.width, stream.height


def _quality(path: Path, index: int) -> tuple[int, int]:
    """Pixels, and then bits a second where the file states them."""
    width, height = _size(path, index)
    with open_media(path) as container:
        return width * height, container.streams[index].codec_context.bit_rate or 0


def _samples(path: Path, part: MediaFile) -> dict[int, np.ndarray]:
    """Small grey pictures from all over a stream, by their times."""
    times = [round((moment + 0.5) * part.duration_ms / COMPARED_MOMENTS) for moment in range(COMPARED_MOMENTS)]
    pictures = read_pictures(Source([path], Media((part,), ())), times, slack_ms=1, max_width=4 * COMPARED_SIZE[0])
    return {
        time: cv2.cvtColor(shrink(picture, *COMPARED_SIZE), cv2.COLOR_RGB2GRAY).astype(float)
        for time, picture in pictures
    }


def _is_copy(samples: dict[int, np.ndarray], original: dict[int, np.ndarray]) -> bool:
    alike = [time in original and _is_alike(picture, original[time]) for time, picture in samples.items()]
    return bool(alike) and sum(alike) >= ALIKE_SHARE * len(alike)


def _is_alike(first: np.ndarray, second: np.ndarray) -> bool:
    return bool((first - second).std() <= MAX_DIFFERENCE * max(first.std(), second.std()) + NOISE_LEVELS)
