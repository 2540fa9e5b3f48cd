"""The MP4 that the browser plays, on the same clock as the analysis."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Literal

import av
import numpy as np
from av.container import InputContainer, OutputContainer

from worker.media.packets import open_media, read_packets
from worker.media.sound import stereo_gains
from worker.media.source import Source
from worker.media.writers import MAX_SIDE, AudioEncoder, Copier, Encoder, Mixer, Reframe, VideoEncoder

BROWSER_VIDEO = {"h264", "vp9", "av1"}
BROWSER_PIXELS = {"yuv420p", "yuvj420p"}
BROWSER_SOUND = {"aac", "mp3"}
TIMED_FORMATS = {"mov", "matroska", "mpegts", "flv", "mp3", "aac"}  # AVI and its like store no display times
PROGRESSIVE = {0, 1}  # FFmpeg's field orders "unknown" and "progressive"
LONGEST_PACKET_MS = 150  # of sound: a longer wait for the next packet is a gap


def needs_transcoding(source: Source, must_be_h264: bool = False) -> bool:
    """Whether the picture must be encoded again, which takes minutes where copying takes seconds."""
    if not source.media.has_picture:
        return False
    path, part = next(iter(source))
    with open_media(path) as container:
        if part.video_stream is None or not _can_copy(source, container, part.video_stream):
            return True
        codec = container.streams[part.video_stream].codec_context.codec.canonical_name
    return bool(source.excluded) or not source.media.is_plain or (must_be_h264 and codec != "h264")


def write_playback_copy(
    source: Source,
    target: Path,
    on_progress: Callable[[float], None],
    reframe: Reframe | None = None,
    must_be_h264: bool = False,
    max_side: int = MAX_SIDE,
    must_encode: bool = False,
) -> None:
    """Copies the streams that browsers play, and encodes the others. `must_be_h264` also encodes VP9 and AV1."""
    with av.open(str(target), "w", "mp4", container_options={"movflags": "+faststart"}) as output:
        may_copy = reframe is None and not must_encode and not needs_transcoding(source, must_be_h264)
        video_encoder = partial(VideoEncoder, reframe=reframe, source=source, max_side=max_side)
        video = _writer(source, output, "video_stream", video_encoder, may_copy)
        audio = _sound_writer(source, output)
        for path, part in source:
            by_index = ((part.video_stream, video), (part.audio_stream, audio))
            writers = {index: writer for index, writer in by_index if writer and index is not None}
            with open_media(path) as container:
                for packet in read_packets(container, *(container.streams[index] for index in writers)):
                    on_progress(part.clock_ms(packet.stream, packet.pts or 0) / source.media.duration_ms)
                    writers[packet.stream.index].write(packet.stream, packet, part)
                for index, writer in writers.items():
                    writer.write(container.streams[index], None, part)
        for encoder in (video, audio):
            if isinstance(encoder, Encoder | Mixer):
                output.mux(encoder.stream.encode(None))


def _sound_writer(source: Source, output: OutputContainer) -> Copier | Encoder | Mixer | None:
    if any(part.mix for part in source.media.parts):
        return Mixer(output, source)
    gains = stereo_gains(source)
    may_copy = gains is None and _is_unbroken(source)
    return _writer(source, output, "audio_stream", partial(AudioEncoder, gains=gains), may_copy)


def _is_unbroken(source: Source) -> bool:
    """Browsers close up gaps in the sound, which takes it off the picture's clock."""
    path, part = next(iter(source))
    if part.audio_stream is None:
        return False
    with open_media(path) as container:
        stream = container.streams[part.audio_stream]
        times = [part.clock_ms(stream, packet.pts or 0) for packet in read_packets(container, stream)]
    return np.diff(times, prepend=0).max() < LONGEST_PACKET_MS


def _can_copy(source: Source, container: InputContainer, index: int | None) -> bool:
    """Whether browsers play a stream as it is, once it is in an MP4."""
    if index is None or len(source.paths) > 1 or container.format.name.partition(",")[0] not in TIMED_FORMATS:
        return False
    stream = container.streams[index]
    codec = stream.codec_context.codec.canonical_name
    if isinstance(stream, av.VideoStream):
        is_progressive = stream.codec_context.field_order in PROGRESSIVE
        return codec in BROWSER_VIDEO and stream.codec_context.pix_fmt in BROWSER_PIXELS and is_progressive
    return codec in BROWSER_SOUND


def _writer(
    source: Source,
    output: OutputContainer,
    kind: Literal["video_stream", "audio_stream"],
    encoder: Callable[..., Encoder],
    may_copy: bool,
) -> Copier | Encoder | None:
    """A writer modelled on the first stream of a kind, or None if no file has one."""
    for path, part in source:
        if (index := getattr(part, kind)) is not None:
            with open_media(path) as container:
                writer = Copier if may_copy and _can_copy(source, container, index) else encoder
                return writer(output, container, container.streams[index])
    return None
