"""Write one stream of the playback copy, as it is or encoded again."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from typing import Any, cast

import av
import numpy as np
from av.container import Container, InputContainer, OutputContainer
from av.video.reformatter import Colorspace, VideoReformatter

from app.timeline.model import Box
from worker.media.frames import paint_blanks
from worker.media.geometry import Orientation, PixelShape, Size, fitted, limited
from worker.media.hdr import TONE_MAPS
from worker.media.packets import decode
from worker.media.sound import read_sound
from worker.media.source import MediaFile, Source

ORDINARY_RANGE = "setparams=color_trc=bt709:color_primaries=bt709"
UNSTATED_COLOURS = 2  # FFmpeg's number for a stream that names no colour matrix
MAX_SIDE = 1280  # pixels of an encoded copy
MAX_RATE = 30  # frames a second
KEYFRAME_SECONDS = 2  # between keyframes, so that the player seeks quickly
SAMPLE_RATE = 48_000  # Hz
MIXED_BLOCK_MS = 60_000  # each costs a seek in every track
MILLISECOND = Fraction(1, 1000)
Reframe = Callable[[float, np.ndarray, tuple[int, int]], np.ndarray]  # time in ms, RGB picture, size wanted


class Copier:
    """Passes a stream's packets on undecoded, moved to the recording's clock."""

    def __init__(self, output: OutputContainer, container: Container, template: av.stream.Stream) -> None:
        self.output = output
        self.stream = output.add_stream_from_template(template, opaque=True)
        self.last_dts: int | None = None
        self.lead = 0
        if isinstance(template, av.VideoStream) and template.time_base:
            # Matroska leaves out the first decoding times; a second's lead keeps them before any reordered frame.
            self.lead = int(1 / template.time_base) if template.codec_context.has_b_frames else 0

    def write(self, stream: av.stream.Stream, packet: av.Packet | None, part: MediaFile) -> None:
        if packet is None or packet.pts is None:
            return
        shift = round(part.first_ms * MILLISECOND / packet.time_base)
        dts = (packet.pts - self.lead if packet.dts is None else packet.dts) - shift
        if self.last_dts is not None:
            dts = max(dts, self.last_dts + 1)  # MP4 needs them to rise
        packet.dts = self.last_dts = dts
        packet.pts = max(packet.pts - shift, packet.dts)
        packet.stream = self.stream
        self.output.mux(packet)


class Encoder:
    """Decodes, filters and encodes one stream. The filters are rebuilt when the input changes shape."""

    stream: av.VideoStream | av.AudioStream

    def __init__(self, output: OutputContainer, container: InputContainer, template: av.stream.Stream) -> None:
        self.output = output
        self.graph = av.filter.Graph()
        self.shape: object = None
        self.last_frame: Any = None
        self.last_pts = -1

    def write(self, stream: av.stream.Stream, packet: av.Packet | None, part: MediaFile) -> None:
        """Takes a file's next packet, or None at its end."""
        for frame in decode(stream, packet):
            if frame.pts is None:
                continue
            frame.duration = round((frame.duration or 0) * frame.time_base / MILLISECOND)
            frame.pts, frame.time_base = part.clock_ms(stream, frame.pts), MILLISECOND
            if (shape := self.shape_of(frame)) != self.shape:
                self.hold_until(frame.pts)
                self._drain()
                self.graph, self.shape = self._build_graph(frame), shape
            self.graph.push(frame)
            self.last_frame = frame
            self._encode_filtered()
        if packet is None:
            self._drain()

    def _drain(self) -> None:
        """Encodes what the filters still hold."""
        if self.shape is not None:
            self.graph.push(None)
            self._encode_filtered()
            self.shape = None

    def hold_until(self, time_ms: int) -> None:
        """Called before the filters are drained for a frame of another shape, with that frame's time."""

    def shape_of(self, frame: av.VideoFrame | av.AudioFrame) -> dict:
        """What FFmpeg's buffer source must know of a frame."""
        raise NotImplementedError

    def filters(self, frame: av.VideoFrame | av.AudioFrame) -> list[str]:
        """The chain of FFmpeg's filters for frames like this one."""
        raise NotImplementedError

    def finish(self, frame: Any) -> Any:
        """The last change to a filtered frame before it is encoded."""
        return frame

    def _build_graph(self, frame: av.VideoFrame | av.AudioFrame) -> av.filter.Graph:
        graph = av.filter.Graph()
        if isinstance(frame, av.VideoFrame):
            first, sink = graph.add_buffer(**self.shape_of(frame), time_base=MILLISECOND), "buffersink"
        else:
            first, sink = graph.add_abuffer(**self.shape_of(frame), time_base=MILLISECOND), "abuffersink"
        nodes = [graph.add(*text.split("=", 1)) for text in [*self.filters(frame), sink]]
        graph.link_nodes(first, *nodes).configure()
        return graph

    def _encode_filtered(self) -> None:
        for frame in self._filtered():
            if frame.pts is not None and frame.pts > self.last_pts:
                self.last_pts = frame.pts
                self.output.mux(self.stream.encode(self.finish(frame)))

    def _filtered(self) -> Iterator[av.VideoFrame | av.AudioFrame]:
        try:
            while True:
                yield self.graph.pull()
        except (av.BlockingIOError, av.EOFError):
            return


