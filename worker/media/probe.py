"""Opens recordings safely and finds out what they hold."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Any

import av
import numpy as np
from av.container import InputContainer
from av.stream import Disposition, Stream

from app.settings import MAX_HOURS, MAX_PIXELS
from app.timeline.model import Box

# FFmpeg follows playlists to other files and to URLs, so only self-contained formats may open.
FORMATS = "mov,matroska,avi,mpegts,mpeg,asf,flv,ogg,mxf,dv,wav,w64,aiff,flac,mp3,aac,caf,amr"
CUT_OFF_MS = 2000  # containers and their streams disagree by less than this in whole files
PACKETS_TO_TRY = 300  # a stream that starts between two keyframes still yields a frame within these
SAMPLED_PACKETS = 13  # one in so many
UNPLUGGED = 0.05  # of the loudest track's level


class NotARecording(Exception):
    """The file cannot be analysed. The message names the file and the cause."""

    def __init__(self, name: str, cause: str) -> None:
        super().__init__(f"{name}: {cause}")


@dataclass(frozen=True)
class Part:
    """One file of a recording."""

    first_ms: int  # the file's own clock at its beginning
    offset_ms: int  # the recording's clock at that moment
    duration_ms: int
    video_stream: int | None
    audio_stream: int | None

    @property
    def end_ms(self) -> int:
        return self.offset_ms + self.duration_ms

    def clock_ms(self, stream: Stream, timestamp: int) -> int:
        """A timestamp of this file on the recording's clock."""
        return _milliseconds(stream, timestamp) - self.first_ms + self.offset_ms


@dataclass(frozen=True)
class Media:
    parts: tuple[Part, ...]
    warnings: tuple[str, ...]

    @property
    def duration_ms(self) -> int:
        return self.parts[-1].end_ms

    @property
    def has_picture(self) -> bool:
        return any(part.video_stream is not None for part in self.parts)

    @property
    def has_sound(self) -> bool:
        return any(part.audio_stream is not None for part in self.parts)


@dataclass(frozen=True)
class Source:
    """A recording's files, in order, with what they hold."""

    paths: Sequence[Path]
    media: Media
    excluded: Sequence[Box] = ()  # parts of the picture that nothing may see

    def __iter__(self) -> Iterator[tuple[Path, Part]]:
        return zip(self.paths, self.media.parts, strict=True)


def open_media(path: Path) -> InputContainer:
    options = {"format_whitelist": FORMATS, "protocol_whitelist": "file", "fflags": "+genpts"}
    return av.open(f"file:{path.resolve()}", container_options=options, metadata_errors="replace")


def read_packets(container: InputContainer, *streams: Stream) -> Iterator[av.Packet]:
    """Packets that have a time, as far as the file can be read."""
    try:
        yield from (packet for packet in container.demux(*streams) if packet.size and packet.pts is not None)
    except (av.InvalidDataError, av.EOFError):
        return


def decode(stream: Stream, packet: av.Packet | None) -> list:
    """The frames that a packet completes; None drains the decoder. A damaged packet costs only its own frames."""
    try:
        return stream.decode(packet)  # type: ignore[attr-defined]
    except av.FFmpegError:
        return []


def first_frame(container: InputContainer, stream: Stream) -> Any:
    packets = chain(islice(read_packets(container, stream), PACKETS_TO_TRY), [None])
    return next((frame for packet in packets for frame in decode(stream, packet)), None)


def probe(paths: Sequence[Path], names: Sequence[str]) -> Source:
    """Consecutive files as one recording. `names` are what the instructor calls them."""
    parts: list[Part] = []
    warnings = []
    for path, name in zip(paths, names, strict=True):
        part, stated_ms = _probe_part(path, name, parts[-1].end_ms if parts else 0)
        _check_length(name, part.end_ms)
        parts.append(part)
        if stated_ms - part.duration_ms > CUT_OFF_MS:
            warnings.append(f"{name} is cut off: only its first {part.duration_ms // 1000} seconds could be read.")
    return Source(paths, Media(tuple(parts), tuple(warnings)))


