"""What a running job works with, and how it reads a recording from the store."""

from dataclasses import dataclass
from pathlib import Path
from typing import cast

from app.captions import CUES
from app.store import Store
from app.store.removals import stretches_of
from app.store.tables import Analysis, Job, Recording
from app.timeline.areas import DRAWN_AREAS
from app.timeline.model import View
from worker.jobs.lease import Lease
from worker.media.exclusion import with_exclusions
from worker.media.probe import probe
from worker.media.source import Source
from worker.models.loading import Models
from worker.pipeline.stage import AnalysisOptions


@dataclass(frozen=True)
class Work:
    """A step does its slow work in `scratch` with no transaction open, and writes its outcome in `lease.ending`."""

    job: Job  # detached, with its analysis and its recording as they were when it was claimed
    lease: Lease
    store: Store
    models: Models

    @property
    def scratch(self) -> Path:
        return self.lease.scratch

    @property
    def analysis(self) -> Analysis:
        assert self.job.analysis is not None
        return self.job.analysis

    @property
    def recording(self) -> Recording:
        assert self.job.recording is not None
        return self.job.recording

    def open_recording(self) -> Source:
        """Raises NotARecording."""
        recording = self.recording
        names = [file.name for file in recording.holder.files]
        source = probe(self.store.media.originals(recording), names, recording.picture_track)
        return with_exclusions(source, DRAWN_AREAS.validate_python(recording.areas or {}))


def options_of(recording: Recording) -> AnalysisOptions:
    """Needs the recording in an open session, for its captions."""
    return AnalysisOptions(
        view=cast(View | None, recording.view),
        language=recording.language,
        captions=CUES.validate_python(recording.captions or []),
        areas=DRAWN_AREAS.validate_python(recording.areas or {}),
        removed=stretches_of(recording, recording.lecture.removals),
    )