class VideoEncoder(Encoder):
    stream: av.VideoStream

    def __init__(
        self,
        output: OutputContainer,
        container: InputContainer,
        template: av.VideoStream,
        reframe: Reframe | None,
        source: Source,
        max_side: int,
    ) -> None:
        super().__init__(output, container, template)
        assert source.media.picture_size is not None
        self.reframe, self.find_blanks = reframe, source.blank_finder() if source.excluded else None
        self.to_rgb = VideoReformatter()
        self.rate = min(round(template.guessed_rate or MAX_RATE) or 1, MAX_RATE)
        options = {"preset": "veryfast", "crf": "24", "g": str(KEYFRAME_SECONDS * self.rate), "threads": "1"}
        self.stream = output.add_stream("libx264", self.rate, options)
        self.stream.width, self.stream.height = size = _even(limited(source.media.picture_size, max_side))
        self.stream.pix_fmt = "yuv420p"
        state_colours(self.stream, template)
        self.canvas = _even(source.media.picture_size) if reframe else size  # a close-up needs every pixel
        self.input, self.pixels = template, PixelShape(template)

    def write(self, stream: av.stream.Stream, packet: av.Packet | None, part: MediaFile) -> None:
        if stream is not self.input:
            assert isinstance(stream, av.VideoStream)
            self.input, self.pixels = stream, PixelShape(stream)
        super().write(stream, packet, part)

    def hold_until(self, time_ms: int) -> None:
        """The filters repeat a frame until they get the next, and may drop one that has no next."""
        if self.shape is not None:
            self.last_frame.pts, self.last_frame.duration = time_ms, 0
            self.graph.push(self.last_frame)

    def shape_of(self, frame: av.VideoFrame) -> dict:  # type: ignore[override]
        return {"width": frame.width, "height": frame.height, "format": frame.format.name}

    def filters(self, frame: av.VideoFrame) -> list[str]:  # type: ignore[override]
        orientation = Orientation.of(frame)
        frame_size = orientation.turned(self.pixels.squared(frame.width, frame.height))
        width, height = _even(fitted(frame_size, self.canvas))
        tone_mapping = [TONE_MAPS[frame.color_trc], ORDINARY_RANGE] if frame.color_trc in TONE_MAPS else []
        return [
            "yadif=deint=interlaced",
            f"fps={self.rate}",
            *orientation.filters(),
            f"scale={width}:{height}:out_range=limited",
            *tone_mapping,
            f"pad={self.canvas[0]}:{self.canvas[1]}:(ow-iw)/2:(oh-ih)/2",
            f"format={'rgb24' if self.reframe else 'yuv420p'}",
            "setsar=1",
        ]

    def finish(self, frame: av.VideoFrame) -> av.VideoFrame:
        if self.find_blanks:
            picture = self.to_rgb.reformat(frame, format="rgb24", threads=1).to_ndarray()
            _blank(frame, self.find_blanks(round(1000 * frame.time), picture))
        if self.reframe is None:
            return frame
        picture = self.reframe(1000 * frame.time, frame.to_ndarray(), (self.stream.width, self.stream.height))
        reframed = av.VideoFrame.from_ndarray(picture, "rgb24")
        reframed.pts, reframed.time_base = frame.pts, frame.time_base
        return reframed


