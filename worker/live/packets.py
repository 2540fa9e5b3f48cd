"""Encoded picture and sound, in a form that several threads can share."""

from dataclasses import dataclass
from fractions import Fraction

import av
from av.stream import Stream


@dataclass(frozen=True)
class Packet:
    """FFmpeg's own packets change as they are written, so each user makes its own from this."""

    stream: Stream
    content: bytes
    pts: int
    dts: int | None
    duration: int | None
    time_base: Fraction
    is_keyframe: bool

    @classmethod
    def of(cls, packet: av.Packet, stream: Stream) -> "Packet":
        assert packet.pts is not None
        return cls(stream, bytes(packet), packet.pts, packet.dts, packet.duration, packet.time_base, packet.is_keyframe)

    @property
    def time_ms(self) -> float:
        return float(1000 * self.pts * self.time_base)

    @property
    def starts_picture(self) -> bool:
        """Whether a decoder can begin here."""
        return self.is_keyframe and self.stream.type == "video"

    def to_av(self, stream: Stream, origin_ms: float = 0) -> av.Packet:
        """For this stream, on a clock that begins at `origin_ms`."""
        packet: av.Packet = av.Packet(len(self.content))
        packet.update(self.content)
        shift = round(origin_ms / 1000 / self.time_base)
        packet.pts, packet.dts = self.pts - shift, None if self.dts is None else self.dts - shift
        packet.stream, packet.time_base = stream, self.time_base
        packet.duration, packet.is_keyframe = self.duration or 0, self.is_keyframe
        return packet
