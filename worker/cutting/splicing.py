"""Blacks out a stretch of a video stream, and encodes again only the frames between the keyframes around it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from pathlib import Path

import av
import numpy as np
from av.bitstream import BitStreamFilterContext
from av.container import OutputContainer

from worker.cutting.patch import TICK, PatchEncoder, black_like, with_content
from worker.media.packets import decode, open_media, read_packets
from worker.media.source import MediaFile

# In Annex B's form each keyframe carries its own parameters, so the patch's may differ from the camera's.
TAGS = {"h264": "avc1", "hevc": "hev1"}  # of the codecs that have that form: under these, MP4 keeps the parameters
H264_PARAMETERS = re.compile(rb"\x00\x00\x01[\x27\x47\x67]")  # the start of a sequence parameter set
BLACK_EVERY_MS = 1000  # so that a long stretch costs next to nothing


@dataclass(frozen=True)
class Splice:
    """The packets numbered from `first` up to `resume` give way to the patch, whose frames lie between two times."""

    decode_from: int  # a keyframe earlier, since the frames just before a keyframe may be stored after it
    first: int
    resume: int
    after_pts: float  # of the last frame that is kept before it
    until_pts: float  # of the keyframe at `resume`
    lead: int  # by which frames are decoded before they are shown
    times: list[int]  # of the frames that are replaced, in order
    end_pts: int  # of the whole stream
    unread: range  # packets so far within the stretch that nothing needs them decoded
    unread_until_pts: int  # of the keyframe that follows those

    @classmethod
    def plan(cls, path: Path, index: int, part: MediaFile, start_ms: int, end_ms: int) -> "Splice":
        with open_media(path) as container:
            stream = container.streams[index]
            packets = [(p.pts or 0, p.dts, p.duration or 0, p.is_keyframe) for p in read_packets(container, stream)]
            keyframes = {number: part.clock_ms(stream, pts) for number, (pts, *_, key) in enumerate(packets) if key}
        times = [pts for pts, *_ in packets]
        decode_from, first = [0, 0, *(number for number, at_ms in keyframes.items() if at_ms <= start_ms)][-2:]
        resume = next((number for number, at_ms in keyframes.items() if at_ms >= end_ms), len(packets))
        after_pts = max(times[:first], default=-np.inf)
        until_pts = times[resume] if resume < len(times) else np.inf
        pts, dts, *_ = packets[resume if resume < len(packets) else first]
        replaced = sorted(time for time in times if after_pts < time < until_pts)
        end_pts = max(pts + duration for pts, _, duration, _ in packets)
        lead = 0 if dts is None else pts - dts
        # Frames may be stored beyond their nearest keyframe, so a whole group is decoded inside either edge.
        inner = [number for number, at_ms in keyframes.items() if start_ms < at_ms < end_ms][1:-1] or [0]
        unread = range(inner[0], inner[-1])
        return cls(decode_from, first, resume, after_pts, until_pts, lead, replaced, end_pts, unread, times[inner[-1]])


class Splicer:
    """Is shown every packet of the stream, and then None."""

    def __init__(self, output: OutputContainer, stream: av.VideoStream, splice: Splice, start_ms: int, end_ms: int):
        self._output, self._input, self._splice = output, stream, splice
        self._start_ms, self._end_ms = start_ms, end_ms
        self._codec = stream.codec_context.codec.canonical_name
        self.stream = output.add_stream_from_template(stream, opaque=True)
        self.stream.time_base = TICK
        self._to_annex_b = None
        if self._codec in TAGS:
            self._to_annex_b = BitStreamFilterContext(f"{self._codec}_mp4toannexb", stream, self.stream)
            self.stream.codec_context.codec_tag = TAGS[self._codec]
        self._patch = PatchEncoder(stream)
        self._next_times = dict(pairwise([*splice.times, min(splice.until_pts, splice.end_pts)]))
        self._number, self._is_patched = -1, False
        self._resumption: av.Packet | None = None
        self._last_dts: int | None = None
        self._last_black_ms = -np.inf
        self._last_frame: av.VideoFrame | None = None

    def write(self, stream: av.stream.Stream, packet: av.Packet | None, part: MediaFile) -> None:
        splice = self._splice
        self._number += 1
        is_replaced = packet is not None and self._number >= splice.first and (packet.pts or 0) < splice.until_pts
        if self._number in splice.unread[:1]:
            self._pass_over_unread(part)
        if not self._is_patched and self._number >= splice.decode_from and self._number not in splice.unread:
            self._add_to_patch(decode(stream, packet), part)
        if packet is not None and self._number == splice.resume:
            self._resumption = packet  # it waits for the frames that are shown before it and stored after it
        elif self._number < splice.first:
            self._copy(packet, part)
        elif not is_replaced:
            if not self._is_patched:
                self._finish_patch(part, is_drained=packet is None)
            self._copy(packet, part)
        elif packet is not None:
            self._in_annex_b(packet)  # which must not miss a change of parameters

    def _pass_over_unread(self, part: MediaFile) -> None:
        self._add_to_patch(decode(self._input, None), part)
        self._input.codec_context.flush_buffers()
        if self._last_frame is None:
            return
        for pts in self._splice.times:
            time_ms = part.clock_ms(self._input, pts)
            is_due = time_ms >= max(self._start_ms, self._last_black_ms + BLACK_EVERY_MS)
            if is_due and pts < self._splice.unread_until_pts:
                black = black_like(self._last_frame)
                black.pts, self._last_black_ms = pts, time_ms
                self._mux_patch(self._patch.encode(black), part)

    def _finish_patch(self, part: MediaFile, is_drained: bool) -> None:
        self._add_to_patch([] if is_drained else decode(self._input, None), part)
        self._mux_patch(self._patch.finish(), part)
        self._is_patched = True
        self._copy(self._resumption, part)

    def _add_to_patch(self, frames: Iterable[av.VideoFrame], part: MediaFile) -> None:
        for frame in frames:
            self._last_frame = frame
            if frame.pts in self._next_times:
                for shown in self._shown_for(frame, part):
                    self._mux_patch(self._patch.encode(shown), part)

    def _shown_for(self, frame: av.VideoFrame, part: MediaFile) -> Iterator[av.VideoFrame]:
        """What takes a frame's place. A screen recorder's frame may last for minutes, into the stretch or out of it."""
        assert frame.pts is not None
        pts, next_pts = frame.pts, int(self._next_times[frame.pts])
        from_ms, until_ms = part.clock_ms(self._input, pts), part.clock_ms(self._input, next_pts)

        def at(picture: av.VideoFrame, time_ms: int) -> av.VideoFrame:
            picture.pts = pts + (next_pts - pts) * (time_ms - from_ms) // max(1, until_ms - from_ms)
            return picture

        is_last = next_pts >= self._splice.end_pts
        if not self._start_ms <= from_ms < self._end_ms:
            yield frame
            if from_ms < self._start_ms < until_ms - BLACK_EVERY_MS:
                yield at(black_like(frame), self._start_ms)
        elif from_ms >= self._last_black_ms + BLACK_EVERY_MS or is_last:
            self._last_black_ms = from_ms
            yield at(black_like(frame), from_ms)
        if from_ms < self._end_ms < until_ms - BLACK_EVERY_MS:
            yield at(frame, self._end_ms)

    def _mux_patch(self, packets: Iterable[av.Packet], part: MediaFile) -> None:
        splice = self._splice
        for packet in packets:
            assert packet.pts is not None
            packet.dts = packet.pts - splice.lead
            is_last = splice.until_pts == np.inf and packet.pts >= splice.times[-1]
            packet.duration = splice.end_pts - packet.pts if is_last else 0
            self._mux(packet, part)

    def _copy(self, packet: av.Packet | None, part: MediaFile) -> None:
        for copy in self._in_annex_b(packet) if packet is not None else ():
            self._mux(copy, part)

    def _in_annex_b(self, packet: av.Packet) -> list[av.Packet]:
        if self._to_annex_b is None:
            return [packet]
        packets = self._to_annex_b.filter(packet)
        # The filter passes over the keyframes of an open group of pictures.
        if self._codec == "h264" and packets[0].is_keyframe and not H264_PARAMETERS.search(bytes(packets[0])):
            packets[0] = with_content(packets[0], (self.stream.codec_context.extradata or b"") + bytes(packets[0]))
        return packets

    def _mux(self, packet: av.Packet, part: MediaFile) -> None:
        assert self._input.time_base is not None and packet.pts is not None
        scale, shift = self._input.time_base / TICK, round(Fraction(part.first_ms, 1000) / TICK)
        pts = round(packet.pts * scale) - shift
        # Matroska leaves out the first decoding times; a second's lead keeps them before any reordered frame.
        dts = pts - int(1 / TICK) if packet.dts is None else round(packet.dts * scale) - shift
        self._last_dts = dts if self._last_dts is None else max(dts, self._last_dts + 1)
        packet.pts, packet.dts = max(pts, self._last_dts), self._last_dts
        packet.duration = round((packet.duration or 0) * scale)
        packet.stream, packet.time_base = self.stream, TICK
        self._output.mux(packet)
