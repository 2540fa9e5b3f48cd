"""Uploads on disk: how they become a recording's files, and how what is left of them is cleared away.

An upload's own file stays until the recording's rows are committed. The recording gets a hard link to it beforehand,
and a marker names the folder of those links until the outcome is known. So a crash at any point leaves either a whole
upload or a whole recording, and `tidy_uploads` finds the rest.
"""

import errno
import logging
import os
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from sqlalchemy import delete, false, func, select
from sqlalchemy.exc import SQLAlchemyError
from sqlalchemy.orm import Session

from app.store import Store
from app.store.files import remove
from app.store.tables import Recording, Upload

ABANDONED_UPLOAD_SECONDS = 24 * 3600  # long enough to go on the next morning
ABANDONED_MARKER_SECONDS = 3600  # by then, the request that made it has ended
MARKER = ".placing"
UPLOADS_LOCK = 0x55504C44  # any number that no other advisory lock uses
NO_HARD_LINKS = (errno.EPERM, errno.ENOTSUP, errno.ENOSYS, errno.EXDEV)  # as exFAT and some network shares answer
log = logging.getLogger(__name__)


def lock_uploads(db: Session) -> None:
    """No other upload begins, grows its claim or becomes a recording until the caller's transaction ends."""
    if db.get_bind().dialect.name == "postgresql":
        db.execute(select(func.pg_advisory_xact_lock(UPLOADS_LOCK)))
    else:
        db.execute(delete(Upload).where(false()))  # SQLite has one writer at a time, even one that changes nothing


def metadata_file(store: Store, upload_id: str) -> Path:
    """Holds the Upload-Metadata header that the client sent, if any."""
    return store.media.uploads / f"{upload_id}.metadata"


def remove_upload_files(store: Store, upload_id: str) -> None:
    (store.media.uploads / upload_id).unlink(missing_ok=True)
    metadata_file(store, upload_id).unlink(missing_ok=True)


@contextmanager
def placing(db: Session, store: Store, recording: Recording) -> Iterator[None]:
    """Gives a new recording the bytes of the uploads whose ids its files bear. The caller commits its rows inside.

    Afterwards the uploads' files are gone if that commit took place, and the recording's folder is gone if not.
    """
    upload_ids = [file.id for file in recording.files]
    folder = store.media.recording(recording)
    marker = store.media.uploads / f"{recording.lecture_id}-{recording.id}{MARKER}"
    marker.touch()
    try:
        folder.mkdir(parents=True)
        for upload_id, original in zip(upload_ids, store.media.originals(recording), strict=True):
            _link(store.media.uploads / upload_id, original)
        for changed in (store.media.uploads, folder, folder.parent, store.media.lectures):
            flush(changed)
        yield
    finally:
        try:
            if _settle(db, store, marker):
                for upload_id in upload_ids:
                    remove_upload_files(store, upload_id)
        except (SQLAlchemyError, OSError) as error:
            log.warning("What is left of an upload will be cleared away later: %s", error)


def tidy_uploads(store: Store) -> None:
    """Removes abandoned uploads, and whatever a crash has left of the others."""
    with store.session() as db:
        for marker in list(store.media.uploads.glob(f"*{MARKER}")):
            if not is_changed_within(marker, ABANDONED_MARKER_SECONDS):
                _settle(db, store, marker)
        lock_uploads(db)
        known = set(db.scalars(select(Upload.id)))
        alive = {key for key in known if is_changed_within(store.media.uploads / key, ABANDONED_UPLOAD_SECONDS)}
        for path in store.media.uploads.iterdir():
            if path.suffix != MARKER and path.stem not in alive:
                path.unlink(missing_ok=True)
        db.execute(delete(Upload).where(Upload.id.in_(known - alive)))
        db.commit()


def is_changed_within(path: Path, seconds: float) -> bool:
    try:
        return path.stat().st_mtime > time.time() - seconds
    except FileNotFoundError:
        return False


def _settle(db: Session, store: Store, marker: Path) -> bool:
    """Removes a marker, and the folder that it names unless that recording was committed. Says whether it was."""
    lecture_id, recording_id = marker.stem.split("-")
    db.rollback()
    lock_uploads(db)  # a commit whose connection broke may still be on its way
    is_committed = db.scalar(select(Recording.id).filter_by(id=recording_id)) is not None
    db.rollback()
    if not is_committed:
        folder = store.media.recording(Recording(id=recording_id, lecture_id=lecture_id))
        remove(folder)
        with suppress(OSError):  # a lecture that has other recordings keeps its folder
            folder.parent.rmdir()
    marker.unlink(missing_ok=True)
    return is_committed


def _link(source: Path, target: Path) -> None:
    try:
        os.link(source, target)
    except OSError as error:
        if error.errno not in NO_HARD_LINKS:
            raise
        shutil.copyfile(source, target)
        flush(target)


def flush(path: Path) -> None:
    """Makes a file's bytes, or a folder's names, outlast a power cut."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    except OSError as error:
        if error.errno != errno.EINVAL:  # some network shares cannot flush a folder
            raise
    finally:
        os.close(descriptor)
