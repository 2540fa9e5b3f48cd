"""Holds a job's lease while its work runs."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy.exc import OperationalError
from sqlalchemy.orm import Session

from app.store import Store
from app.store.files import write_through
from app.store.jobs import lock_lecture, update_leased
from app.store.tables import Job
from worker.pipeline.stage import Abandoned

RENEW_SECONDS = 1  # also how often the page's progress moves
log = logging.getLogger(__name__)


class LeaseLost(Abandoned):
    """The job was deleted, or given to another worker."""


class Lease:
    def __init__(self, store: Store, job: Job) -> None:
        self._store, self._job = store, job
        self.scratch = store.media.scratch / str(job.lease)  # for the job's unfinished files
        self._progress = 0.0
        self._is_lost = False
        self._has_ended = threading.Event()
        threading.Thread(target=self._keep_renewing, daemon=True).start()

    def report(self, progress: float) -> None:
        if self._is_lost:
            raise LeaseLost
        self._progress = float(progress)

    @contextmanager
    def ending(self, **values: object) -> Iterator[tuple[Session, Job]]:
        """The one transaction in which a job's outcome is written, if the lease is still ours."""
        write_through(self.scratch)
        with self._store.session() as db, db.begin():
            lock_lecture(db, self._job.lecture_id)  # before the job, as the web does, so that the two cannot deadlock
            if not update_leased(db, self._job, **({"lease": None, "leased_until": 0} | values)):
                raise LeaseLost
            yield db, db.get_one(Job, self._job.id)

    def close(self) -> None:
        self._has_ended.set()

    def _keep_renewing(self) -> None:
        while not self._has_ended.wait(RENEW_SECONDS) and not self._is_lost:
            try:
                with self._store.session() as db, db.begin():
                    until = time.time() + self._store.lease_seconds
                    self._is_lost = not update_leased(db, self._job, leased_until=until, progress=self._progress)
            except OperationalError as error:
                log.warning("The lease could not be renewed: %s", error.orig)
