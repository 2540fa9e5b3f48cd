"""Writes a clip's MP4. Every frame and sample is encoded anew, so the file holds nothing from outside its stretch."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from heapq import merge
from itertools import pairwise
from pathlib import Path

import av
import numpy as np
from av.container import OutputContainer

from app.timeline.model import Span
from worker.clips.blurring import blurred
from worker.clips.following import STEP_MS, Look, follow_heads
from worker.media.frames import read_pictures
from worker.media.geometry import limited
from worker.media.packets import open_media
from worker.media.sound import read_sound
from worker.media.source import Source
from worker.media.writers import (
    KEYFRAME_SECONDS,
    MAX_RATE,
    MAX_SIDE,
    MILLISECOND,
    SAMPLE_RATE,
    add_aac,
    state_colours,
    stereo_frame,
)

MIN_RATE = 10  # frames a second
LOOKED_AT_SIDE = 1920  # pixels: heads at the back need more than the clip has
SOUND_BLOCK_MS = 10_000
EXACT = 1  # the slack, in milliseconds, with which no keyframe stands in for a frame
CAPTION_HEADER = b"[Script Info]\nScriptType: v4.00+\n"  # from which FFmpeg takes its default style


@dataclass(frozen=True)
class ClipContent:
    source: Source
    start_ms: int
    end_ms: int
    sound: Source | None  # another recording's, if the source has none
    sound_start_ms: int  # the clip's start on that recording's clock
    captions: Sequence[Span]  # on the clip's clock
    look: Look | None  # finds the heads to blur

    @property
    def length_ms(self) -> int:
        return self.end_ms - self.start_ms


def write_clip(content: ClipContent, target: Path, max_bit_rate: int, on_progress: Callable[[float], None]) -> None:
    with av.open(str(target), "w", "mp4", container_options={"movflags": "+faststart"}) as output:
        tracks = []
        if content.source.media.has_picture:
            tracks.append(_picture_packets(content, output, max_bit_rate))
        if content.sound:
            tracks.append(_sound_packets(content, content.sound, add_aac(output)))
        if content.captions:
            tracks.append(_caption_packets(content.captions, _add_captions(output)))
        for packet in merge(*tracks, key=_seconds):
            on_progress(max(0, 1000 * _seconds(packet) / content.length_ms))
            output.mux(packet)


def _seconds(packet: av.Packet) -> float:
    return float((packet.dts or 0) * packet.time_base)


def _picture_packets(content: ClipContent, output: OutputContainer, max_bit_rate: int) -> Iterator[av.Packet]:
    """Adds its stream at once."""
    assert content.source.media.picture_size is not None
    with open_media(content.source.paths[0]) as container:
        original = container.streams.video[0]
        rate = min(max(round(original.guessed_rate or MAX_RATE), MIN_RATE), MAX_RATE)
        limits = {"maxrate": str(max_bit_rate), "bufsize": str(max_bit_rate), "g": str(KEYFRAME_SECONDS * rate)}
        stream = output.add_stream("libx264", rate, {"preset": "veryfast", "crf": "22", "threads": "1"} | limits)
        state_colours(stream, original)
    stream.width, stream.height = (side // 2 * 2 for side in limited(content.source.media.picture_size, MAX_SIDE))

    def packets() -> Iterator[av.Packet]:
        for time_ms, picture in _pictures(content, rate):
            frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(picture[: stream.height, : stream.width]), "rgb24")
            frame.pts, frame.time_base = round((time_ms - content.start_ms) * rate / 1000), Fraction(1, rate)
            yield from stream.encode(frame)
        yield from stream.encode(None)

    return packets()


def _pictures(content: ClipContent, rate: int) -> Iterator[tuple[int, np.ndarray]]:
    times = [content.start_ms + number * 1000 // rate for number in range(content.length_ms * rate // 1000)]
    pictures = read_pictures(content.source, times, EXACT, MAX_SIDE)
    if content.look is None:
        yield from pictures
        return
    steps = range(content.start_ms, times[-1], STEP_MS)
    masks = follow_heads(read_pictures(content.source, [*steps, times[-1]], EXACT, LOOKED_AT_SIDE), content.look)
    around = (before | after for before, after in pairwise(masks))
    mask, until_ms = np.ones((1, 1), bool), content.start_ms  # a picture that was not looked at is blurred whole
    for time_ms, picture in pictures:
        while time_ms >= until_ms:
            mask, until_ms = next(around, mask), until_ms + STEP_MS
        yield time_ms, blurred(picture, mask)


def _sound_packets(content: ClipContent, source: Source, stream: av.AudioStream) -> Iterator[av.Packet]:
    for from_ms in range(0, content.length_ms, SOUND_BLOCK_MS):
        until_ms = min(from_ms + SOUND_BLOCK_MS, content.length_ms)
        sound = read_sound(source, content.sound_start_ms + from_ms, content.sound_start_ms + until_ms, SAMPLE_RATE)
        yield from stream.encode(stereo_frame(np.clip([sound, sound], -1, 1), from_ms * SAMPLE_RATE // 1000))
    yield from stream.encode(None)


def _add_captions(output: OutputContainer) -> av.stream.Stream:
    stream = output.add_stream("mov_text")
    stream.time_base = MILLISECOND
    stream.codec_context.subtitle_header = CAPTION_HEADER
    return stream


def _caption_packets(captions: Sequence[Span], stream: av.stream.Stream) -> Iterator[av.Packet]:
    """MP4's timed text: each is its length in two bytes, and then UTF-8."""
    for caption in captions:
        text = (caption.text or "").encode()[: 2**16 - 1]
        packet = av.Packet(len(text).to_bytes(2) + text)
        packet.stream, packet.time_base, packet.duration = stream, MILLISECOND, caption.length_ms
        packet.pts = packet.dts = caption.start_ms
        yield packet
