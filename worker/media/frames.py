"""Pictures at given moments of a recording, decoding as little as it can."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from math import ceil
from pathlib import Path
from typing import NamedTuple

import av
import cv2
import numpy as np
from av.container import InputContainer
from av.video.reformatter import VideoReformatter

from app.timeline.model import Box
from worker.media.geometry import Orientation, PixelShape, Size, between_bars, fitted, limited
from worker.media.hdr import ToneMap
from worker.media.packets import SEEK_BACK_MS, decode, open_media, read_packets
from worker.media.source import MediaFile, Source

SEEK_BEYOND_MS = 30_000  # reading through a shorter gap is quicker than seeking over it
SPARSE_MS = 2000  # with this much slack, the next picture will mostly be of another keyframe
ANY_KEYFRAME_MS = 10_000  # a slack that reaches one in nearly all recordings
HIGH_BIT_RATE = 0.05  # bits for each pixel: 3 Mbit/s in 1080p
FULL_HD_PIXELS = 1920 * 1080  # the least size at which the loop filter is skipped
ASSUMED_RATE = 30  # frames a second, where a stream states none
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
        reader = _FrameReader(container, part)
        to_picture = PictureConverter(reader.stream, picture_size, max_width)
        for time in times:
            if (frame := reader.frame_at(time, slack_ms)) is not None:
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


def _has_high_bit_rate(stream: av.VideoStream) -> bool:
    """Such a stream has few blocks to smooth: that takes a fifth of the decoding, and moves a pixel by one level."""
    pixels = stream.width * stream.height
    bits = (stream.bit_rate or 0) / (pixels * (stream.average_rate or ASSUMED_RATE))
    return stream.codec_context.name == "h264" and pixels >= FULL_HD_PIXELS and bits >= HIGH_BIT_RATE


class _FrameReader:
    """Reads packets ahead of the decoder, so that whole runs of them can be dropped undecoded."""

    ENDS_AFTER_MS = 5000  # sound may outlast the picture; a longer stretch without frames has none

    def __init__(self, container: InputContainer, part: MediaFile) -> None:
        self.container, self.part = container, part
        self.stream = next(stream for stream in container.streams.video if stream.index == part.video_stream)
        self.stream.codec_context.thread_count = 1
        if _has_high_bit_rate(self.stream):
            self.stream.codec_context.options = {"skip_loop_filter": "all"}
        self.packets = read_packets(container, self.stream)
        self.undecoded: deque[av.Packet] = deque()
        self.decoded: deque[av.VideoFrame] = deque()
        self.read_until_ms = part.offset_ms
        self.is_drained = False

    def frame_at(self, time_ms: int, slack_ms: int) -> av.VideoFrame | None:
        """The frame on show at a time, or a keyframe within the slack. Times must rise from call to call."""
        if time_ms - self.read_until_ms > SEEK_BEYOND_MS:
            self._seek(time_ms)
        time_ms = self._skip_to_keyframe(time_ms, time_ms + slack_ms)
        is_at_keyframe = self.undecoded and self.undecoded[0].is_keyframe and self._time(self.undecoded[0]) == time_ms
        if is_at_keyframe and slack_ms >= SPARSE_MS and not self.decoded and (frame := self._keyframe_alone()):
            return frame
        while True:
            while len(self.decoded) > 1 and self._time(self.decoded[1]) <= time_ms:
                self.decoded.popleft()
            if self.is_drained or (self.decoded and self._time(self.decoded[-1]) >= time_ms):
                break
            self._decode_next(time_ms)
        if not self.decoded:
            return None
        shown = self.decoded[0]
        has_ended = len(self.decoded) == 1 and time_ms > self._end(shown) + self.ENDS_AFTER_MS
        return None if has_ended else shown

    def _skip_to_keyframe(self, time_ms: int, latest_ms: int) -> int:
        """Drop what lies before the best keyframe to decode from, and return the time to decode."""
        ahead = list(self.undecoded)
        self.undecoded.clear()
        while ahead or self.read_until_ms < latest_ms:
            packet = ahead.pop(0) if ahead else self._read()
            if packet is None:
                break
            if packet.is_keyframe and self._time(packet) < latest_ms:
                self._flush()
                if self._time(packet) >= time_ms:
                    self.undecoded.extend([packet, *ahead])
                    return self._time(packet)
            self.undecoded.append(packet)
        return time_ms

    def _keyframe_alone(self) -> av.VideoFrame | None:
        """A decoder holds a frame back until it has decoded a few more, unless it is drained."""
        self.stream.codec_context.skip_frame = "DEFAULT"
        frames = decode(self.stream, self.undecoded[0]) + decode(self.stream, None)
        self.stream.codec_context.flush_buffers()
        return frames[0] if frames and not frames[0].interlaced_frame else None

    def _decode_next(self, time_ms: int) -> None:
        packet = self.undecoded.popleft() if self.undecoded else self._read()
        self.is_drained = packet is None
        is_passed_over = packet is not None and bool(packet.duration) and self._end(packet) < time_ms
        self.stream.codec_context.skip_frame = "NONREF" if is_passed_over else "DEFAULT"
        self.decoded.extend(frame for frame in decode(self.stream, packet) if frame.pts is not None)

    def _seek(self, time_ms: int) -> None:
        """Go to a keyframe before the time. Formats without an index land anywhere, so back off until one is found."""
        assert self.stream.time_base is not None
        back_ms = 0
        while True:
            target_ms = time_ms - back_ms - self.part.offset_ms
            timestamp = int((target_ms + self.part.first_ms) / 1000 / self.stream.time_base)
            self.container.seek(timestamp, stream=self.stream)
            self._flush()
            self.packets = read_packets(self.container, self.stream)
            keyframe = next((packet for packet in iter(self._read, None) if packet.is_keyframe), None)
            if target_ms <= 0 or (keyframe is not None and self._time(keyframe) <= time_ms):
                self.undecoded.extend([keyframe] if keyframe is not None else [])
                return
            back_ms = 2 * back_ms + SEEK_BACK_MS

    def _read(self) -> av.Packet | None:
        packet = next(self.packets, None)
        if packet is not None:
            self.read_until_ms = (
                self._time(packet) if packet.dts is None else self.part.clock_ms(self.stream, packet.dts)
            )
        return packet

    def _flush(self) -> None:
        self.undecoded.clear()
        self.decoded.clear()
        self.stream.codec_context.flush_buffers()
        self.is_drained = False

    def _time(self, item: av.Packet | av.VideoFrame) -> int:
        return self.part.clock_ms(self.stream, item.pts or 0)

    def _end(self, item: av.Packet | av.VideoFrame) -> int:
        return self.part.clock_ms(self.stream, (item.pts or 0) + (item.duration or 0))
