"""Follows the size of a stream's frames through a whole file, from its keyframes' headers."""

from collections import Counter

import av

from worker.media.geometry import Orientation, PixelShape, Size
from worker.media.packets import check_size, decode, milliseconds

# A decoder that is told to skip all frames still notes their size. These two do not, but they do when they are
# refused the memory for a frame.
SIZED_BEFORE_ALLOCATING = {"h264", "hevc"}
VP9_HEADER_BYTES = 9  # of a keyframe: they hold its size, and little that varies otherwise
AV1_DELIMITER, AV1_SEQUENCE_HEADER = b"\x12\x00", b"\x0a"  # how these two units begin
DECODED_EVERY_MS = 30_000  # by decoders that cannot skip, whose every frame may be a keyframe


class FrameSizes:
    """Takes a stream's packets in order, and raises FrameTooLarge. The stream then decodes no pictures."""

    def __init__(self, stream: av.VideoStream, first_frame: av.VideoFrame) -> None:
        self.orientation = Orientation.of(first_frame)
        self.shown_ms: Counter[Size] = Counter()  # by size: upright, and in square pixels
        self._stream, self._pixels = stream, PixelShape(stream)
        self._codec = stream.codec_context.codec.canonical_name
        self._size = self._pixels.squared(first_frame.width, first_frame.height)
        self._size_by_header: dict[bytes, Size] = {}
        self._time_ms: int | None = None
        self._next_check_ms = float("-inf")
        decoder = stream.codec_context
        decoder.thread_count = 1
        if self._codec in SIZED_BEFORE_ALLOCATING:
            decoder.width = decoder.height = 0  # or it would not even open
            decoder.options = {"max_pixels": "1"}
        elif self._codec not in ("vp9", "av1"):
            decoder.skip_frame = "ALL"

    def add(self, packet: av.Packet) -> None:
        time_ms = milliseconds(self._stream, packet.pts or 0)
        if self._time_ms is not None:
            self.shown_ms[self.orientation.turned(self._size)] += max(0, time_ms - self._time_ms)
        self._time_ms = time_ms if self._time_ms is None else max(time_ms, self._time_ms)
        if packet.is_keyframe and time_ms >= self._next_check_ms:
            self._size = self._size_of(packet, time_ms)
        self.shown_ms[self.orientation.turned(self._size)] += 0  # a last frame counts too

    def _size_of(self, keyframe: av.Packet, time_ms: int) -> Size:
        if self._codec in ("vp9", "av1"):
            return self._size_by_decoding(keyframe)
        if decode(self._stream, keyframe):
            self._next_check_ms = time_ms + DECODED_EVERY_MS
        width, height = self._stream.codec_context.width, self._stream.codec_context.height
        check_size(width, height)
        return self._pixels.squared(width, height) if width and height else self._size

    def _size_by_decoding(self, keyframe: av.Packet) -> Size:
        """Decodes only the first keyframe with each header."""
        header = bytes(keyframe)[:VP9_HEADER_BYTES] if self._codec == "vp9" else _sequence_header(bytes(keyframe))
        if header not in self._size_by_header:
            frames = decode(self._stream, keyframe) + decode(self._stream, None)
            self._stream.codec_context.flush_buffers()
            if not frames:
                return self._size
            self._size_by_header[header] = self._pixels.squared(frames[0].width, frames[0].height)
        return self._size_by_header[header]


def _sequence_header(av1_keyframe: bytes) -> bytes:
    """Empty if it has none. The unit's second byte is the length of its rest."""
    units = av1_keyframe.removeprefix(AV1_DELIMITER)
    return units[: 2 + units[1]] if len(units) > 1 and units.startswith(AV1_SEQUENCE_HEADER) else b""
