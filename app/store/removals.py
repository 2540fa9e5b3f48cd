"""Has removed stretches taken out of a lecture's files. The caller holds the lecture's lock, and commits."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from app.captions import CUES, Cue
from app.captions.time_codes import on_recordings_clock
from app.store import Store
from app.store.clips import clips_of, erase_clips
from app.store.erasure import erase_with_commit
from app.store.results import load_groupings, load_summary, machine_timeline, save_timeline
from app.store.tables import Analysis, Clip, Job, Lecture, Recording, Removal, State, Step
from app.timeline import previews
from app.timeline.clocks import RecordingMs
from app.timeline.contents import pictures_of
from app.timeline.model import GROUPINGS, Placement, Span, Timeline
from app.timeline.removing import REMOVED, outside, without_traces

Stretch = tuple[RecordingMs, RecordingMs]


def aligned_recordings(analysis: Analysis, timeline: Timeline) -> dict[str, Placement]:
    """By id: the recordings whose place on the lecture's clock is known."""
    placed = zip(analysis.recording_ids, timeline.recordings, strict=True)
    return {key: place for number, (key, place) in enumerate(placed) if number == 0 or place.aligned_by}


def stretches_of(recording: Recording, removals: Iterable[Removal]) -> list[Stretch]:
    """On its own clock. The picture tracks of one file lose the same stretches, since they share its sound."""
    together = [other.id for other in recording.lecture.recordings if other.holder is recording.holder]
    found = (removal.stretches.get(key) for removal in removals for key in together)
    return sorted({(stretch[0], stretch[1]) for stretch in found if stretch})


def clips_within(db: Session, lecture: Lecture, stretches: dict[str, Stretch]) -> list[Clip]:
    """The clips that hold any of a stretch, which is given on each recording's clock."""
    clips = clips_of(db, lecture, Clip.recording_id.in_(stretches))
    return [clip for clip in clips if _overlaps(clip.start_ms, clip.end_ms, [stretches[clip.recording_id]])]


def cues_outside(recording: Recording, cues: Sequence[Cue]) -> list[Cue]:
    """The captions that do not touch a removed stretch."""
    analysis = recording.lecture.shown
    if not (stretches := stretches_of(recording, recording.lecture.removals)):
        return list(cues)
    if analysis and (placed := aligned_recordings(analysis, load_summary(analysis)).get(recording.id)):
        cues = on_recordings_clock(cues, placed.duration_ms)
    return [cue for cue in cues if not _overlaps(cue.start_ms, cue.end_ms, stretches)]


def carry_out(db: Session, store: Store, analysis: Analysis) -> bool:
    """Applies each removal to the analysis's recordings that it has not reached. False if there are none.

    Otherwise the caller starts a new analysis, whose first job cuts the media.
    """
    lecture, timeline = analysis.lecture, load_summary(analysis)
    db.expire(lecture, ["removals"])
    aligned = aligned_recordings(analysis, timeline)
    due = [removal for removal in lecture.removals if aligned.keys() - removal.stretches.keys()]
    for removal in due:
        start_ms, end_ms = map(timeline.first_clock.to_lecture, (removal.start_ms, removal.end_ms))
        added = {
            key: (placed.clock.from_lecture(start_ms), placed.clock.from_lecture(end_ms))
            for key, placed in aligned.items()
            if key not in removal.stretches
        }
        # A new analysis has had its sentences shortened to the stretch's edges, with all their words.
        margin_ms = 1 if removal.stretches else 0
        removal.stretches, removal.is_done = removal.stretches | added, False
        erase_clips(db, store, clips_within(db, lecture, added))
        _forget_stretch(db, store, analysis, start_ms - margin_ms, end_ms + margin_ms)
    if due:
        for recording in lecture.recordings:
            _forget_measurements(db, store, analysis, recording)
        _stop_jobs(db, analysis)
        lecture.revision += 1  # open pages follow
    return bool(due)


def _overlaps(start_ms: int, end_ms: int, stretches: Iterable[Stretch]) -> bool:
    return any(start_ms < until_ms and from_ms < end_ms for from_ms, until_ms in stretches)


def _forget_stretch(db: Session, store: Store, analysis: Analysis, start_ms: int, end_ms: int) -> None:
    remaining = without_traces(machine_timeline(db, analysis), start_ms, end_ms)
    stretch = [Span(start_ms, end_ms, REMOVED)]
    groupings = [replace(grouping, spans=outside(grouping.spans, stretch)) for grouping in load_groupings(analysis)]
    analysis.groupings, analysis.rendering = GROUPINGS.dump_python(groupings, mode="json", exclude_none=True), None
    save_timeline(db, analysis, remaining)
    kept = pictures_of(remaining)
    pictures = [path for path in store.media.pictures(analysis).glob("*") if path.name not in kept]
    erase_with_commit(db, store, store.media.described_moves(analysis), store.media.rendering(analysis), *pictures)


def _forget_measurements(db: Session, store: Store, analysis: Analysis, recording: Recording) -> None:
    recording.is_measured = False
    if recording.captions:
        cues = cues_outside(recording, CUES.validate_python(recording.captions))
        recording.captions = CUES.dump_python(cues)
    if recording.fallback == State.PENDING:
        recording.fallback = None
    cover = store.media.recording(recording) / previews.COVER
    erase_with_commit(db, store, cover, store.media.measurements(analysis, recording))


def _stop_jobs(db: Session, analysis: Analysis) -> None:
    """Those under way have read what is now removed. The clips that are left lie outside it."""
    recordings = select(Recording.id).filter_by(lecture_id=analysis.lecture_id)
    is_own = (Job.analysis_id == analysis.id) | Job.recording_id.in_(recordings)
    db.execute(delete(Job).where(is_own, Job.state == State.PENDING, Job.step != Step.CLIP))
