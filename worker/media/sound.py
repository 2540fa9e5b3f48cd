"""A stretch of a recording's sound, in one channel, on the recording's clock."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer
from av.stream import Discard, Stream

from worker.media.packets import SEEK_BACK_MS, decode, open_media, read_packets
from worker.media.source import MediaFile, Source

RATE = 16_000  # Hz, which the speech models take
PER_MS = RATE // 1000
WARM_UP_MS = 500  # a decoder's first frames after a seek are wrong
DEAD_POWER = 1e-3  # of the other channel's: 30 dB under it
INVERTED_CORRELATION = -0.5  # of two channels, below which one is taken to be miswired
STEREO_EXCERPTS, STEREO_EXCERPT_MS = 5, 3000  # of each file, from which its channels are judged
JITTER_MS = 40  # timestamps that are off by less are rounded, not a gap


def read_sound(source: Source, start_ms: int, end_ms: int, rate: int = RATE) -> np.ndarray:
    """The sum of its sound tracks, with silence wherever the files have none. `rate` is a multiple of 1000 Hz."""
    sound = np.zeros((end_ms - start_ms) * rate // 1000, np.float32)
    for path, part in source:
        if start_ms < part.end_ms and part.offset_ms < end_ms:
            for index, gain in part.sound_tracks:
                sound += gain * _read_track(path, replace(part, audio_stream=index), start_ms, end_ms, rate)
    return np.nan_to_num(sound, posinf=0, neginf=0)


def _read_track(path: Path, part: MediaFile, start_ms: int, end_ms: int, rate: int) -> np.ndarray:
    sound = np.zeros((end_ms - start_ms) * rate // 1000, np.float32)
    with open_media(path) as container:
        for time_ms, channels in _unbroken_runs(container, part, start_ms, end_ms, rate):
            first = (time_ms - start_ms) * rate // 1000
            samples = _downmix(channels)[max(0, -first) : max(0, len(sound) - first)]
            sound[max(0, first) :][: len(samples)] = samples
    return sound


def stereo_gains(source: Source) -> tuple[float, float] | None:
    """How to make one channel of two where one is dead or inverted. None where they need no mending."""
    (left, both), (_, right) = _channel_products(source)
    if min(left, right) < DEAD_POWER * max(left, right):
        return (1, 0) if left > right else (0, 1)
    return (0.5, -0.5) if both < INVERTED_CORRELATION * np.sqrt(left * right) else None


def _channel_products(source: Source) -> np.ndarray:
    """The sums (2, 2) of each channel's samples times each one's, over excerpts of the sound that is in stereo."""
    products = np.zeros((2, 2))
    for path, part in source:
        if part.audio_stream is None:
            continue
        for start_ms in np.linspace(part.offset_ms, part.end_ms, STEREO_EXCERPTS, endpoint=False, dtype=int).tolist():
            with open_media(path) as container:
                runs = _unbroken_runs(container, part, start_ms, start_ms + STEREO_EXCERPT_MS)
                products += sum(channels @ channels.T for _, channels in runs if len(channels) == 2)
    return products


def power_by_step(sound: np.ndarray, step_ms: int) -> np.ndarray:
    """The mean square of each step of sound at RATE. The last step is filled with silence."""
    step = step_ms * PER_MS
    padded = np.pad(sound, (0, -len(sound) % step))
    return np.square(padded).reshape(-1, step).mean(1)


def _downmix(channels: np.ndarray) -> np.ndarray:
    """The mean of (channels, samples), after turning back any that a miswired cable inverted."""
    loudest = channels[np.square(channels).sum(1).argmax()]
    signs = np.where(channels @ loudest < 0, -1, 1).astype(np.float32)
    return signs @ channels / len(channels)


def _unbroken_runs(
    container: InputContainer, part: MediaFile, start_ms: int, end_ms: int, rate: int = RATE
) -> Iterator[tuple[int, np.ndarray]]:
    """Each run's start and its samples (channels, samples). A gap or a change of format starts a new one."""
    stream = next(stream for stream in container.streams.audio if stream.index == part.audio_stream)
    run: list[av.AudioFrame] = []
    run_ms, expected_ms = 0, 0.0
    for packet in _packets_from(container, stream, part, start_ms - WARM_UP_MS):
        if part.clock_ms(stream, packet.pts or 0) >= end_ms:
            break
        for frame in decode(stream, packet):
            time_ms = part.clock_ms(stream, frame.pts) if frame.pts is not None else round(expected_ms)
            if run and (abs(time_ms - expected_ms) > JITTER_MS or _format_of(frame) != _format_of(run[0])):
                yield run_ms, _resampled(run, rate)
                run = []
            if not run:
                run_ms = expected_ms = time_ms
            expected_ms += 1000 * frame.samples / frame.sample_rate
            run.append(frame)
    if run:
        yield run_ms, _resampled(run, rate)


def _packets_from(container: InputContainer, stream: Stream, part: MediaFile, time_ms: int) -> Iterator[av.Packet]:
    """Formats without an index land anywhere, so seek further back until a packet is early enough."""
    assert stream.time_base is not None
    for other in container.streams:
        other.discard = Discard.default if other is stream else Discard.all
    back_ms = 0
    while time_ms > part.offset_ms:
        target_ms = max(0, time_ms - back_ms - part.offset_ms)
        container.seek(int((target_ms + part.first_ms) / 1000 / stream.time_base), stream=stream)
        packets = read_packets(container, stream)
        first = next(packets, None)
        if not target_ms or (first is not None and part.clock_ms(stream, first.pts or 0) <= time_ms):
            return chain([] if first is None else [first], packets)
        back_ms = 2 * back_ms + SEEK_BACK_MS
    return read_packets(container, stream)


def _format_of(frame: av.AudioFrame) -> tuple[int, str, int]:
    return frame.sample_rate, frame.format.name, frame.layout.nb_channels


def _resampled(frames: list[av.AudioFrame], rate: int) -> np.ndarray:
    resampler = av.AudioResampler("fltp", rate=rate)
    blocks = [block.to_ndarray() for frame in [*frames, None] for block in resampler.resample(frame)]
    return np.concatenate(blocks or [np.zeros((1, 0), np.float32)], 1)
