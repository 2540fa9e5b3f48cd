"""Write one stream of the playback copy, as it is or encoded again."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from typing import Any

import av
import numpy as np
from av.container import InputContainer, OutputContainer

from app.timeline.model import Box
from worker.media.frames import display_size
from worker.media.hdr import TONE_MAPS
from worker.media.packets import decode, first_frame
from worker.media.source import Part

ORDINARY_RANGE = "setparams=color_trc=bt709:color_primaries=bt709"
MAX_WIDTH = 1280
MAX_RATE = 30
SAMPLE_RATE = 48_000
TURN_FILTERS = {90: ["transpose=cclock"], 180: ["hflip", "vflip"], 270: ["transpose=clock"]}
MILLISECOND = Fraction(1, 1000)
Reframe = Callable[[float, np.ndarray, tuple[int, int]], np.ndarray]  # time in ms, RGB picture, size wanted


class Copier:
    def __init__(self, output: OutputContainer, container: InputContainer, template: av.stream.Stream) -> None:
        self.output = output
        self.stream = output.add_stream_from_template(template, opaque=True)
        self.last_dts: int | None = None
        self.lead = 0
        if isinstance(template, av.VideoStream) and template.time_base:
            # Matroska leaves out the first decoding times; a second's lead keeps them before any reordered frame.
            self.lead = int(1 / template.time_base) if template.codec_context.has_b_frames else 0

    def write(self, stream: av.stream.Stream, packet: av.Packet | None, part: Part) -> None:
        if packet is None or packet.pts is None:
            return
        shift = round(part.first_ms * MILLISECOND / packet.time_base)
        dts = (packet.pts - self.lead if packet.dts is None else packet.dts) - shift
        packet.dts = self.last_dts = dts if self.last_dts is None else max(dts, self.last_dts + 1)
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
        self.last_pts = -1

    def write(self, stream: av.stream.Stream, packet: av.Packet | None, part: Part) -> None:
        for frame in decode(stream, packet):
            if frame.pts is None:
                continue
            frame.duration = round((frame.duration or 0) * frame.time_base / MILLISECOND)
            frame.pts, frame.time_base = part.clock_ms(stream, frame.pts), MILLISECOND
            if (shape := self.shape_of(frame)) != self.shape:
                self.graph, self.shape = self._build_graph(frame), shape
            self.graph.push(frame)
            self._encode_filtered()
        if packet is None and self.shape is not None:
            self.graph.push(None)
            self._encode_filtered()
            self.shape = None

    def shape_of(self, frame: av.VideoFrame | av.AudioFrame) -> dict:
        raise NotImplementedError

    def filters(self, frame: av.VideoFrame | av.AudioFrame) -> list[str]:
        raise NotImplementedError

    def finish(self, frame: Any) -> Any:
        return frame

    def _build_graph(self, frame: av.VideoFrame | av.AudioFrame) -> av.filter.Graph:
        graph = av.filter.Graph()
        add_source, sink = (
            (graph.add_buffer, "buffersink") if isinstance(frame, av.VideoFrame) else (graph.add_abuffer, "abuffersink")
        )
        first = add_source(**self.shape_of(frame), time_base=MILLISECOND)
        graph.link_nodes(first, *(graph.add(*text.split("=", 1)) for text in [*self.filters(frame), sink])).configure()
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
        excluded: Sequence[Box],
    ) -> None:
        super().__init__(output, container, template)
        self.reframe, self.excluded = reframe, excluded
        first = first_frame(container, template)
        width, height = display_size(template, MAX_WIDTH)[:: -1 if first.rotation % 180 else 1]
        self.rate = min(round(template.guessed_rate or MAX_RATE) or 1, MAX_RATE)
        options = {"preset": "veryfast", "crf": "24", "g": str(2 * self.rate), "threads": "1"}
        self.stream = output.add_stream("libx264", self.rate, options)
        self.stream.width, self.stream.height, self.stream.pix_fmt = width // 2 * 2, height // 2 * 2, "yuv420p"

    def shape_of(self, frame: av.VideoFrame) -> dict:  # type: ignore[override]
        return {"width": frame.width, "height": frame.height, "format": frame.format.name}

    def filters(self, frame: av.VideoFrame) -> list[str]:  # type: ignore[override]
        return [
            "yadif=deint=interlaced",
            f"fps={self.rate}",
            *TURN_FILTERS.get(frame.rotation % 360, []),
            *(
                f"drawbox=iw*{x0:f}:ih*{y0:f}:iw*{x1 - x0:f}+2:ih*{y1 - y0:f}+2:gray:fill"
                for x0, y0, x1, y1 in self.excluded
            ),
            *([] if self.reframe else [f"scale={self.stream.width}:{self.stream.height}"]),
            *([TONE_MAPS[frame.color_trc], ORDINARY_RANGE] if frame.color_trc in TONE_MAPS else []),
            f"format={'rgb24' if self.reframe else 'yuv420p'}",
            "setsar=1",
        ]

    def finish(self, frame: av.VideoFrame) -> av.VideoFrame:
        if self.reframe is None:
            return frame
        picture = self.reframe(1000 * frame.time, frame.to_ndarray(), (self.stream.width, self.stream.height))
        reframed = av.VideoFrame.from_ndarray(picture, "rgb24")
        reframed.pts, reframed.time_base = frame.pts, frame.time_base
        return reframed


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
        self.stream = output.add_stream("aac", SAMPLE_RATE, {"aac_coder": "fast"}, layout="stereo")

    def shape_of(self, frame: av.AudioFrame) -> dict:  # type: ignore[override]
        return {"sample_rate": frame.sample_rate, "format": frame.format.name, "layout": frame.layout.name}

    def filters(self, frame: av.AudioFrame) -> list[str]:  # type: ignore[override]
        mending = (
            [f"pan=mono|c0={self.gains[0]}*c0{self.gains[1]:+}*c1"]
            if self.gains and frame.layout.nb_channels == 2
            else []
        )
        # async fills gaps in the sound with silence, which keeps it on the picture's clock.
        filling = f"aresample={SAMPLE_RATE}:async=1" + ":first_pts=0" * (self.last_pts < 0)
        return [*mending, filling, "aformat=sample_fmts=fltp:channel_layouts=stereo"]
