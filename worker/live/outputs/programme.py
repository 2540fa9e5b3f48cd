"""The programme: picture and sound on one unbroken clock, encoded once for any number of subscribers."""

import io
import threading
from collections import deque
from itertools import islice
from typing import Literal

import av
import numpy as np
from av.stream import Stream
from av.video.frame import PictureType
from av.video.reformatter import ColorPrimaries, Colorspace, ColorTrc, VideoReformatter

from worker.live.packets import Packet
from worker.media.geometry import Size
from worker.media.writers import KEYFRAME_SECONDS, MAX_RATE, MILLISECOND, SAMPLE_RATE, add_aac, stereo_frame

SIZE = (1280, 720)
LOW_DELAY = {"preset": "superfast", "tune": "zerolatency", "threads": "1", "forced-idr": "1", "sc_threshold": "0"}
FOR_VIEWERS = {"crf": "25", "maxrate": "3M", "bufsize": "3M"}
MIN_KEYFRAME_MS = 500  # between those that new subscribers ask for
SOUND_TOLERANCE_MS = 40  # off the picture's clock, before samples are added or dropped: lips show twice that
KEPT_PACKETS = 750  # some ten seconds: a subscriber who is further behind is dropped
INTERLEAVING = {"flush_packets": "1", "max_interleave_delta": "200000"}  # µs for which one stream waits for the other
MUXER_OPTIONS = {
    "mp4": {"movflags": "empty_moov+default_base_moof+frag_keyframe+skip_trailer", "frag_duration": "200000"},
    "flv": {"flvflags": "no_duration_filesize"},
}


