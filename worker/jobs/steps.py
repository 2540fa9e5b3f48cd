"""What each kind of job reads from the store, and writes to it."""

import shutil
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import cast

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from app.captions import CUES
from app.store import Store
from app.store.erasure import erase_with_commit, finish_erasures
from app.store.files import move_into
from app.store.jobs import ask_for_coding
from app.store.results import load_timeline, machine_timeline, save_result, save_timeline
from app.store.tables import Analysis, Job, Recording, State, Step
from app.timeline import previews
from app.timeline.areas import DRAWN_AREAS, DrawnAreas
from app.timeline.contents import with_tracks_of
from app.timeline.labels import CAMERA, SITUATION
from app.timeline.model import GROUPINGS, Result, View
from worker.jobs.coding import Coding
from worker.jobs.lease import Lease
from worker.media.playback import needs_transcoding, write_playback_copy
from worker.media.probe import probe
from worker.media.source import Source
from worker.models.loading import Models
from worker.pipeline.joining import MeasuredRecording, label_lecture, read_from
from worker.pipeline.measuring import has_failed, list_pieces, measure_piece
from worker.pipeline.sketch import sketch_recording
from worker.pipeline.survey import Survey
from worker.pipeline.surveying import AnalysisOptions, survey_recording
from worker.stages.camera.rendering import reframe
from worker.stages.coding import with_earlier_coding
from worker.stages.coding.coder import NAME as CODING
from worker.stages.coding.learner import MoveFeatures

MAX_PICTURE_TRACKS = 4


