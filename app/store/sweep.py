"""Housekeeping that makes crashes harmless: wake workers for stranded jobs, and remove stranded files."""

import logging
import threading
import time

from sqlalchemy import select

from app.settings import Settings
from app.store import Store
from app.store.erasure import empty_log, finish_erasures
from app.store.files import remove
from app.store.jobs import count_ready, lock_lecture
from app.store.known_files import remember_stored
from app.store.queue import wake_workers
from app.store.results import refresh_digest
from app.store.retention import expire_recordings
from app.store.tables import Analysis, Job, Lecture, State
from app.store.uploads import is_changed_within, tidy_uploads

MAX_WAKE_UPS = 8  # a woken worker goes on until no job is ready
SETTLED_SECONDS = 3600  # by then, whatever made a file has committed its row
TIDY_SECONDS = 600
log = logging.getLogger(__name__)


def sweep(store: Store) -> None:
    # Listed before the leases are read, so that a job that starts in between keeps its folder.
    folders = list(store.media.scratch.iterdir())
    with store.session() as db:
        ready = count_ready(db)
        leases = set(db.scalars(select(Job.lease).where(Job.lease.is_not(None))))
    if ready:
        wake_workers(store.queue, min(ready, MAX_WAKE_UPS))
    for folder in folders:
        if folder.name not in leases:
            remove(folder)
    finish_erasures(store)
    empty_log(store.engine)  # of deleted notes and the like


def tidy(store: Store, keep_days: float | None) -> None:
    tidy_uploads(store)
    _remove_orphans(store)
    _fill_digests(store)
    remember_stored(store)
    if keep_days:
        expire_recordings(store, keep_days)


def sweep_until(stop: threading.Event, store: Store, settings: Settings) -> None:
    tidied_at = float("-inf")
    while not stop.is_set():
        try:
            sweep(store)
            if time.monotonic() > tidied_at + TIDY_SECONDS:
                tidy(store, settings.keep_days)
                tidied_at = time.monotonic()
        except Exception:
            log.exception("The sweep failed and will be tried again")
        stop.wait(settings.lease_seconds / 3)


def _remove_orphans(store: Store) -> None:
    """Only analyses, and only of known lectures: a wrong or restored database must never cost a recording."""
    with store.session() as db:
        lectures, analyses = set(db.scalars(select(Lecture.id))), set(db.scalars(select(Analysis.id)))
    for folder in store.media.lectures.glob("*/analysis-*"):
        is_orphan = folder.parent.name in lectures and folder.name.removeprefix("analysis-") not in analyses
        if is_orphan and not is_changed_within(folder, SETTLED_SECONDS):
            remove(folder)


def _fill_digests(store: Store) -> None:
    """For lectures that an earlier version analysed."""
    with store.session() as db:
        for analysis in db.scalars(select(Analysis).filter_by(state=State.DONE, words=None)).all():
            if lock_lecture(db, analysis.lecture_id) is not None:
                refresh_digest(db, analysis)
            db.commit()
            db.expire(analysis)  # which frees its spans