def _blank(frame: av.VideoFrame, boxes: Sequence[Box]) -> None:
    """In place. The blanks' level is a grey in RGB and in YUV alike."""
    frame.make_writable()
    channels = len(frame.format.components) // len(frame.planes)
    for plane in frame.planes:
        rows = np.frombuffer(cast(memoryview, plane), np.uint8).reshape(plane.height, plane.line_size)
        paint_blanks(rows[:, : plane.width * channels].reshape(plane.height, plane.width, channels), boxes)


class AudioEncoder(Encoder):
    def __init__(
        self,
        output: OutputContainer,
        container: InputContainer,
        template: av.AudioStream,
        gains: tuple[float, float] | None,
    ) -> None:
        super().__init__(output, container, template)
        self.gains = gains
        self.stream = add_aac(output)

    def shape_of(self, frame: av.AudioFrame) -> dict:  # type: ignore[override]
        return {"sample_rate": frame.sample_rate, "format": frame.format.name, "layout": frame.layout.name}

    def filters(self, frame: av.AudioFrame) -> list[str]:  # type: ignore[override]
        filters = []
        if self.gains and frame.layout.nb_channels == 2:
            left, right = self.gains
            filters.append(f"pan=mono|c0={left}*c0{right:+}*c1")
        # async fills gaps in the sound with silence, which keeps it on the picture's clock.
        resampling = f"aresample={SAMPLE_RATE}:async=1"
        if self.last_pts < 0:
            resampling += ":first_pts=0"  # and the gap before the first sound
        return [*filters, resampling, "aformat=sample_fmts=fltp:channel_layouts=stereo"]


class Mixer:
    """Encodes the sum of several sound tracks, as the analysis hears it, in step with the packets that it is shown."""

    def __init__(self, output: OutputContainer, source: Source) -> None:
        self.output, self.stream = output, add_aac(output)
        self._seconds = _mixed_seconds(source)
        self._written_ms = 0

    def write(self, stream: av.stream.Stream, packet: av.Packet | None, part: MediaFile) -> None:
        until_ms = part.end_ms if packet is None else part.clock_ms(stream, packet.pts or 0)
        while self._written_ms < until_ms and (sound := next(self._seconds, None)) is not None:
            frame = stereo_frame(np.clip([sound, sound], -1, 1), self._written_ms * SAMPLE_RATE // 1000)
            self.output.mux(self.stream.encode(frame))
            self._written_ms += 1000


def _mixed_seconds(source: Source) -> Iterator[np.ndarray]:
    duration_ms = source.media.duration_ms
    for start_ms in range(0, duration_ms, MIXED_BLOCK_MS):
        block = read_sound(source, start_ms, min(start_ms + MIXED_BLOCK_MS, duration_ms), SAMPLE_RATE)
        yield from np.split(block, range(SAMPLE_RATE, len(block), SAMPLE_RATE))


def add_aac(output: OutputContainer) -> av.AudioStream:
    return output.add_stream("aac", SAMPLE_RATE, {"aac_coder": "fast"}, layout="stereo")


def stereo_frame(channels: np.ndarray, first_sample: int) -> av.AudioFrame:
    """Of samples (2, count), for the stream of `add_aac`."""
    frame = av.AudioFrame.from_ndarray(np.ascontiguousarray(channels), "fltp", "stereo")
    frame.sample_rate, frame.time_base, frame.pts = SAMPLE_RATE, Fraction(1, SAMPLE_RATE), first_sample
    return frame


def state_colours(stream: av.VideoStream, original: av.VideoStream) -> None:
    """FFmpeg converts a stated matrix to BT.601, and a browser would take a large picture that names none for BT.709.

    An original that names none keeps its values, and so is shown as it was.
    """
    if original.codec_context.colorspace != UNSTATED_COLOURS:
        stream.codec_context.colorspace = Colorspace.ITU601


def _even(size: Size) -> Size:
    """Colour is stored for each square of four pixels."""
    return size[0] // 2 * 2, size[1] // 2 * 2
