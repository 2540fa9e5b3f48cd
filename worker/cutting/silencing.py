"""Silences a stretch of a sound track. AAC, which nearly all recorders write, is otherwise left bit for bit."""

import av
import numpy as np
from av.container import InputContainer, OutputContainer

from worker.cutting.patch import with_content
from worker.media.source import MediaFile
from worker.media.writers import AudioEncoder, Copier

MARGIN_MS = 50  # a packet of compressed sound holds something of its neighbours
AAC_SAMPLES = 1024  # of a packet
PACKETS_TO_SETTLE = 4  # the encoder's first packets also hold its name
BIT_RATE = 256_000  # of sound that must be encoded again: too high for the ear to tell


def silencer(
    output: OutputContainer, container: InputContainer, stream: av.AudioStream, start_ms: int, end_ms: int
) -> "_PacketSilencer | _SampleSilencer":
    codec = stream.codec_context
    is_plain_aac = codec.name == "aac" and codec.profile == "LC" and codec.extradata and codec.channels <= 2
    kind = _PacketSilencer if is_plain_aac else _SampleSilencer
    return kind(output, container, stream, start_ms - MARGIN_MS, end_ms + MARGIN_MS)


class _PacketSilencer(Copier):
    def __init__(
        self, output: OutputContainer, container: InputContainer, stream: av.AudioStream, start_ms: int, end_ms: int
    ) -> None:
        super().__init__(output, container, stream)
        self._start_ms, self._end_ms = start_ms - 1000 * AAC_SAMPLES // stream.sample_rate, end_ms
        self._silence = _silent_packet(stream)

    def write(self, stream: av.stream.Stream, packet: av.Packet | None, part: MediaFile) -> None:
        if packet is not None and self._start_ms <= part.clock_ms(stream, packet.pts or 0) < self._end_ms:
            packet = with_content(packet, self._silence)
        super().write(stream, packet, part)


class _SampleSilencer(AudioEncoder):
    def __init__(
        self, output: OutputContainer, container: InputContainer, stream: av.AudioStream, start_ms: int, end_ms: int
    ) -> None:
        super().__init__(output, container, stream, gains=None)
        self._start_ms, self._end_ms = start_ms, end_ms
        self.stream.bit_rate = BIT_RATE

    def finish(self, frame: av.AudioFrame) -> av.AudioFrame:
        assert frame.time is not None
        times_ms = 1000 * (frame.time + np.arange(frame.samples) / frame.sample_rate)
        is_removed = (self._start_ms <= times_ms) & (times_ms < self._end_ms)
        if not is_removed.any():
            return frame
        silenced = av.AudioFrame.from_ndarray(np.where(is_removed, np.float32(0), frame.to_ndarray()), "fltp", "stereo")
        silenced.sample_rate, silenced.pts, silenced.time_base = frame.sample_rate, frame.pts, frame.time_base
        return silenced


def _silent_packet(stream: av.AudioStream) -> bytes:
    encoder = av.CodecContext.create("aac", "w")
    layout = "mono" if stream.channels == 1 else "stereo"
    encoder.sample_rate, encoder.layout, encoder.format = stream.sample_rate, layout, "fltp"
    samples = np.zeros((stream.channels, PACKETS_TO_SETTLE * AAC_SAMPLES), np.float32)
    frame = av.AudioFrame.from_ndarray(samples, "fltp", layout)
    frame.sample_rate = stream.sample_rate
    return bytes(encoder.encode(frame)[-1])
