"""The steps that read one recording: its survey, its rough timeline, and the pieces in which it is measured."""

from dataclasses import replace
from typing import cast

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.store.files import move_into
from app.store.tables import Analysis, Job, Recording, State, Step
from app.timeline import previews
from app.timeline.areas import DRAWN_AREAS, DrawnAreas
from app.timeline.model import View
from worker.jobs.steps import Work, options_of
from worker.media.exclusion import with_exclusions
from worker.media.playback import needs_transcoding
from worker.media.shots import middle_of_longest
from worker.media.source import MAX_PICTURE_TRACKS, Media, Source
from worker.pipeline.measuring import list_pieces, measure_piece
from worker.pipeline.sketch import sketch_recording
from worker.pipeline.stage import AnalysisOptions
from worker.pipeline.survey import Survey
from worker.pipeline.surveying import anchor_exclusions, survey_recording


def survey(work: Work) -> None:
    source = work.open_recording()
    with work.store.session() as db:
        options = options_of(db.get_one(Recording, work.recording.id))
    was_misread = _was_misread(work.recording, source.media)
    if was_misread and source.media.is_mirrored:
        options = replace(options, areas=_excluding_mirror_images(options.areas))
    areas = anchor_exclusions(source, options, work.models)
    source = with_exclusions(source, areas)
    found = survey_recording(source, options, work.models, work.scratch, work.lease.report)
    copying = Step.TRANSCODE if needs_transcoding(source) else Step.REMUX

    with work.lease.ending(state=State.DONE) as (db, _):
        analysis, recording = db.get_one(Analysis, work.analysis.id), db.get_one(Recording, work.recording.id)
        recording.has_picture = source.media.has_picture
        if was_misread or areas.excluded:
            cover_ms = middle_of_longest(found.shots, source.media.duration_ms) if areas.excluded else None
            recording.areas = DRAWN_AREAS.dump_python(replace(areas, cover_ms=cover_ms))
        if was_misread or areas != options.areas:  # its blanks lie elsewhere now
            recording.playback = State.PENDING
        move_into(work.store.media.recording(recording), list(work.scratch.glob(previews.COVER)))
        move_into(work.store.media.measurements(analysis, recording), list(work.scratch.iterdir()))
        pieces = range(len(list_pieces(found)))
        db.add_all(Job(analysis=analysis, recording=recording, step=Step.MEASURE, piece=piece) for piece in pieces)
        _ask_for_playback_copy(db, recording, copying)
        _list_picture_tracks(db, analysis, recording, source.media.picture_tracks)


def sketch(work: Work) -> None:
    view = cast(View | None, work.recording.view)
    source, areas = work.open_recording(), DRAWN_AREAS.validate_python(work.recording.areas or {})
    source = with_exclusions(source, anchor_exclusions(source, AnalysisOptions(view, areas=areas), work.models))
    timeline = sketch_recording(source, view, work.models, work.lease.report)
    with work.lease.ending(state=State.DONE) as (db, _):
        db.get_one(Analysis, work.analysis.id).sketch = timeline and timeline.to_stored()


def measure(work: Work) -> None:
    folder = work.store.media.measurements(work.analysis, work.recording)
    areas = DRAWN_AREAS.validate_python(work.recording.areas or {})
    source = with_exclusions(Source(work.store.media.originals(work.recording), Survey.load(folder).media), areas)
    measure_piece(source, work.job.piece, work.models, folder, work.scratch, work.lease.report)
    with work.lease.ending(state=State.DONE):
        move_into(folder, list(work.scratch.iterdir()))


def _was_misread(recording: Recording, media: Media) -> bool:
    """Whether version 0.2 or earlier surveyed it last, and showed another picture or played another sound."""
    was_surveyed = recording.has_picture or recording.playback == State.DONE
    is_awkward = not media.is_plain or any(part.mix for part in media.parts)
    return was_surveyed and not recording.has_listed_tracks and not recording.picture_track and is_awkward


def _excluding_mirror_images(areas: DrawnAreas) -> DrawnAreas:
    """The areas were drawn on a picture that was flipped one way or the other, so both images are excluded."""
    across = [(1 - x1, y0, 1 - x0, y1) for x0, y0, x1, y1 in areas.excluded]
    down = [(x0, 1 - y1, x1, 1 - y0) for x0, y0, x1, y1 in areas.excluded]
    return DrawnAreas(excluded=[*across, *down])


def _ask_for_playback_copy(db: Session, recording: Recording, step: Step) -> None:
    under_way = select(Job.id).filter_by(recording_id=recording.id, analysis_id=None, clip_id=None, state=State.PENDING)
    if recording.playback != State.DONE and not db.scalar(under_way):
        recording.playback = State.PENDING
        db.add(Job(recording=recording, step=step))


def _list_picture_tracks(db: Session, analysis: Analysis, recording: Recording, count: int) -> None:
    """Makes a recording of each further picture track. Only once, so that one that is removed stays removed."""
    if recording.has_listed_tracks or recording.picture_track:
        return
    recording.has_listed_tracks = True
    lecture = analysis.lecture
    for track in range(1, min(count, MAX_PICTURE_TRACKS)):
        position = max(other.position for other in lecture.recordings) + 1
        further = Recording(lecture=lecture, position=position, picture_track=track, holder_id=recording.id)
        db.add(Job(analysis=analysis, recording=further, step=Step.SURVEY))