def _probe_part(path: Path, name: str, offset_ms: int) -> tuple[Part, int]:
    """The part, and the length that its header states."""
    if not path.is_file():
        raise NotARecording(name, "there is no such file.")
    if not path.stat().st_size:
        raise NotARecording(name, "the file is empty.")
    try:
        video = next(_readable_streams(path, "video", name), None)
        audio = _sounding_stream(path, list(_readable_streams(path, "audio", name)))
    except PermissionError:
        raise NotARecording(name, "there is no permission to read it.") from None
    except av.FFmpegError:
        cause = "it is not a video or sound recording, or it was not saved or copied to its end."
        raise NotARecording(name, cause) from None
    if video is None and audio is None:
        raise NotARecording(name, "it holds no picture or sound that can be read.")

    # Headers lie in cut-off files and are blank in browsers' recordings, so the packets give the length.
    with open_media(path) as container:
        streams = [container.streams[index] for index in (video, audio) if index is not None]
        first, last = float("inf"), float("-inf")
        for packet in read_packets(container, *streams):
            if not packet.is_discard:
                first = min(first, _milliseconds(packet.stream, packet.pts or 0))
                last = max(last, _milliseconds(packet.stream, (packet.pts or 0) + (packet.duration or 0)))
                _check_length(name, last - first)
        stated_ms = _stated_ms(container, streams, first)
    if last <= first:
        raise NotARecording(name, "it is a single picture, not a recording.")
    return Part(int(first), offset_ms, int(last - first), video, audio), stated_ms


def _stated_ms(container: InputContainer, streams: list[Stream], first_ms: float) -> int:
    if lengths := [_milliseconds(stream, stream.duration) for stream in streams if stream.duration]:
        # Bare sound files have no stated length: FFmpeg's guess from their bit rate proves nothing.
        return 0 if container.format.name in ("mp3", "aac") else max(lengths)
    return int((container.duration or 0) * 1000 // av.time_base - first_ms)


def _readable_streams(path: Path, kind: str, name: str) -> Iterator[int]:
    """The streams of a kind that decode. Cover art is no picture."""
    with open_media(path) as container:
        indices = [
            s.index for s in container.streams if s.type == kind and not s.disposition & Disposition.attached_pic
        ]
    for index in indices:
        with open_media(path) as container:
            stream = container.streams[index]
            if stream.codec_context is None:
                continue
            if isinstance(stream, av.VideoStream) and stream.width * stream.height > MAX_PIXELS:
                raise NotARecording(name, f"its picture of {stream.width} x {stream.height} is larger than 4K.")
            if first_frame(container, stream) is not None:
                yield index


def _sounding_stream(path: Path, indices: list[int]) -> int | None:
    """Cameras and screen recorders write tracks for inputs that nothing was plugged into."""
    if len(indices) < 2:
        return next(iter(indices), None)
    peaks = [_peak(path, index) for index in indices]
    return next(index for index, peak in zip(indices, peaks, strict=True) if peak >= UNPLUGGED * max(peaks))


def _peak(path: Path, index: int) -> float:
    """The level that a stream's loudest moments reach, from a sample of its packets."""
    with open_media(path) as container:
        stream, to_float = container.streams[index], av.AudioResampler("fltp")
        packets = islice(read_packets(container, stream), 0, None, SAMPLED_PACKETS)
        frames = (
            frame for packet in packets for decoded in decode(stream, packet) for frame in to_float.resample(decoded)
        )
        return float(np.percentile([frame.to_ndarray().std() for frame in frames] or [0], 95))


def _check_length(name: str, duration_ms: float) -> None:
    if duration_ms > MAX_HOURS * 3_600_000:
        raise NotARecording(name, f"the recording is longer than {MAX_HOURS} hours.")


def _milliseconds(stream: Stream, timestamp: int) -> int:
    base = stream.time_base
    assert base is not None
    return timestamp * 1000 * base.numerator // base.denominator
