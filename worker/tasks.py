"""The Celery task: it takes jobs one after another, and gives up those that cannot be done."""

import logging
import os
import time
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

from celery import Celery
from sqlalchemy import select
from sqlalchemy.exc import OperationalError
from sqlalchemy.orm import joinedload

from app.settings import Settings
from app.store import Store
from app.store.files import remove
from app.store.jobs import claim, count_ready, is_hopeless, worker_name
from app.store.queue import TASK, celery_app, wake_workers
from app.store.tables import Job, Recording, State, Step
from worker.inference.models import Models
from worker.lease import Lease, LeaseLost
from worker.media.probe import NotARecording
from worker.steps import Steps

GAVE_UP = "The analysis stopped on this recording several times. It may be damaged; the server's log has the details."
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
        with self.store.session() as db:
            if (job := claim(db, self.name, self.store.lease_seconds)) is None:
                return False
            whole = (joinedload(Job.analysis), joinedload(Job.recording).selectinload(Recording.files))
            job = db.scalars(select(Job).filter_by(id=job.id).options(*whole)).one()
            has_more = count_ready(db) > 0
            db.commit()
        if has_more:
            wake_workers(self.store.queue, 1)  # each worker that finds more to do calls one more
        scratch = self.store.media.scratch / str(job.lease)
        scratch.mkdir()
        try:
            with suppress(LeaseLost), closing(Lease(self.store, job)) as lease:
                self._try(job, lease, scratch)
                seconds = time.time() - (job.started_at or 0)
                log.info(
                    "Lecture %s: %s %d took %.1f s on try %d", job.lecture_id, job.step, job.piece, seconds, job.tries
                )
        finally:
            remove(scratch)
        return True

    def _try(self, job: Job, lease: Lease, scratch: Path) -> None:
        if is_hopeless(job):  # its earlier tries may have killed their processes, and so said nothing
            return self._give_up(lease, GAVE_UP)
        try:
            return Steps(self.store, self.models).run(job, lease, scratch)
        except NotARecording as error:
            return self._give_up(lease, str(error))
        except LeaseLost:
            raise
        except Exception as error:
            is_outage = isinstance(error, OperationalError)
            with lease.ending(failures=job.failures + (not is_outage)):
                log.exception("Try %d of %s job %s failed", job.tries, job.step, job.id)

    def _give_up(self, lease: Lease, reason: str) -> None:
        """A lost piece leaves a gap that labelling reports. Without its survey or its labels an analysis has failed."""
        with lease.ending(state=State.FAILED) as (db, job):
            log.warning("Lecture %s: %s %d was given up", job.lecture_id, job.step, job.piece)
            if job.analysis is None:
                db.get_one(Recording, job.recording_id).playback = State.FAILED
            elif job.step == Step.RENDER:
                job.analysis.rendering = State.FAILED
            elif job.step in (Step.SURVEY, Step.LABEL):
                job.analysis.fail(reason)
                for other in db.scalars(select(Job).filter_by(analysis_id=job.analysis_id, state=State.PENDING)):
                    db.delete(other)
