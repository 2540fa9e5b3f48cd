"""A recording's files, on one clock."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from av.stream import Stream

from app.timeline.messages import Message
from app.timeline.model import Box
from worker.media.geometry import Size
from worker.media.packets import milliseconds

MAX_PICTURE_TRACKS = 4  # of one file that are analysed: as many as a lecture may have uploads
FindBlanks = Callable[[int, np.ndarray], Sequence[Box]]  # the boxes to blank, from a time and its RGB picture


@dataclass(frozen=True)
class MediaFile:
    """One file of a recording."""

    first_ms: int  # the file's own clock at its beginning
    offset_ms: int  # the recording's clock at that moment
    duration_ms: int
    video_stream: int | None
    audio_stream: int | None
    mix: tuple[tuple[int, float], ...] = ()  # each audio stream with its gain, where the sound is on several

    @property
    def sound_tracks(self) -> tuple[tuple[int, float], ...]:
        """The audio streams whose sum is the sound, each with its gain."""
        return self.mix or (() if self.audio_stream is None else ((self.audio_stream, 1.0),))

    @property
    def end_ms(self) -> int:
        return self.offset_ms + self.duration_ms

    def clock_ms(self, stream: Stream, timestamp: int) -> int:
        """A timestamp of this file on the recording's clock."""
        return milliseconds(stream, timestamp) - self.first_ms + self.offset_ms


@dataclass(frozen=True)
class Media:
    parts: tuple[MediaFile, ...]
    warnings: tuple[Message, ...]
    picture_tracks: int = 1  # how many views the files hold side by side; also 1 where they hold only sound
    picture_track: int = 0  # the one that the parts' video streams belong to
    picture_size: Size | None = None  # upright, in square pixels; frames of other sizes are fitted into it
    changes_size: bool = False
    is_mirrored: bool = False  # as it is stored

    @property
    def is_plain(self) -> bool:
        """Whether every browser shows its frames as they are meant."""
        return not (self.changes_size or self.is_mirrored)

    @property
    def duration_ms(self) -> int:
        return self.parts[-1].end_ms

    @property
    def has_picture(self) -> bool:
        return any(part.video_stream is not None for part in self.parts)

    @property
    def has_sound(self) -> bool:
        return any(part.audio_stream is not None for part in self.parts)

    @property
    def is_listened_to(self) -> bool:
        """All picture tracks play with the files' sound, but it is analysed only with the first."""
        return self.has_sound and self.picture_track == 0


@dataclass(frozen=True)
class Source:
    """A recording's files, in order, with what they hold."""

    paths: Sequence[Path]
    media: Media
    excluded: Sequence[Box] = ()  # parts of the picture that nothing may see
    follow_excluded: Callable[[], FindBlanks] | None = None  # starts to find where else they are; see exclusion.py

    def blank_finder(self) -> FindBlanks:
        """For one pass through the recording."""
        if self.follow_excluded is None:
            return lambda time_ms, picture: self.excluded
        elsewhere = self.follow_excluded()
        return lambda time_ms, picture: [*self.excluded, *elsewhere(time_ms, picture)]

    def __iter__(self) -> Iterator[tuple[Path, MediaFile]]:
        return zip(self.paths, self.media.parts, strict=True)
