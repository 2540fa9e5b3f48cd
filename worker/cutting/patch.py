"""Encodes a run of frames that is to stand among a stream's own packets."""

from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import av
import numpy as np
from av.video.frame import PictureType

# A patch is as good as the eye can tell, and has no reordered frames, so that its times fit between its neighbours'.
BY_QUANTISER = {"qmin": "2", "qmax": "2", "bf": "0"}
BY_LIBVPX = {"crf": "10", "b": "20M", "deadline": "realtime", "cpu-used": "4", "lag-in-frames": "0"}
ENCODERS = {
    "h264": ("libx264", {"crf": "17", "preset": "veryfast", "bf": "0"}),
    "hevc": ("libx265", {"crf": "19", "preset": "veryfast", "x265-params": "bframes=0:open-gop=0:log-level=none"}),
    "av1": ("libsvtav1", {"crf": "20", "preset": "10", "svtav1-params": "pred-struct=1"}),
    "vp9": ("libvpx-vp9", BY_LIBVPX),
    "vp8": ("libvpx", BY_LIBVPX),
    "mpeg2video": ("mpeg2video", BY_QUANTISER),
    "mjpeg": ("mjpeg", BY_QUANTISER),
    "prores": ("prores", {}),
}
HEVC_END_OF_SEQUENCE = b"\x00\x00\x00\x01\x48\x01"  # after which a decoder starts afresh at any keyframe
COLOUR = ("color_range", "colorspace", "color_primaries", "color_trc")
TICK = Fraction(1, 90_000)  # seconds
KEYFRAME_EVERY = 30  # frames of a patch
USUAL_RATE = 30  # frames a second, where a stream states none


class PatchEncoder:
    """Encodes frames in a stream's own codec, and starts again where their size changes."""

    def __init__(self, stream: av.VideoStream) -> None:
        self._stream, self._codec = stream, stream.codec_context.codec.canonical_name
        self._encoder: av.VideoCodecContext | None = None
        self._held: list[av.Packet] = []  # the latest, which may turn out to be the last
        self._times: list[int] = []

    def encode(self, frame: av.VideoFrame) -> list[av.Packet]:
        """A frame that is marked as a keyframe becomes one."""
        assert frame.pts is not None
        packets = []
        if self._encoder and (self._encoder.width, self._encoder.height) != (frame.width, frame.height):
            packets = self.finish()
        self._encoder = self._encoder or self._open(frame)
        # Encoders are given an even pace, since some take only the broadcast rates.
        self._times.append(frame.pts)
        frame.pts, frame.time_base = len(self._times) - 1, self._encoder.time_base
        frame.pict_type = PictureType.I if frame.pict_type == PictureType.I else PictureType.NONE
        return packets + self._all_but_last(self._encoder.encode(frame))

    def finish(self) -> list[av.Packet]:
        packets = self._all_but_last(self._encoder.encode(None)) if self._encoder else []
        ending = HEVC_END_OF_SEQUENCE if self._codec == "hevc" else b""
        packets += [with_content(packet, bytes(packet) + ending) for packet in self._held]
        self._encoder, self._held = None, []
        return packets

    def _all_but_last(self, packets: list[av.Packet]) -> list[av.Packet]:
        for packet in packets:
            packet.pts = self._times[packet.pts or 0]
        packets = self._held + packets
        self._held = packets[-1:]
        return packets[:-1]

    def _open(self, frame: av.VideoFrame) -> av.VideoCodecContext:
        name, options = ENCODERS[self._codec]
        encoder = av.CodecContext.create(name, "w")
        assert isinstance(encoder, av.VideoCodecContext)
        encoder.width, encoder.height, encoder.pix_fmt = frame.width, frame.height, frame.format.name
        encoder.framerate = self._stream.codec_context.framerate or Fraction(USUAL_RATE)
        encoder.time_base, encoder.gop_size, encoder.thread_count = 1 / encoder.framerate, KEYFRAME_EVERY, 1
        encoder.options = options | ({"flags": "+ildct+ilme"} if frame.interlaced_frame else {})
        if self._stream.codec_context.sample_aspect_ratio:
            encoder.sample_aspect_ratio = self._stream.codec_context.sample_aspect_ratio
        for attribute in COLOUR:
            setattr(encoder, attribute, getattr(frame, attribute))
        with ThreadPoolExecutor(1) as pool:  # under root, the AV1 encoder gives its opener real-time priority
            pool.submit(encoder.open).result()
        return encoder


def with_content(packet: av.Packet, content: bytes) -> av.Packet:
    """A packet of these bytes, in that one's place."""
    made = av.Packet(len(content))
    made.update(content)
    made.pts, made.dts, made.duration, made.is_keyframe = packet.pts, packet.dts, packet.duration, packet.is_keyframe
    made.time_base = packet.time_base or TICK
    return made


def black_like(frame: av.VideoFrame) -> av.VideoFrame:
    dot = av.VideoFrame.from_ndarray(np.zeros((16, 16, 3), np.uint8), "rgb24")
    black = dot.reformat(frame.width, frame.height, frame.format.name, dst_color_range=frame.color_range)
    for attribute in COLOUR:
        setattr(black, attribute, getattr(frame, attribute))
    black.pict_type = PictureType.I  # or a trace of the frame before would show in it
    return black
