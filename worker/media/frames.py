"""Pictures at given moments of a recording, upright and with its excluded areas blank."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from math import ceil
from pathlib import Path
from typing import NamedTuple

import av
import cv2
import numpy as np
from av.video.reformatter import VideoReformatter

from app.timeline.model import Box
from worker.media.frame_reader import FrameReader
from worker.media.geometry import Orientation, PixelShape, Size, between_bars, fitted, limited
from worker.media.hdr import ToneMap
from worker.media.packets import open_media
from worker.media.source import MediaFile, Source

ANY_KEYFRAME_MS = 10_000  # a slack that reaches one in nearly all recordings
FULL_SIZE = 4096  # pixels of the longer side: 4K passes unscaled
BLANK = 128  # the grey level of excluded areas


class TimedPicture(NamedTuple):
    asked_ms: int
    shown_ms: int  # when its frame begins, which is later where a keyframe stood in
    picture: np.ndarray


def read_pictures(
    source: Source, times_ms: Iterable[int], slack_ms: int, max_width: int = FULL_SIZE
) -> Iterator[tuple[int, np.ndarray]]:
    """For each rising time that has a picture: that time and its upright RGB picture (height, width, 3).

    All have one size. A keyframe less than `slack_ms` later stands in for the exact frame, because it decodes alone.
    With half a second's slack, so may the frame's neighbour, in a stream that is costly to decode.
    """
    for asked_ms, _, picture in read_timed_pictures(source, times_ms, slack_ms, max_width):
        yield asked_ms, picture


def read_timed_pictures(
    source: Source, times_ms: Iterable[int], slack_ms: int, max_width: int
) -> Iterator[TimedPicture]:
    """As `read_pictures`, and tells which frame each picture is."""
    times, find_blanks = list(times_ms), source.blank_finder()
    for path, part in source:
        wanted = [time for time in times if part.offset_ms <= time < part.end_ms]
        if wanted and part.video_stream is not None:
            for timed in _read_part(path, part, wanted, slack_ms, source.media.picture_size, max_width):
                yield timed._replace(picture=blanked(timed.picture, find_blanks(timed.shown_ms, timed.picture)))


def blanked(picture: np.ndarray, boxes: Sequence[Box]) -> np.ndarray:
    """The picture with these boxes, in fractions of it, painted grey."""
    picture = picture.copy() if boxes else picture  # the decoder may show the same frame again
    paint_blanks(picture, boxes)
    return picture


def paint_blanks(picture: np.ndarray, boxes: Sequence[Box]) -> None:
    height, width = picture.shape[:2]
    for x0, y0, x1, y1 in boxes:
        picture[int(y0 * height) : ceil(y1 * height), int(x0 * width) : ceil(x1 * width)] = BLANK


def shrink(picture: np.ndarray, width: int, height: int) -> np.ndarray:
    """A small copy. Halving first gives area averaging's result in a fraction of its time."""
    return cv2.resize(halved(picture, width, height), (width, height), interpolation=cv2.INTER_AREA)


def halved(picture: np.ndarray, min_width: int, min_height: int) -> np.ndarray:
    """The picture halved as often as leaves it at least this large."""
    while picture.shape[1] >= 2 * min_width and picture.shape[0] >= 2 * min_height:
        picture = cv2.resize(picture, (picture.shape[1] // 2, picture.shape[0] // 2), interpolation=cv2.INTER_LINEAR)
    return picture


def _read_part(
    path: Path, part: MediaFile, times: list[int], slack_ms: int, picture_size: Size | None, max_width: int
) -> Iterator[TimedPicture]:
    with open_media(path) as container:
        reader = FrameReader(container, part)
        to_picture = PictureConverter(reader.stream, picture_size, max_width)
        for time, next_time in pairwise([*times, part.end_ms]):
            if (frame := reader.frame_at(time, next_time, slack_ms)) is not None:
                yield TimedPicture(time, part.clock_ms(reader.stream, frame.pts or 0), to_picture(frame))


class PictureConverter:
    """Turns a stream's frames into upright RGB pictures of one size: `picture_size`, or else that of the first."""

    def __init__(self, stream: av.VideoStream, picture_size: Size | None, max_width: int) -> None:
        self._picture_size, self._max_width = picture_size, max_width
        self._reformatter, self._tone_map, self._pixels = VideoReformatter(), ToneMap(), PixelShape(stream)
        self._orientation: Orientation | None = None

    def __call__(self, frame: av.VideoFrame) -> np.ndarray:
        orientation = self._orientation = self._orientation or Orientation.of(frame)
        frame_size = orientation.turned(self._pixels.squared(frame.width, frame.height))
        self._picture_size = self._picture_size or frame_size
        canvas = limited(self._picture_size, self._max_width)
        width, height = orientation.turned(fitted(frame_size, canvas))
        rgb = self._reformatter.reformat(self._tone_map(frame), width, height, "rgb24", interpolation="AREA", threads=1)
        return between_bars(orientation.upright(rgb.to_ndarray()), canvas)
