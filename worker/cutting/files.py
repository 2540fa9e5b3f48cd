"""Writes a media file without a stretch. Its subtitles, chapters, thumbnails and tags go: they may tell of it."""

import logging
from collections.abc import Callable, Sequence
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer, OutputContainer

from worker.cutting.patch import ENCODERS
from worker.cutting.silencing import silencer
from worker.cutting.splicing import Splice, Splicer
from worker.media.frames import FULL_SIZE, read_timed_pictures
from worker.media.packets import NotARecording, open_media, read_packets
from worker.media.playback import TIMED_FORMATS
from worker.media.probe import probe
from worker.media.source import Source
from worker.media.writers import Copier, Encoder, VideoEncoder

CONTAINERS = {"vp8": "matroska", "prores": "mov"}  # for the codecs that MP4 cannot hold
MAX_DRIFT_MS = 150  # of the file's length: encoding pads the sound to whole packets
MAX_DRIFT_ENCODED_MS = 1000  # where the picture is encoded too: a frame of the slowest recorders
CHECKED_AROUND_MS = 12_000  # on either side of the stretch, which reaches past most recorders' next keyframe
CHECKED_EVERY_MS = 490  # out of step with keyframes
CHECKED_WIDTH = 160  # pixels
FRAME_MS = 50  # within which a checked moment may be either of two frames
JITTER_MS = 10  # between the two files' times of one frame
MAX_DIFFERENCE = 3  # mean levels of 255 between a frame and its copy
BLACK_BELOW = 8  # levels
OnProgress = Callable[[float], None]
log = logging.getLogger(__name__)


class NotSpliced(Exception):
    """The picture must be encoded whole."""


def cut_file(path: Path, target: Path, start_ms: int, end_ms: int, on_progress: OnProgress) -> None:
    """Times are from the file's own start. `path` is left as it is, and `target` is checked before this returns."""
    first = probe([path], [path.name])
    tracks = [first, *(probe([path], [path.name], number) for number in range(1, first.media.picture_tracks))]
    try:
        _write(tracks, target, start_ms, end_ms, on_progress, may_splice=True)
        for track in tracks:
            _check_splice(track, probe([target], [target.name], track.media.picture_track), start_ms, end_ms)
    except (NotSpliced, NotARecording, av.FFmpegError, ValueError, LookupError) as error:
        if isinstance(error, OSError) and not isinstance(error, av.PermissionError):  # the disk's, not the codec's
            raise
        log.info("%s is encoded whole: %r", path.name, error)
        _write(tracks, target, start_ms, end_ms, on_progress, may_splice=False)
        _check_length(first, probe([target], [target.name]), MAX_DRIFT_ENCODED_MS)


def _write(
    tracks: Sequence[Source], target: Path, start_ms: int, end_ms: int, on_progress: OnProgress, may_splice: bool
) -> None:
    [(path, part)] = tracks[0]
    pictures = {index: track for track in tracks if (index := track.media.parts[0].video_stream) is not None}
    with open_media(path) as container:
        kind = _container_for_splicing(container, list(pictures)) if may_splice else "mp4"
        options = {} if kind == "matroska" else {"movflags": "+faststart"}
        with av.open(str(target), "w", kind, container_options=options) as output:
            writers: dict[int, Splicer | Copier | Encoder] = {}
            for stream in container.streams.video:
                if stream.index in pictures and may_splice:
                    splice = Splice.plan(path, stream.index, part, start_ms, end_ms)
                    writers[stream.index] = Splicer(output, stream, splice, start_ms, end_ms)
                elif stream.index in pictures:
                    writers[stream.index] = _encoder(
                        output, container, stream, pictures[stream.index], start_ms, end_ms
                    )
            for sound in (sound for sound in container.streams.audio if sound.codec_context is not None):
                writer = writers[sound.index] = silencer(output, container, sound, start_ms, end_ms)
                writer.stream.disposition = sound.disposition  # these two tell a translation from the lecture's sound
                writer.stream.metadata["language"] = sound.language or "und"

            for packet in read_packets(container, *(container.streams[index] for index in writers)):
                on_progress(part.clock_ms(packet.stream, packet.pts or 0) / part.duration_ms)
                writers[packet.stream.index].write(packet.stream, packet, part)
            for index, each in writers.items():
                each.write(container.streams[index], None, part)
                if isinstance(each, Encoder):
                    output.mux(each.stream.encode(None))


