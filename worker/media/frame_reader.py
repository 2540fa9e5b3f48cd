"""Finds the frame for each moment in one file's stream, decoding as few as it can."""

from collections import deque

import av
from av.container import InputContainer

from worker.media.packets import SEEK_BACK_MS, decode, read_packets
from worker.media.source import MediaFile

SEEK_BEYOND_MS = 30_000  # reading through a shorter gap is quicker than seeking over it
SPARSE_MS = 2000  # with this much slack, the next picture will mostly be of another keyframe
ROUGH_MS = 500  # with this much slack, a neighbouring frame will do
NEIGHBOUR_MS = 40  # from a frame to the next, at 25 a second
HIGH_BIT_RATE = 0.05  # bits for each pixel: 3 Mbit/s in 1080p
FULL_HD_PIXELS = 1920 * 1080  # the least size at which the loop filter is skipped
ASSUMED_RATE = 30  # frames a second, where a stream states none


def _has_high_bit_rate(stream: av.VideoStream) -> bool:
    """Such a stream has few blocks to smooth: that takes a fifth of the decoding, and moves a pixel by one level."""
    pixels = stream.width * stream.height
    bits = (stream.bit_rate or 0) / (pixels * (stream.average_rate or ASSUMED_RATE))
    return stream.codec_context.name == "h264" and pixels >= FULL_HD_PIXELS and bits >= HIGH_BIT_RATE


class FrameReader:
    """Reads packets ahead of the decoder, so that whole runs of them can be dropped undecoded."""

    ENDS_AFTER_MS = 5000  # sound may outlast the picture; a longer stretch without frames has none

    def __init__(self, container: InputContainer, part: MediaFile) -> None:
        self.container, self.part = container, part
        self.stream = next(stream for stream in container.streams.video if stream.index == part.video_stream)
        self.stream.codec_context.thread_count = 1
        self.is_costly = _has_high_bit_rate(self.stream)
        if self.is_costly:
            self.stream.codec_context.options = {"skip_loop_filter": "all"}
        self.packets = read_packets(container, self.stream)
        self.undecoded: deque[av.Packet] = deque()
        self.decoded: deque[av.VideoFrame] = deque()
        self.read_until_ms = part.offset_ms
        self.is_drained = False

    def frame_at(self, time_ms: int, next_ms: int, slack_ms: int) -> av.VideoFrame | None:
        """The frame on show at a time, or a keyframe within the slack. The next call must ask for `next_ms`."""
        if time_ms - self.read_until_ms > SEEK_BEYOND_MS:
            self._seek(time_ms)
        time_ms = self._skip_to_keyframe(time_ms, time_ms + slack_ms)
        is_at_keyframe = self.undecoded and self.undecoded[0].is_keyframe and self._time(self.undecoded[0]) == time_ms
        if is_at_keyframe and slack_ms >= SPARSE_MS and not self.decoded and (frame := self._keyframe_alone()):
            return frame
        if self.is_costly and slack_ms >= ROUGH_MS:
            time_ms = self._decode_near(time_ms, next_ms, slack_ms)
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

    def _decode_near(self, time_ms: int, next_ms: int, slack_ms: int) -> int:
        """Decode the time's frame or a neighbour, whichever is stored first, and return its time.

        The others are predicted from that one, so this spares a quarter of the work.
        """
        target = next((each for each in self.undecoded if abs(self._time(each) - time_ms) <= NEIGHBOUR_MS), None)
        if target is None:
            return time_ms
        target_ms, is_target_fed = self._time(target), False
        while self.undecoded and not (self.decoded and self._time(self.decoded[-1]) >= target_ms):
            if is_target_fed and self._may_drain(next_ms + slack_ms):
                self._decode(None)
                break
            packet = self.undecoded.popleft()
            is_target_fed |= packet is target
            self._decode(packet, is_passed_over=packet is not target and self._time(packet) < next_ms - NEIGHBOUR_MS)
        return target_ms

    def _may_drain(self, next_latest_ms: int) -> bool:
        """Whether the next picture starts from a new keyframe, and so needs nothing that the decoder holds."""
        if not self.decoded or self.decoded[-1].interlaced_frame:  # a second field may be yet to come
            return False
        return any(packet.is_keyframe and self._time(packet) < next_latest_ms for packet in self.undecoded)

    def _decode_next(self, time_ms: int) -> None:
        packet = self.undecoded.popleft() if self.undecoded else self._read()
        self._decode(packet, packet is not None and bool(packet.duration) and self._end(packet) < time_ms)

    def _decode(self, packet: av.Packet | None, is_passed_over: bool = False) -> None:
        """A frame that is passed over is decoded only if others are predicted from it. None drains the decoder."""
        self.is_drained = packet is None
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