class Programme:
    """One thread adds to it, and any may subscribe."""

    def __init__(self, rate: int, size: Size = SIZE, quality: dict[str, str] = FOR_VIEWERS) -> None:
        """`rate` is the source's, in frames a second. One above MAX_RATE is taken to give every other frame."""
        rate = rate if rate <= MAX_RATE else min(rate // 2, MAX_RATE)
        self.frame_ms = 1000 / rate
        self._holder = av.open(io.BytesIO(), "w", "flv")  # gives the encoders' headers, and is never written to
        self.video = self._holder.add_stream("libx264", rate, LOW_DELAY | quality)
        self.video.width, self.video.height = size
        encoder = self.video.codec_context
        encoder.pix_fmt, encoder.time_base = "yuv420p", MILLISECOND
        encoder.colorspace = Colorspace.ITU709
        encoder.color_primaries, encoder.color_trc = ColorPrimaries.BT709, ColorTrc.BT709
        self.audio = add_aac(self._holder)
        self._holder.start_encoding()
        self._reformatter = VideoReformatter()
        self._resampler, self._sound_shape = av.AudioResampler(), ("", "", 0)
        self.picture_ms, self._keyframe_ms, self._samples = -1, -1000 * KEYFRAME_SECONDS, 0

        self._changed = threading.Condition()
        self._packets: deque[Packet] = deque(maxlen=KEPT_PACKETS)
        self._count = 0
        self._wants_keyframe = self.has_ended = False

    @property
    def next_ms(self) -> int:
        """When the next picture is due."""
        return 0 if self.picture_ms < 0 else round(self.picture_ms + self.frame_ms)

    def add_picture(self, frame: av.VideoFrame, time_ms: int) -> None:
        """Times must rise."""
        frame = self._reformatter.reformat(
            frame,
            self.video.width,
            self.video.height,
            "yuv420p",
            dst_colorspace=Colorspace.ITU709,
            dst_color_range=1,
            threads=1,
        )
        frame.pts, frame.time_base, frame.pict_type = time_ms, MILLISECOND, PictureType.NONE
        if time_ms - self._keyframe_ms >= (MIN_KEYFRAME_MS if self._wants_keyframe else 1000 * KEYFRAME_SECONDS):
            frame.pict_type, self._keyframe_ms, self._wants_keyframe = PictureType.I, time_ms, False
        self.picture_ms = time_ms
        self._publish(self.video, self.video.encode(frame))

    def add_sound(self, frame: av.AudioFrame, time_ms: float) -> None:
        """Keeps the sound on the picture's clock: a gap is filled with silence, and an overlap is cut."""
        if (shape := (frame.format.name, frame.layout.name, frame.sample_rate)) != self._sound_shape:
            self._resampler, self._sound_shape = av.AudioResampler("fltp", "stereo", SAMPLE_RATE), shape
        frame.pts = None
        early_ms = self._samples * 1000 / SAMPLE_RATE - time_ms
        if early_ms < -SOUND_TOLERANCE_MS:
            self.add_silence(time_ms)
        overlap = round(early_ms * SAMPLE_RATE / 1000) if early_ms > SOUND_TOLERANCE_MS else 0
        for resampled in self._resampler.resample(frame):
            self._add_samples(resampled.to_ndarray()[:, overlap:])

    def add_silence(self, until_ms: float) -> None:
        while (missing := round(until_ms * SAMPLE_RATE / 1000) - self._samples) > 0:
            self._add_samples(np.zeros((2, min(missing, SAMPLE_RATE)), np.float32))

    def end(self) -> None:
        self._publish(self.video, self.video.encode(None))
        self._publish(self.audio, self.audio.encode(None))
        with self._changed:
            self.has_ended = True
            self._changed.notify_all()

    def subscribe(self, container: Literal["mp4", "flv"]) -> "Subscription":
        with self._changed:
            self._wants_keyframe = True
            return Subscription(self, container, self._count)

    def packets_from(self, number: int, wait_s: float) -> list[Packet] | None:
        """None once they have been forgotten, or no more will come."""
        with self._changed:
            self._changed.wait_for(lambda: self._count > number or self.has_ended, wait_s)
            behind = self._count - number
            if behind > len(self._packets) or (self.has_ended and not behind):
                return None
            return list(islice(self._packets, len(self._packets) - behind, None))

    def _add_samples(self, samples: np.ndarray) -> None:
        if not samples.size:
            return
        frame = stereo_frame(np.nan_to_num(samples), self._samples)
        self._samples += frame.samples
        self._publish(self.audio, self.audio.encode(frame))

    def _publish(self, stream: Stream, packets: list[av.Packet]) -> None:
        with self._changed:
            self._packets.extend(Packet.of(packet, stream) for packet in packets)
            self._count += len(packets)
            self._changed.notify_all()


class Subscription:
    """The programme from its next keyframe on, as the bytes of one stream."""

    def __init__(self, programme: Programme, container: Literal["mp4", "flv"], number: int) -> None:
        self._programme, self._number = programme, number
        self._origin_ms: float | None = None
        self._written = _Pipe()
        self._muxer = av.open(self._written, "w", container, container_options=INTERLEAVING | MUXER_OPTIONS[container])
        self._streams: dict[str, Stream] = {
            stream.type: self._muxer.add_stream_from_template(stream, opaque=True)
            for stream in (programme.video, programme.audio)
        }
        self._has_ended = False

    def take(self, wait_s: float = 0) -> bytes | None:
        """What is new, which may be nothing. None once the programme has ended or has left this subscriber behind."""
        if self._has_ended:
            return None
        packets = self._programme.packets_from(self._number, wait_s)
        if packets is None:
            self._has_ended = True
            self._muxer.close()
        for packet in packets or []:
            self._number += 1
            if self._origin_ms is None and packet.starts_picture:
                self._origin_ms = packet.time_ms
            if self._origin_ms is not None and packet.time_ms >= self._origin_ms:
                self._muxer.mux(packet.to_av(self._streams[packet.stream.type], self._origin_ms))
        return self._written.take()


class _Pipe:
    """A file that cannot seek, so that a muxer writes a stream."""

    def __init__(self) -> None:
        self._chunks: list[bytes] = []

    def write(self, chunk: bytes) -> int:
        self._chunks.append(bytes(chunk))
        return len(chunk)

    def take(self) -> bytes:
        chunks, self._chunks = self._chunks, []
        return b"".join(chunks)
