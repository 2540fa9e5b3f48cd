"""The Celery task: it takes jobs one after another, and gives up those that cannot be done."""

import errno
import logging
import os
import time
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import partial

from celery import Celery
from sqlalchemy import delete, select, update
from sqlalchemy.exc import OperationalError
from sqlalchemy.orm import Session, joinedload

from app.settings import Settings
from app.store import Store
from app.store.erasure import finish_erasures
from app.store.files import remove
from app.store.jobs import claim, count_ready, is_hopeless, worker_name
from app.store.queue import TASK, celery_app, wake_workers
from app.store.tables import Analysis, Clip, Job, Lecture, Recording, State, Step
from app.timeline.messages import Message
from worker.jobs import clipping, cutting, fetching, lecture_steps, recording_steps, video_steps
from worker.jobs.lease import Lease, LeaseLost
from worker.jobs.steps import Work
from worker.media.packets import FrameTooLarge, NotARecording
from worker.models.loading import ModelNeeded, Models

FULL_DISK_WAIT_SECONDS = 60
GAVE_UP, NOT_CUT = Message("gave_up"), Message("not_cut")
STEPS: dict[Step, Callable[[Work], None]] = {
    Step.SURVEY: recording_steps.survey,
    Step.SKETCH: recording_steps.sketch,
    Step.MEASURE: recording_steps.measure,
    Step.FETCH: fetching.fetch,
    Step.LABEL: lecture_steps.label,
    Step.CODE: lecture_steps.code,
    Step.REMUX: video_steps.copy_for_playback,
    Step.TRANSCODE: video_steps.copy_for_playback,
    Step.FALLBACK: video_steps.copy_for_playback,
    Step.RENDER: video_steps.render,
    Step.CLIP: clipping.make_clip,
    Step.CUT: cutting.cut,
}
log = logging.getLogger(__name__)


def create_worker(settings: Settings) -> Celery:
    celery = celery_app(settings.broker)
    runner = Runner(Store.open(settings), Models(settings, 1), worker_name(os.getppid()))

    @celery.task(name=TASK, shared=False)  # type: ignore[untyped-decorator]
    def work() -> None:
        while runner.run_next_job():
            pass

    return celery


@dataclass(frozen=True)
class Runner:
    store: Store
    models: Models
    name: str

    def run_next_job(self) -> bool:
        """False when no job is ready."""
        finish_erasures(self.store)  # or a file that this job makes could be taken for the one that it replaces
        with self.store.session() as db:
            if (job := claim(db, self.name, self.store.lease_seconds)) is None:
                return False
            recordings = joinedload(Job.recording).joinedload(Recording.lecture).selectinload(Lecture.recordings)
            whole = (joinedload(Job.analysis), recordings.selectinload(Recording.files))
            job = db.scalars(select(Job).filter_by(id=job.id).options(*whole)).one()
            has_more = count_ready(db) > 0
            db.commit()
        if has_more:
            wake_workers(self.store.queue, 1)  # each worker that finds more to do calls one more
        with suppress(LeaseLost), closing(Lease(self.store, job)) as lease:
            try:
                self._try(job, lease)
            finally:
                remove(lease.scratch)
            seconds = time.time() - (job.started_at or 0)
            log.info("Lecture %s: %s %d took %.1f s on try %d", job.lecture_id, job.step, job.piece, seconds, job.tries)
        return True

    def _try(self, job: Job, lease: Lease) -> None:
        if is_hopeless(job):  # its earlier tries may have killed their processes, and so said nothing
            return self._give_up(lease, GAVE_UP)
        work = Work(job, lease, self.store, self.models)
        self.models.on_missing = partial(fetching.ask_once, work)
        try:
            lease.scratch.mkdir()
            return STEPS[job.step](work)
        except ModelNeeded as needed:
            return fetching.wait_for(work, needed.name)
        except NotARecording as error:
            if isinstance(error, FrameTooLarge) and job.recording:
                error = NotARecording(job.recording.name, error.cause)
            return self._give_up(lease, error.message, is_unreadable=True)
        except LeaseLost:
            raise
        except Exception as error:
            remove(lease.scratch)
            if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
                with lease.ending(tries=job.tries - 1, leased_until=time.time() + FULL_DISK_WAIT_SECONDS):
                    log.warning("The disk is full, so %s job %s waits", job.step, job.id)
                return None
            is_outage = isinstance(error, OperationalError)
            with lease.ending(failures=job.failures + (not is_outage)):
                log.exception("Try %d of %s job %s failed", job.tries, job.step, job.id)

    def _give_up(self, lease: Lease, reason: Message, is_unreadable: bool = False) -> None:
        """A lost piece leaves a gap that labelling reports. Without its survey a recording is of no use."""
        with lease.ending(state=State.FAILED) as (db, job):
            log.warning("Lecture %s: %s %d was given up", job.lecture_id, job.step, job.piece)
            if job.step == Step.FALLBACK:
                db.get_one(Recording, job.recording_id).fallback = State.FAILED
            elif job.step == Step.CLIP:
                db.execute(update(Clip).filter_by(id=job.clip_id).values(state=State.FAILED, size=0))
            elif job.step == Step.CUT:  # the media stay withheld, and analysing again tries once more
                if (latest := db.get_one(Lecture, job.lecture_id).latest).state == State.PENDING:
                    _fail(db, latest, NOT_CUT)
            elif job.analysis is None:
                db.get_one(Recording, job.recording_id).playback = State.FAILED
            elif job.step == Step.RENDER:
                job.analysis.rendering = State.FAILED
            elif job.step == Step.LABEL:
                _fail(db, job.analysis, reason)
            elif job.step == Step.SURVEY or (job.step == Step.MEASURE and is_unreadable):
                _go_on_without(db, job.analysis, db.get_one(Recording, job.recording_id), reason)


def _go_on_without(db: Session, analysis: Analysis, recording: Recording, reason: Message) -> None:
    """The analysis fails instead if nothing else is left, or if it would lose what the shown one read from there."""
    lecture = analysis.lecture
    refused = [own for own in lecture.recordings if recording in (own, own.holder)]
    is_shown = lecture.shown is not None and recording.id in lecture.shown.recording_ids
    if is_shown or set(lecture.usable_recordings) <= set(refused):
        return _fail(db, analysis, reason)
    for own in refused:
        own.refusal = reason
        own.position = max(other.position for other in lecture.recordings) + 1  # the first sets the lecture's clock
        db.execute(delete(Job).filter_by(recording_id=own.id, state=State.PENDING))
    return None


def _fail(db: Session, analysis: Analysis, reason: Message) -> None:
    analysis.fail(reason)
    db.execute(delete(Job).filter_by(analysis_id=analysis.id, state=State.PENDING))