@dataclass(frozen=True)
class Steps:
    store: Store
    models: Models

    def run(self, job: Job, lease: Lease, scratch: Path) -> None:
        steps: dict[Step, Callable[[Job, Lease, Path], None]] = {
            Step.SURVEY: self._survey,
            Step.SKETCH: self._sketch,
            Step.MEASURE: self._measure,
            Step.LABEL: self._label,
            Step.CODE: self._code,
            Step.REMUX: self._copy_for_playback,
            Step.TRANSCODE: self._copy_for_playback,
            Step.FALLBACK: self._copy_for_playback,
            Step.RENDER: self._render,
        }
        steps[job.step](job, lease, scratch)

    def _survey(self, job: Job, lease: Lease, scratch: Path) -> None:
        source = self._probe(job)
        recording = _subjects(job)[1]
        told = AnalysisOptions(
            cast(View | None, recording.view),
            recording.language,
            recording.captions_name is not None,
            _areas(recording),
        )
        survey = survey_recording(source, told, self.models, scratch, lease.report)
        copying = Step.TRANSCODE if needs_transcoding(source) else Step.REMUX
        with lease.ending(state=State.DONE) as (db, job):
            analysis, recording = _subjects(job)
            recording.has_picture = source.media.has_picture
            move_into(self.store.media.recording(recording), list(scratch.glob(previews.COVER)))
            move_into(self.store.media.measurements(analysis, recording), list(scratch.iterdir()))
            pieces = range(len(list_pieces(survey)))
            db.add_all(Job(analysis=analysis, recording=recording, step=Step.MEASURE, piece=piece) for piece in pieces)
            _ask_for_playback_copy(db, recording, copying)
            _list_picture_tracks(db, analysis, recording, source.media.picture_tracks)

    def _sketch(self, job: Job, lease: Lease, scratch: Path) -> None:
        view = cast(View | None, _subjects(job)[1].view)
        timeline = sketch_recording(self._probe(job), view, self.models, lease.report)
        with lease.ending(state=State.DONE) as (_, job):
            _subjects(job)[0].sketch = timeline and timeline.to_json()

    def _measure(self, job: Job, lease: Lease, scratch: Path) -> None:
        analysis, recording = _subjects(job)
        folder = self.store.media.measurements(analysis, recording)
        source = Source(self.store.media.originals(recording), Survey.load(folder).media, _areas(recording).excluded)
        measure_piece(source, job.piece, self.models, folder, scratch, lease.report)
        with lease.ending(state=State.DONE):
            move_into(folder, list(scratch.iterdir()))

    def _label(self, job: Job, lease: Lease, scratch: Path) -> None:
        with self.store.session() as db:
            analysis = db.get_one(Analysis, job.analysis_id)
            lecture = analysis.lecture
            ids = [recording.id for recording in lecture.usable_recordings]
            earlier = load_result(db, self.store, lecture.shown) if lecture.shown else None
            recordings = [self._gathered(analysis, own, earlier, scratch) for own in lecture.usable_recordings]
            coding = Coding.read(db, self.store, lecture)
        result, failed = label_lecture(recordings)
        folders = [recording.folder for recording in recordings]
        coded = coding.apply(result.timeline, folders, self.models, scratch)
        result = replace(result, timeline=with_earlier_coding(coded, earlier.timeline) if earlier else coded)
        result.save_pictures(scratch / self.store.media.pictures(analysis).name)
        with lease.ending(state=State.DONE) as (db, job):
            analysis = db.get_one(Analysis, job.analysis_id)
            folder = self.store.media.analysis(analysis)
            move_into(folder, [path for path in scratch.iterdir() if path.is_file()])
            for part in scratch.iterdir():
                move_into(folder / part.name, list(part.iterdir()))
            _code_again_if_changed(db, analysis, coding)
            save_result(db, analysis, result)
            analysis.recording_ids = ids
            for index, recording_id in enumerate(ids):
                db.get_one(Recording, recording_id).is_measured = index not in failed
            analysis.state, analysis.sketch = State.DONE, None
            for outdated in (other for other in analysis.lecture.analyses if other is not analysis):
                erase_with_commit(db, self.store, self.store.media.analysis(outdated))
                db.delete(outdated)
        finish_erasures(self.store)

    def _code(self, job: Job, lease: Lease, scratch: Path) -> None:
        with self.store.session() as db:
            analysis = db.get_one(Analysis, job.analysis_id)
            coding, timeline = Coding.read(db, self.store, analysis.lecture), machine_timeline(db, analysis)
        folder = self.store.media.analysis(analysis)
        moves = self.store.media.described_moves(analysis)
        remembered = MoveFeatures.load(moves) if moves.exists() else None
        folders = [folder / name for name in analysis.recording_ids]
        coded = coding.apply(timeline, folders, self.models, scratch, remembered)
        with lease.ending(state=State.DONE) as (db, job):
            analysis = db.get_one(Analysis, job.analysis_id)
            move_into(folder, list(scratch.iterdir()))
            if not has_failed(coded, CODING):
                now = machine_timeline(db, analysis)  # its situations may have been regrouped meanwhile
                save_timeline(db, analysis, with_tracks_of(coded, now, [SITUATION.key]))
            # The latest stays, as the record of its owner's turn.
            db.execute(delete(Job).filter_by(analysis_id=analysis.id, step=Step.CODE).where(Job.id != job.id))
            _code_again_if_changed(db, analysis, coding)

    def _gathered(
        self, analysis: Analysis, recording: Recording, earlier: Result | None, scratch: Path
    ) -> MeasuredRecording:
        """A copy of a recording's measurements, from the shown analysis if this one did not need its own."""
        lecture, shown = analysis.lecture, analysis.lecture.shown
        folder = self.store.media.measurements(shown if shown and recording.is_measured else analysis, recording)
        earlier_ids = shown.recording_ids if shown else []
        was_read = earlier and recording.id in earlier_ids
        return MeasuredRecording(
            name=recording.name,
            paths=self.store.media.originals(recording),
            folder=shutil.copytree(folder, scratch / folder.name),
            offset_ms=recording.offset_ms,
            captions=CUES.validate_python(recording.captions or []),
            language=recording.language,
            holder=lecture.usable_recordings.index(recording.holder) if recording.picture_track else None,
            earlier=read_from(earlier, earlier_ids.index(recording.id)) if earlier and was_read else None,
        )

    def _render(self, job: Job, lease: Lease, scratch: Path) -> None:
        with self.store.session() as db:
            analysis = db.get_one(Analysis, job.analysis_id)
            timeline = load_timeline(db, analysis)
        shots, start_ms = timeline.tracks[CAMERA.key], timeline.source_of(CAMERA.key).start_ms
        target = self.store.media.rendering(analysis)
        write_playback_copy(
            self._probe(job),
            scratch / target.name,
            lease.report,
            lambda time_ms, *rest: reframe(shots, time_ms + start_ms, *rest),
        )
        with lease.ending(state=State.DONE) as (db, job):
            move_into(target.parent, [scratch / target.name])
            db.get_one(Analysis, job.analysis_id).rendering = State.DONE

    def _copy_for_playback(self, job: Job, lease: Lease, scratch: Path) -> None:
        assert job.recording is not None
        is_fallback = job.step == Step.FALLBACK
        target = (self.store.media.fallback if is_fallback else self.store.media.playback)(job.recording)
        write_playback_copy(self._probe(job), scratch / target.name, lease.report, must_be_h264=is_fallback)
        with lease.ending(state=State.DONE) as (db, job):
            move_into(target.parent, [scratch / target.name])
            recording = db.get_one(Recording, job.recording_id)
            if is_fallback:
                recording.fallback = State.DONE
            else:
                recording.playback = State.DONE

    def _probe(self, job: Job) -> Source:
        assert job.recording is not None
        recording = job.recording
        names = [file.name for file in recording.holder.files]
        source = probe(self.store.media.originals(recording), names, recording.picture_track)
        return replace(source, excluded=_areas(recording).excluded)


def load_result(db: Session, store: Store, analysis: Analysis) -> Result:
    pictures = {path.name: path.read_bytes() for path in store.media.pictures(analysis).glob("*")}
    return Result(machine_timeline(db, analysis), GROUPINGS.validate_python(analysis.groupings), pictures)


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


def _areas(recording: Recording) -> DrawnAreas:
    return DRAWN_AREAS.validate_python(recording.areas or {})


def _subjects(job: Job) -> tuple[Analysis, Recording]:
    assert job.analysis is not None and job.recording is not None
    return job.analysis, job.recording


def _code_again_if_changed(db: Session, analysis: Analysis, coding: Coding) -> None:
    if analysis.lecture.revision != coding.revision:
        ask_for_coding(db, analysis)


def _ask_for_playback_copy(db: Session, recording: Recording, step: Step) -> None:
    under_way = select(Job.id).filter_by(recording_id=recording.id, analysis_id=None, state=State.PENDING)
    if recording.playback != State.DONE and not db.scalar(under_way):
        recording.playback = State.PENDING
        db.add(Job(recording=recording, step=step))
