"""The steps that make a lecture's timeline: labelling it whole, and coding it again after a correction."""

import shutil
from dataclasses import replace
from pathlib import Path

from sqlalchemy import delete
from sqlalchemy.orm import Session

from app.store.carrying import carry_anew
from app.store.erasure import erase_with_commit, finish_erasures
from app.store.files import move_into
from app.store.jobs import ask_for_coding, start_analysis
from app.store.removals import carry_out
from app.store.results import load_groupings, machine_timeline, save_result, save_timeline
from app.store.tables import Analysis, Job, Recording, State, Step
from app.timeline.clocks import shift_between
from app.timeline.delaying import delayed
from app.timeline.labels import SITUATION
from app.timeline.model import Result
from worker.jobs.coding import keep_moves, read_history
from worker.jobs.steps import Work, options_of
from worker.pipeline.earlier import read_from
from worker.pipeline.joining import MeasuredRecording, join_recordings
from worker.pipeline.labelling import RecordingLabels
from worker.pipeline.lecture import label_lecture
from worker.pipeline.stage import AnalysisOptions
from worker.pipeline.stages import measuring_versions
from worker.pipeline.survey import Survey


def label(work: Work) -> None:
    with work.store.session() as db:
        analysis = db.get_one(Analysis, work.analysis.id)
        lecture, usable = analysis.lecture, analysis.lecture.usable_recordings
        if outdated := [recording.id for recording in usable if not _is_up_to_date(work, analysis, recording)]:
            db.close()
            return _measure_again(work, outdated)
        earlier = _load_result(db, work, lecture.shown) if lecture.shown else None
        recordings = [_gathered(work, analysis, recording, earlier) for recording in usable]
        revision, history = lecture.revision, read_history(db, work.store, lecture)

    joined = join_recordings(recordings)
    if earlier:
        timeline = joined.result.timeline
        earlier = delayed(
            earlier, shift_between(earlier.timeline.first_clock, timeline.first_clock), timeline.duration_ms
        )
    result, by_products, _ = label_lecture(
        joined.result, joined.labels, [work.models, history], earlier, history.corrections
    )
    result.save_pictures(work.scratch / work.store.media.pictures(analysis).name)
    keep_moves(by_products, work.scratch / work.store.media.described_moves(analysis).name)

    with work.lease.ending(state=State.DONE) as (db, _):
        analysis = db.get_one(Analysis, analysis.id)
        _move_all(work.scratch, work.store.media.analysis(analysis))
        _code_again_if_changed(db, analysis, revision)
        save_result(db, analysis, result)
        analysis.recording_ids = [recording.id for recording in usable]
        for index, recording in enumerate(usable):
            db.get_one(Recording, recording.id).is_measured = index not in joined.failed
        analysis.state, analysis.sketch = State.DONE, None
        for replaced in (other for other in analysis.lecture.analyses if other is not analysis):
            erase_with_commit(db, work.store, work.store.media.analysis(replaced))
            db.delete(replaced)
        carry_anew(db, analysis.lecture)
        if carry_out(db, work.store, analysis):  # a recording that was added after a removal now has its place
            start_analysis(db, analysis.lecture)
    return finish_erasures(work.store)


def code(work: Work) -> None:
    """If it fails, the timeline stays as it is."""
    media = work.store.media
    with work.store.session() as db:
        analysis = db.get_one(Analysis, work.analysis.id)
        revision, timeline = analysis.lecture.revision, machine_timeline(db, analysis)
        history = read_history(db, work.store, analysis.lecture, media.described_moves(analysis))
    folders = [media.analysis(analysis) / recording_id for recording_id in analysis.recording_ids]
    labels = [RecordingLabels(folder, AnalysisOptions()) if folder.is_dir() else None for folder in folders]
    result, by_products, has_failed = label_lecture(
        Result(timeline), labels, [work.models, history], corrections=history.corrections
    )
    keep_moves(by_products, work.scratch / media.described_moves(analysis).name)

    with work.lease.ending(state=State.DONE) as (db, job):
        analysis = db.get_one(Analysis, analysis.id)
        _move_all(work.scratch, media.analysis(analysis))
        if not has_failed:
            now = machine_timeline(db, analysis)  # its situations may have been regrouped meanwhile
            scenes = {key: spans for key, spans in now.tracks.items() if key == SITUATION.key}
            coded = replace(result.timeline, tracks=result.timeline.tracks | scenes, situations=now.situations)
            save_timeline(db, analysis, coded)
        # The latest stays, as the record of its owner's turn.
        db.execute(delete(Job).filter_by(analysis_id=analysis.id, step=Step.CODE).where(Job.id != job.id))
        _code_again_if_changed(db, analysis, revision)


def _measurements_of(work: Work, analysis: Analysis, recording: Recording) -> Path:
    """They are the shown analysis's if this one did not need its own."""
    shown = analysis.lecture.shown
    return work.store.media.measurements(shown if shown and recording.is_measured else analysis, recording)


def _is_up_to_date(work: Work, analysis: Analysis, recording: Recording) -> bool:
    return Survey.load(_measurements_of(work, analysis, recording)).versions == measuring_versions()


def _measure_again(work: Work, recording_ids: list[str]) -> None:
    """The job stays pending, and waits for those that it adds."""
    with work.lease.ending(tries=work.job.tries - 1) as (db, job):
        for recording_id in recording_ids:
            db.get_one(Recording, recording_id).is_measured = False
            db.execute(delete(Job).filter_by(analysis_id=job.analysis_id, recording_id=recording_id))
            db.add(Job(analysis_id=job.analysis_id, recording_id=recording_id, step=Step.SURVEY))


def _load_result(db: Session, work: Work, analysis: Analysis) -> Result:
    pictures = {path.name: path.read_bytes() for path in work.store.media.pictures(analysis).glob("*")}
    return Result(machine_timeline(db, analysis), load_groupings(analysis), pictures)


def _gathered(work: Work, analysis: Analysis, recording: Recording, earlier: Result | None) -> MeasuredRecording:
    """With a copy of its measurements in the job's scratch folder."""
    lecture, folder = analysis.lecture, _measurements_of(work, analysis, recording)
    earlier_ids = lecture.shown.recording_ids if lecture.shown else []
    was_read = recording.id in earlier_ids
    return MeasuredRecording(
        name=recording.name,
        paths=work.store.media.originals(recording),
        folder=shutil.copytree(folder, work.scratch / folder.name),
        options=options_of(recording),
        offset_ms=recording.offset_ms,
        holder=lecture.usable_recordings.index(recording.holder) if recording.picture_track else None,
        earlier=read_from(earlier, earlier_ids.index(recording.id)) if earlier and was_read else None,
        is_uncut=recording.is_withheld,
    )


def _move_all(scratch: Path, folder: Path) -> None:
    move_into(folder, [path for path in scratch.iterdir() if path.is_file()])
    for subfolder in scratch.iterdir():
        move_into(folder / subfolder.name, list(subfolder.iterdir()))


def _code_again_if_changed(db: Session, analysis: Analysis, revision_read: int) -> None:
    if analysis.lecture.revision != revision_read:
        ask_for_coding(db, analysis)
