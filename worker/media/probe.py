"""Finds out what a recording's files hold, and refuses those that are none."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer
from av.stream import Stream

from app.settings import MAX_HOURS, MAX_PIXELS
from worker.media.packets import decode, first_frame, milliseconds, open_media, read_packets
from worker.media.picture_tracks import NO_PICTURE, main_streams, without_copies
from worker.media.source import Media, Part, Source

CUT_OFF_MS = 2000  # containers and their streams disagree by less than this in whole files
SAMPLED_PACKETS = 13  # one in so many
UNPLUGGED = 0.05  # of the loudest track's level


class NotARecording(Exception):
    """The file cannot be analysed. The message names the file and the cause."""

    def __init__(self, name: str, cause: str) -> None:
        super().__init__(f"{name}: {cause}")


@dataclass(frozen=True)
class _Contents:
    """What one file holds. Its tracks share one clock, which starts with the earliest of them."""

    first_ms: int
    duration_ms: int
    stated_ms: int  # the length that its header gives
    picture_streams: list[int]
    audio_stream: int | None


def probe(paths: Sequence[Path], names: Sequence[str], picture_track: int = 0) -> Source:
    """Consecutive files as one recording, with one of their picture tracks. `names` are what the instructor calls them.

    Raises NotARecording.
    """
    parts: list[Part] = []
    warnings = []
    picture_tracks = 1
    for path, name in zip(paths, names, strict=True):
        contents = _read_contents(path, name)
        offset_ms = parts[-1].end_ms if parts else 0
        _check_length(name, offset_ms + contents.duration_ms)
        pictures = contents.picture_streams
        picture_tracks = max(picture_tracks, len(pictures))
        video = pictures[picture_track] if picture_track < len(pictures) else None
        parts.append(Part(contents.first_ms, offset_ms, contents.duration_ms, video, contents.audio_stream))
        if contents.stated_ms - contents.duration_ms > CUT_OFF_MS and picture_track == 0:  # said once for a file
            warnings.append(f"{name} is cut off: only its first {contents.duration_ms // 1000} seconds could be read.")
    if picture_track >= picture_tracks:
        raise NotARecording(names[0], f"it has no picture track {picture_track + 1}.")
    return Source(paths, Media(tuple(parts), tuple(warnings), picture_tracks, picture_track))


def _read_contents(path: Path, name: str) -> _Contents:
    if not path.is_file():
        raise NotARecording(name, "there is no such file.")
    if not path.stat().st_size:
        raise NotARecording(name, "the file is empty.")
    try:
        videos = main_streams(path, list(_readable_streams(path, "video", name)))
        audio = _sounding_stream(path, list(_readable_streams(path, "audio", name)))
    except PermissionError:
        raise NotARecording(name, "there is no permission to read it.") from None
    except av.FFmpegError:
        cause = "it is not a video or sound recording, or it was not saved or copied to its end."
        raise NotARecording(name, cause) from None
    if not videos and audio is None:
        raise NotARecording(name, "it holds no picture or sound that can be read.")

    # Headers lie in cut-off files and are blank in browsers' recordings, so the packets give the length.
    with open_media(path) as container:
        streams = [container.streams[index] for index in (*videos, audio) if index is not None]
        first, last = float("inf"), float("-inf")
        for packet in read_packets(container, *streams):
            if not packet.is_discard:
                first = min(first, milliseconds(packet.stream, packet.pts or 0))
                last = max(last, milliseconds(packet.stream, (packet.pts or 0) + (packet.duration or 0)))
                _check_length(name, last - first)
        stated_ms = _stated_ms(container, streams, first)
    if last <= first:
        raise NotARecording(name, "it is a single picture, not a recording.")
    first_ms, duration_ms = int(first), int(last - first)
    return _Contents(first_ms, duration_ms, stated_ms, without_copies(path, videos, first_ms, duration_ms), audio)


def _stated_ms(container: InputContainer, streams: list[Stream], first_ms: float) -> int:
    if lengths := [milliseconds(stream, stream.duration) for stream in streams if stream.duration]:
        # Bare sound files have no stated length: FFmpeg's guess from their bit rate proves nothing.
        return 0 if container.format.name in ("mp3", "aac") else max(lengths)
    return int((container.duration or 0) * 1000 // av.time_base - first_ms)


def _readable_streams(path: Path, kind: str, name: str) -> Iterator[int]:
    """The streams of a kind that decode. Cover art is no picture."""
    with open_media(path) as container:
        indices = [s.index for s in container.streams if s.type == kind and not s.disposition & NO_PICTURE]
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
