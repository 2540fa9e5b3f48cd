"""Knows a converted or shortened copy of a lecture that has been cut, by the sound on either side of what was removed.

Such a copy has other bytes than the file that was added, and as a new lecture it would bring the stretch back.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

import av
import numpy as np
from sqlalchemy import select
from sqlalchemy.orm import Session

from app.store.files import MediaFolder
from app.store.removals import Stretch, stretches_of
from app.store.tables import Lecture, Recording
from worker.media.alignment import STEP_MS, find_offset, onsets
from worker.media.probe import NotARecording, probe
from worker.media.source import Source
from worker.pipeline.survey import Survey

EXCERPT_MS = 60_000  # far longer than a jingle that many lectures begin with
MIN_LIKENESS = 0.7  # the correlation of two sounds' onsets. A copy at the lowest bit rates keeps more than this


@dataclass
class CutLectures:
    """One owner's. Each excerpt is read once, however many files are compared with it."""

    media: MediaFolder
    owner_id: str
    _excerpts: dict[tuple[str, tuple[Stretch, ...]], list[np.ndarray]] = field(default_factory=dict)

    def copied_by(self, db: Session, source: Source) -> Lecture | None:
        if not source.media.has_sound:
            return None
        cut = select(Lecture).filter_by(owner_id=self.owner_id, is_expired=False).where(Lecture.removals.any())
        if not (lectures := db.scalars(cut).all()):
            return None
        sound = onsets(source)
        for lecture in lectures:
            for recording in lecture.usable_recordings:
                if recording.files and any(_holds(sound, excerpt) for excerpt in self._excerpts_of(recording)):
                    return lecture
        return None

    def _excerpts_of(self, recording: Recording) -> list[np.ndarray]:
        stretches = stretches_of(recording, recording.lecture.removals)
        key = (recording.id, tuple(stretches))
        if key not in self._excerpts:
            try:
                source = self._source_of(recording)
                beside = _beside(stretches, source.media.duration_ms)
                self._excerpts[key] = [onsets(source, start_ms, end_ms) for start_ms, end_ms in beside]
            except (NotARecording, av.FFmpegError):  # one lost file must not stop all else from being added
                return []
        return self._excerpts[key]

    def _source_of(self, recording: Recording) -> Source:
        """Probing reads the whole of a file, which its survey has done already."""
        paths, analysis = self.media.originals(recording), recording.lecture.shown
        if analysis and recording.is_measured:
            with suppress(FileNotFoundError):  # a new analysis has just taken this one's place
                return Source(paths, Survey.load(self.media.measurements(analysis, recording)).media)
        return probe(paths, [recording.name] * len(paths))


def _beside(removed: Sequence[Stretch], duration_ms: int) -> Iterator[tuple[int, int]]:
    """The kept stretches just before and just after each removed one."""
    for start_ms, end_ms in removed:
        earlier_ends = [until_ms for from_ms, until_ms in removed if from_ms < start_ms]
        later_starts = [from_ms for from_ms, until_ms in removed if until_ms > end_ms]
        before = max(0, start_ms - EXCERPT_MS, *earlier_ends), min(start_ms, duration_ms)
        after = max(0, end_ms), min(duration_ms, end_ms + EXCERPT_MS, *later_starts)
        yield from ((from_ms, until_ms) for from_ms, until_ms in (before, after) if from_ms < until_ms)


def _holds(sound: np.ndarray, excerpt: np.ndarray) -> bool:
    """Both are onsets. The sound may begin or end within the excerpt."""
    if (offset_ms := find_offset(sound, excerpt)) is None:
        return False
    lag = offset_ms // STEP_MS
    sound, excerpt = sound[max(0, lag) :], excerpt[max(0, -lag) :]
    shared = min(len(sound), len(excerpt))
    return bool(np.corrcoef(sound[:shared], excerpt[:shared])[0, 1] >= MIN_LIKENESS)
