"""Takes what was read from a recording, or from its captions, out of the shown analysis at once.

The analysis that follows a removal would do the same, but it may be cancelled or fail.
"""

from collections.abc import Collection
from dataclasses import replace

from sqlalchemy import delete
from sqlalchemy.orm import Session

from app.store import Store
from app.store.erasure import erase_with_commit
from app.store.results import machine_timeline, save_timeline
from app.store.tables import Analysis, Job, Recording, Step
from app.timeline.contents import pictures_of, without_tracks
from app.timeline.labels import CAMERA, SITUATION, TRACKS


def forget(db: Session, store: Store, recording: Recording, tracks: Collection[str] = TRACKS.keys()) -> None:
    """Forgets those of `tracks` that came from this recording. The caller holds the lecture's lock, and commits."""
    analysis = recording.lecture.shown
    if analysis is None or recording.id not in analysis.recording_ids:
        return
    timeline = machine_timeline(db, analysis)
    own_tracks = timeline.recordings[analysis.recording_ids.index(recording.id)].tracks
    if not (forgotten := set(own_tracks) & set(tracks)):
        return
    remaining = without_tracks(timeline, forgotten)
    warnings = [warning for warning in timeline.warnings if not warning.startswith(recording.name)]
    if SITUATION.key in forgotten:
        analysis.groupings = []
    if CAMERA.key in forgotten:
        _forget_rendering(db, store, analysis)
    save_timeline(db, analysis, replace(remaining, warnings=warnings))
    recording.lecture.revision += 1  # open pages follow, and a coding that is under way is void

    pictures = [store.media.pictures(analysis) / name for name in pictures_of(timeline) - pictures_of(remaining)]
    erase_with_commit(db, store, store.media.described_moves(analysis), *pictures)
    db.execute(delete(Job).filter_by(analysis_id=analysis.id, step=Step.CODE))


def _forget_rendering(db: Session, store: Store, analysis: Analysis) -> None:
    analysis.rendering = None
    db.execute(delete(Job).filter_by(analysis_id=analysis.id, step=Step.RENDER))
    erase_with_commit(db, store, store.media.rendering(analysis))
