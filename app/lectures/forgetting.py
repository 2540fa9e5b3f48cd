"""Takes what was read from a recording, or from its captions, out of the shown analysis at once.

The analysis that follows a removal would do the same, but it may be cancelled or fail.
"""

from collections.abc import Collection
from dataclasses import replace

from sqlalchemy import delete
from sqlalchemy.orm import Session

from app.store import Store
from app.store.clips import clips_of, withdraw_clips
from app.store.erasure import erase_with_commit
from app.store.results import machine_timeline, save_timeline
from app.store.tables import Analysis, Job, Recording, Step
from app.timeline.contents import only, pictures_of
from app.timeline.labels import CAMERA, SITUATION, TRANSCRIPT
from app.timeline.model import Placement, Timeline
from app.translation import in_language


def forget(db: Session, store: Store, recording: Recording, tracks: Collection[str] | None = None) -> None:
    """Forgets all that came from this recording, or only these tracks. The caller holds the lock, and commits."""
    analysis = recording.lecture.shown
    if analysis is None or recording.id not in analysis.recording_ids:
        return
    timeline = machine_timeline(db, analysis)
    source = timeline.recordings[analysis.recording_ids.index(recording.id)]
    forgotten = [track for track in source.tracks if tracks is None or track in tracks]
    if not forgotten:
        return
    kept = replace(
        source,
        tracks=[track for track in source.tracks if track not in forgotten],
        fields=[] if tracks is None else source.fields,
    )
    remaining = _read_from(timeline, [kept if placed is source else placed for placed in timeline.recordings])
    with in_language("en"):  # in which the worker wrote the name
        warnings = [warning for warning in timeline.warnings if recording.name not in str(warning)]
    if TRANSCRIPT.key in forgotten:
        withdraw_clips(db, store, clips_of(db, recording.lecture))
    if SITUATION.key in forgotten:
        analysis.groupings = []
    if CAMERA.key in forgotten:
        _forget_rendering(db, store, analysis)
    save_timeline(db, analysis, replace(remaining, warnings=warnings))
    recording.lecture.revision += 1  # open pages follow, and a coding that is under way is void

    pictures = [store.media.pictures(analysis) / name for name in pictures_of(timeline) - pictures_of(remaining)]
    erase_with_commit(db, store, store.media.described_moves(analysis), *pictures)
    db.execute(delete(Job).filter_by(analysis_id=analysis.id, step=Step.CODE))


def _read_from(timeline: Timeline, recordings: list[Placement]) -> Timeline:
    """Only what these recordings gave. What was coded from them all goes too, since its reasons quote their words."""
    tracks = [track for placed in recordings for track in placed.tracks]
    fields = [name for placed in recordings for name in placed.fields]
    return only(replace(timeline, recordings=recordings), tracks, fields)


def _forget_rendering(db: Session, store: Store, analysis: Analysis) -> None:
    analysis.rendering = None
    db.execute(delete(Job).filter_by(analysis_id=analysis.id, step=Step.RENDER))
    erase_with_commit(db, store, store.media.rendering(analysis))
