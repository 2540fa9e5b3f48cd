"""Finds out what a recording's files hold, and refuses those that are none."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import av
from av.container import InputContainer
from av.stream import Stream

from app.settings import MAX_HOURS
from app.timeline.messages import Message
from worker.media.frame_sizes import FrameSizes
from worker.media.geometry import Size, common_size
from worker.media.packets import (
    FrameTooLarge,
    NotARecording,
    check_size,
    first_frame,
    milliseconds,
    open_media,
    read_packets,
)
from worker.media.picture_tracks import NO_PICTURE, main_streams, without_copies
from worker.media.sound_tracks import with_sound
from worker.media.source import MAX_PICTURE_TRACKS, Media, MediaFile, Source

__all__ = ["NotARecording", "probe"]

CUT_OFF_MS = 2000  # containers and their streams disagree by less than this in whole files


@dataclass(frozen=True)
class _PictureTrack:
    stream: int
    shown_ms: Counter[Size]  # by the frames' size
    is_mirrored: bool


@dataclass(frozen=True)
class _Contents:
    """What one file holds. Its tracks share one clock, which starts with the earliest of them."""

    part: MediaFile  # with the sound, but no picture yet
    pictures: list[_PictureTrack]
    stated_ms: int  # the length that its header gives


def probe(paths: Sequence[Path], names: Sequence[str], picture_track: int = 0) -> Source:
    """Consecutive files as one recording, with one of their picture tracks.

    `names` are what the instructor calls them, for warnings and for NotARecording.
    """
    parts: list[MediaFile] = []
    pictures: list[_PictureTrack] = []
    warnings = []
    picture_tracks = 1
    for path, name in zip(paths, names, strict=True):
        contents = _open_contents(path, name)
        part = replace(contents.part, offset_ms=parts[-1].end_ms if parts else 0)
        _check_length(name, part.end_ms)
        picture_tracks = max(picture_tracks, len(contents.pictures))
        if picture_track < len(contents.pictures):
            pictures.append(contents.pictures[picture_track])
            part = replace(part, video_stream=pictures[-1].stream)
        parts.append(part)
        if contents.stated_ms - part.duration_ms > CUT_OFF_MS and picture_track == 0:  # said once for a file
            warnings.append(Message("cut_off", name=name, seconds=part.duration_ms // 1000))
    if picture_track >= picture_tracks:
        raise NotARecording(names[0], Message("file_lacks_track", number=picture_track + 1))
    if picture_tracks > MAX_PICTURE_TRACKS and picture_track == 0:
        warnings.append(Message("too_many_tracks", name=names[0], count=picture_tracks, limit=MAX_PICTURE_TRACKS))
    media = Media(tuple(parts), tuple(warnings), picture_tracks, picture_track)
    return Source(paths, _with_size(media, pictures))


def _with_size(media: Media, pictures: Sequence[_PictureTrack]) -> Media:
    shown_ms: Counter[Size] = Counter()
    for picture in pictures:
        shown_ms.update(picture.shown_ms)
    if not shown_ms:
        return media
    is_mirrored = any(picture.is_mirrored for picture in pictures)
    return replace(media, picture_size=common_size(shown_ms), changes_size=len(shown_ms) > 1, is_mirrored=is_mirrored)


def _open_contents(path: Path, name: str) -> _Contents:
    if not path.is_file():
        raise NotARecording(name, Message("file_missing"))
    if not path.stat().st_size:
        raise NotARecording(name, Message("file_empty"))
    try:
        return _read_contents(path, name)
    except FrameTooLarge as error:
        raise NotARecording(name, error.cause) from None
    except PermissionError:
        raise NotARecording(name, Message("file_forbidden")) from None
    except av.FFmpegError:
        raise NotARecording(name, Message("file_unreadable")) from None


def _read_contents(path: Path, name: str) -> _Contents:
    first_frames = dict(_readable_streams(path, "video"))
    videos = main_streams(path, list(first_frames))
    audios = [index for index, _ in _readable_streams(path, "audio")]
    if not (videos or audios):
        raise NotARecording(name, Message("file_without_streams"))

    with open_media(path) as container:
        sizes = {s.index: FrameSizes(s, first_frames[s.index]) for s in container.streams.video if s.index in videos}
        streams = [container.streams[index] for index in (*videos, *audios)]
        first_ms, last_ms = _scan(container, streams, sizes, name)
        stated_ms = _stated_ms(container, streams, first_ms)
    pictures = [
        _PictureTrack(index, sizes[index].shown_ms, sizes[index].orientation.is_mirrored)
        for index in without_copies(path, videos, first_ms, last_ms - first_ms)
    ]
    part = MediaFile(first_ms, 0, last_ms - first_ms, None, None)
    return _Contents(with_sound(path, part, audios), pictures, stated_ms)


def _scan(container: InputContainer, streams: list[Stream], sizes: dict[int, FrameSizes], name: str) -> tuple[int, int]:
    """The file's own clock at its start and end. Headers lie in cut-off files and are blank in browsers' recordings."""
    first, last = float("inf"), float("-inf")
    for packet in read_packets(container, *streams):
        if packet.stream.index in sizes:
            sizes[packet.stream.index].add(packet)
        if not packet.is_discard:
            first = min(first, milliseconds(packet.stream, packet.pts or 0))
            last = max(last, milliseconds(packet.stream, (packet.pts or 0) + (packet.duration or 0)))
            _check_length(name, last - first)
    if last <= first:
        raise NotARecording(name, Message("file_is_still"))
    return int(first), int(last)


def _stated_ms(container: InputContainer, streams: list[Stream], first_ms: float) -> int:
    if lengths := [milliseconds(stream, stream.duration) for stream in streams if stream.duration]:
        # Bare sound files have no stated length: FFmpeg's guess from their bit rate proves nothing.
        return 0 if container.format.name in ("mp3", "aac") else max(lengths)
    return int((container.duration or 0) * 1000 // av.time_base - first_ms)


def _readable_streams(path: Path, kind: str) -> Iterator[tuple[int, Any]]:
    """The index and first frame of each stream of a kind that decodes. Cover art is no picture."""
    with open_media(path) as container:
        indices = [s.index for s in container.streams if s.type == kind and not s.disposition & NO_PICTURE]
    for index in indices:
        with open_media(path) as container:
            stream = container.streams[index]
            if stream.codec_context is None:
                continue
            if isinstance(stream, av.VideoStream):
                check_size(stream.width, stream.height)
            if (frame := first_frame(container, stream)) is not None:
                yield index, frame


def _check_length(name: str, duration_ms: float) -> None:
    if duration_ms > MAX_HOURS * 3_600_000:
        raise NotARecording(name, Message("file_too_long", hours=MAX_HOURS))