def _container_for_splicing(container: InputContainer, indices: Sequence[int]) -> str:
    codecs = [container.streams[index].codec_context.codec.canonical_name for index in indices]
    is_timed = container.format.name.partition(",")[0] in TIMED_FORMATS
    if codecs and not (is_timed and set(codecs) <= ENCODERS.keys()):
        raise NotSpliced(f"{codecs} in {container.format.name}")
    return next((CONTAINERS[codec] for codec in codecs if codec in CONTAINERS), "mp4")


def _encoder(
    output: OutputContainer, container: InputContainer, stream: av.VideoStream, track: Source, start: int, end: int
) -> VideoEncoder:
    def blacked_out(time_ms: float, picture: np.ndarray, _size: tuple[int, int]) -> np.ndarray:
        is_removed = start - 1000 / encoder.rate < time_ms < end + 1000 / encoder.rate  # frames move to an even pace
        return np.zeros_like(picture) if is_removed else picture

    encoder = VideoEncoder(output, container, stream, blacked_out, track, FULL_SIZE)
    encoder.stream.codec_context.options["crf"] = ENCODERS["h264"][1]["crf"]
    return encoder


def _check_length(before: Source, after: Source, max_drift_ms: int) -> None:
    if abs(after.media.duration_ms - before.media.duration_ms) > max_drift_ms:
        raise NotSpliced(f"{before.media.duration_ms} ms became {after.media.duration_ms} ms")
    if (after.media.has_picture, after.media.has_sound) != (before.media.has_picture, before.media.has_sound):
        raise NotSpliced("a track was lost")


def _check_splice(before: Source, after: Source, start_ms: int, end_ms: int) -> None:
    """Not every stream can be joined at every keyframe, and the original is about to go. So the joins are played."""
    _check_length(before, after, MAX_DRIFT_MS)
    around = {edge_ms + by_ms for edge_ms in (start_ms, end_ms) for by_ms in _checked_offsets()}
    times = sorted(time_ms for time_ms in around if 0 <= time_ms < before.media.duration_ms)
    copies = {copy.asked_ms: copy for copy in read_timed_pictures(after, times, 1, CHECKED_WIDTH)}
    for asked_ms, shown_ms, picture in read_timed_pictures(before, times, 1, CHECKED_WIDTH):
        copy = copies.get(asked_ms)
        if copy is None or copy.picture.shape != picture.shape:
            raise NotSpliced(f"the picture at {asked_ms} ms is missing")
        if abs(copy.shown_ms - shown_ms) > JITTER_MS >= asked_ms - max(copy.shown_ms, shown_ms):
            continue  # the moment at which a frame begins, which the two files round differently
        if start_ms + FRAME_MS <= shown_ms and asked_ms < end_ms - FRAME_MS and copy.picture.max() >= BLACK_BELOW:
            raise NotSpliced(f"the picture at {asked_ms} ms is not black")
        is_kept = asked_ms < start_ms - FRAME_MS or shown_ms >= end_ms + FRAME_MS
        if is_kept and np.abs(copy.picture.astype(int) - picture).mean() > MAX_DIFFERENCE:
            raise NotSpliced(f"the picture at {asked_ms} ms has changed")


def _checked_offsets() -> range:
    return range(-CHECKED_AROUND_MS, CHECKED_AROUND_MS, CHECKED_EVERY_MS)
