"""Housekeeping that makes crashes harmless: wake workers for stranded jobs, and remove stranded files."""

import logging
import threading
import time
from pathlib import Path

from sqlalchemy import select

from app.store import Store
from app.store.files import remove
from app.store.jobs import count_ready, lock_lecture
from app.store.queue import wake_workers
from app.store.results import refresh_digest
from app.store.tables import Analysis, Job, State

SWEEP_SECONDS = 15
MAX_WAKE_UPS = 8  # a woken worker goes on until no job is ready
STALLED_UPLOAD_SECONDS = 3600
DIGESTS_AT_ONCE = 100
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
        is_stranded = _has_stalled(folder) if folder.name.startswith("upload-") else folder.name not in leases
        if is_stranded:
            remove(folder)


def fill_digests(store: Store) -> None:
    """For lectures that were analysed before there were digests."""
    lacking = select(Analysis).filter_by(state=State.DONE, words=None).limit(DIGESTS_AT_ONCE)
    with store.session() as db:
        for analysis in db.scalars(lacking).all():
            if lock_lecture(db, analysis.lecture_id) is not None:
                refresh_digest(db, analysis)
            db.commit()


def sweep_until(stop: threading.Event, store: Store) -> None:
    while not stop.is_set():
        try:
            sweep(store)
            fill_digests(store)
        except Exception:
            log.exception("The sweep failed and will be tried again")
        stop.wait(SWEEP_SECONDS)


def _has_stalled(upload: Path) -> bool:
    return all(path.stat().st_mtime < time.time() - STALLED_UPLOAD_SECONDS for path in [upload, *upload.iterdir()])
