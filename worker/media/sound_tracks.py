"""Decides how a file's sound tracks are mixed, so that nothing said on any of them is lost."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path

import av
import numpy as np
from av.stream import Disposition

from worker.media.packets import decode, milliseconds, open_media, read_packets
from worker.media.sound import power_by_step, read_sound
from worker.media.source import Media, MediaFile, Source

SECOND_VOICE = Disposition.dub | Disposition.visual_impaired | Disposition.descriptions  # would talk over the lecture
NO_LANGUAGE = (None, "und")
SILENCE_CHECKED_MS = 250  # one packet in each such time, which is shorter than a word
SILENCE_LEVEL = 1e-4  # of full scale: three steps of 16-bit sound
EXCERPTS, EXCERPT_MS = 30, 4096  # from each track; the length is a whole number of the detector's steps
STEP_MS = 32  # the speech detector's own
SPEECH_PROBABILITY = 0.5  # from which the detector's step counts as speech
MIN_SPEECH_MS = 1000  # in all excerpts together, for a track to count as speech
SAME_SOUND_CORRELATION = 0.98  # of loudness through time, which two microphones in one room do not reach
LOUD_PERCENTILE = 90  # of the steps' levels: above the pauses, and under the bangs
MAX_GAIN = 30  # 30 dB
BACKGROUND_LEVEL = 0.05  # of the speech's level: music 26 dB under a voice costs no words


@dataclass(frozen=True)
class _Track:
    """Excerpts from all over one track."""

    index: int
    levels: np.ndarray  # (steps,) root mean square
    is_speech: np.ndarray  # (steps,)

    @property
    def has_speech(self) -> bool:
        return bool(self.is_speech.sum() * STEP_MS >= MIN_SPEECH_MS)

    @property
    def level(self) -> float:
        """Of its speech, or else of whatever it holds."""
        levels = self.levels[self.is_speech] if self.has_speech else self.levels
        return max(float(np.percentile(levels, LOUD_PERCENTILE)), SILENCE_LEVEL)


def with_sound(path: Path, part: MediaFile, indices: Sequence[int]) -> MediaFile:
    """The part with the one of these audio streams that holds its sound, or with the gains by which to mix several."""
    if len(indices) > 1:
        indices = [index for index in _originals(path, indices) if not _is_silent(path, index)] or indices[:1]
    if len(indices) < 2:
        return replace(part, audio_stream=next(iter(indices), None))
    tracks: list[_Track] = []
    for index in indices:
        track = _read_excerpts(path, replace(part, audio_stream=index))
        if not any(_is_same_sound(track, earlier) for earlier in tracks):
            tracks.append(track)
    return replace(part, audio_stream=tracks[0].index, mix=_gains(tracks) if len(tracks) > 1 else ())


def _gains(tracks: Sequence[_Track]) -> tuple[tuple[int, float], ...]:
    """All speech becomes as loud as the loudest. Other tracks stay beneath it, since excerpts may have missed words."""
    speech_level = max((track.level for track in tracks if track.has_speech), default=None)
    if speech_level is None:
        return tuple((track.index, 1.0) for track in tracks)

    def gain(track: _Track) -> float:
        matching = speech_level / track.level
        return min(matching, MAX_GAIN) if track.has_speech else min(BACKGROUND_LEVEL * matching, 1.0)

    return tuple((track.index, gain(track)) for track in tracks)


def _originals(path: Path, indices: Sequence[int]) -> list[int]:
    """Without the tracks that are marked as a translation or a description, or as in another language."""
    with open_media(path) as container:
        streams = [container.streams[index] for index in indices]
        streams = [stream for stream in streams if not stream.disposition & SECOND_VOICE]
        language = next((stream.language for stream in streams if stream.language not in NO_LANGUAGE), None)
        return [stream.index for stream in streams if stream.language in (language, *NO_LANGUAGE)]


def _is_silent(path: Path, index: int) -> bool:
    """Cameras and screen recorders write tracks for inputs that nothing was plugged into."""
    with open_media(path) as container:
        stream = container.streams[index]
        packets = read_packets(container, stream)
        for _, close_together in groupby(packets, lambda p: milliseconds(stream, p.pts or 0) // SILENCE_CHECKED_MS):
            if any(_level(frame) > SILENCE_LEVEL for frame in decode(stream, next(close_together))):
                return False
    return True


def _level(frame: av.AudioFrame) -> float:
    """As a share of full scale."""
    samples = frame.to_ndarray()
    full_scale = 1 if samples.dtype.kind == "f" else 2 ** (frame.format.bits - 1)
    return float(samples.std() / full_scale)


def _read_excerpts(path: Path, part: MediaFile) -> _Track:
    from faster_whisper.vad import get_vad_model  # slow to import, and few files need it

    assert part.audio_stream is not None
    source = Source([path], Media((part,), ()))
    starts = range(0, part.duration_ms, max(EXCERPT_MS, part.duration_ms // EXCERPTS))
    excerpts = [read_sound(source, start, start + EXCERPT_MS) for start in starts]
    # The detector misses a faint voice, so each excerpt is brought to full scale.
    levelled = [excerpt / max(np.abs(excerpt).max(), SILENCE_LEVEL) for excerpt in excerpts]
    speech = np.concatenate([get_vad_model()(excerpt).ravel()[: EXCERPT_MS // STEP_MS] for excerpt in levelled])
    levels = np.sqrt(power_by_step(np.concatenate(excerpts), STEP_MS))
    return _Track(part.audio_stream, levels, speech > SPEECH_PROBABILITY)


def _is_same_sound(first: _Track, second: _Track) -> bool:
    """Mixing a track with its own copy makes an echo, or silence."""
    if not (first.levels.std() and second.levels.std()):
        return False
    return bool(np.corrcoef(first.levels, second.levels)[0, 1] > SAME_SOUND_CORRELATION)
