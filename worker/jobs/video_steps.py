"""The steps that write a video: the copies that browsers play, and the auto camera's."""

from app.store.files import move_into
from app.store.results import load_timeline
from app.store.tables import Analysis, Recording, State, Step
from app.timeline.labels import CAMERA
from app.timeline.spans import on_clock
from worker.jobs.steps import Work
from worker.media.playback import write_playback_copy
from worker.stages.camera.rendering import reframe


def copy_for_playback(work: Work) -> None:
    media, is_fallback = work.store.media, work.job.step == Step.FALLBACK
    target = media.fallback(work.recording) if is_fallback else media.playback(work.recording)
    with work.store.session() as db:  # a browser may have failed at the joins around a removed stretch
        has_joins = bool(db.get_one(Recording, work.recording.id).lecture.removals)
    write_playback_copy(
        work.open_recording(),
        work.scratch / target.name,
        work.lease.report,
        must_be_h264=is_fallback,
        must_encode=is_fallback and has_joins,
    )
    with work.lease.ending(state=State.DONE) as (db, _):
        move_into(target.parent, [work.scratch / target.name])
        recording = db.get_one(Recording, work.recording.id)
        if is_fallback:
            recording.fallback = State.DONE
        else:
            recording.playback = State.DONE


def render(work: Work) -> None:
    with work.store.session() as db:
        timeline = load_timeline(db, db.get_one(Analysis, work.analysis.id))
    shots = on_clock(timeline.tracks[CAMERA.key], timeline.source_of(CAMERA.key).clock)
    target = work.store.media.rendering(work.analysis)
    write_playback_copy(
        work.open_recording(),
        work.scratch / target.name,
        work.lease.report,
        lambda time_ms, picture, size: reframe(shots, time_ms, picture, size),
    )
    with work.lease.ending(state=State.DONE) as (db, _):
        move_into(target.parent, [work.scratch / target.name])
        db.get_one(Analysis, work.analysis.id).rendering = State.DONE
