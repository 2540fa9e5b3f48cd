"""Files on their way in. An upload's offset is the size of its file, so it survives any restart."""

import os
from collections.abc import Callable, Sequence
from functools import partial
from typing import BinaryIO

from anyio import to_thread
from fastapi import HTTPException, Request
from sqlalchemy import ColumnElement, delete, func, or_, select
from sqlalchemy.orm import Session
from starlette.requests import ClientDisconnect

from app.settings import Settings
from app.sharing.colleagues import owner_of_upload
from app.store import Store
from app.store.tables import Lecture, Recording, RecordingFile, SentLecture, Upload, User
from app.store.uploads import lock_uploads, remove_upload_files
from app.translation import _
from app.uploads.limits import limits_of

NO_LIMIT = 2**62  # the limit is a setting, checked here with a message of its own
MAX_OPEN = 100
CLAIM_STEP_BYTES = 16 * 2**20  # how far ahead an upload of unknown length claims room; each claim is a commit


class NoSuchUpload(HTTPException):
    def __init__(self) -> None:
        super().__init__(404, _("There is no such upload. It may have expired."))


def begin(
    db: Session, store: Store, settings: Settings, user: User, name: str, size: int, owner_email: str = ""
) -> Upload:
    """Claims room for `size` bytes, and so refuses at once what would be refused at the end.

    With `owner_email`, the user sends it on that colleague's behalf, and the room is the colleague's.
    """
    lock_uploads(db)
    owner = owner_of_upload(db, user, owner_email)
    if (db.scalar(select(func.count()).where(_is_sent_by(user))) or 0) >= MAX_OPEN:
        raise HTTPException(
            429,
            _("You have {limit} unfinished uploads. Finish some, or wait a day for them to expire.", limit=MAX_OPEN),
        )
    upload = Upload(owner_id=owner.id, sender_id=None if owner.id == user.id else user.id, name=name, size=0)
    db.add(upload)
    db.flush()
    _claim(db, store, settings, upload, size, size)
    store.media.upload(upload).touch()
    db.commit()  # also frees the connection for as long as the upload takes
    return upload


def _is_sent_by(user: User) -> ColumnElement[bool]:
    return func.coalesce(Upload.sender_id, Upload.owner_id) == user.id


def _claim(db: Session, store: Store, settings: Settings, upload: Upload, needed: int, wanted: int) -> None:
    """Sets the upload's size to as much of `wanted` as the limits allow, or refuses if that is less than `needed`."""
    limits = limits_of(db, store, settings, upload)
    for limit in limits:
        limit.require(needed)
    upload.size = min(wanted, *(limit.most_bytes for limit in limits))


def _claim_more(db: Session, store: Store, settings: Settings, upload: Upload, needed: int) -> None:
    lock_uploads(db)
    _claim(db, store, settings, upload, needed, needed + CLAIM_STEP_BYTES)
    db.commit()


def find(db: Session, store: Store, user: User, upload_id: str) -> Upload:
    upload = db.get(Upload, upload_id) if upload_id.isalnum() else None
    if upload is None or (upload.sender_id or upload.owner_id) != user.id or not store.media.upload(upload).exists():
        raise NoSuchUpload
    return upload


def find_used(db: Session, user: User, upload_ids: Sequence[str]) -> RecordingFile | None:
    """The file that one of these uploads has become, in a lecture that the user owns or sent. It keeps the id."""
    is_theirs = or_(Lecture.owner_id == user.id, Lecture.sent.has(SentLecture.sender_id == user.id))
    own_files = select(RecordingFile).join(Recording).join(Lecture).where(is_theirs)
    return db.scalar(own_files.where(RecordingFile.id.in_(filter(str.isalnum, upload_ids))))


def file_state(store: Store, upload: Upload) -> os.stat_result:
    try:
        return store.media.upload(upload).stat()
    except FileNotFoundError:
        raise NoSuchUpload from None


async def receive(request: Request, store: Store, upload: Upload, offset: int, outgrow: Callable[[int], None]) -> int:
    """Writes the request's body from `offset`, and gives the new offset. Whatever arrives is kept, even if it raises.

    Before the file passes the upload's size, `outgrow` gets the size that it needs, and makes room or raises.
    No lock is needed: a dead connection's late bytes are the same bytes, at the same place, as its successor's.
    """
    try:
        with store.media.upload(upload).open("r+b") as file:
            file.seek(offset)
            async for chunk in request.stream():
                end = file.tell() + len(chunk)
                if end > upload.size:
                    await to_thread.run_sync(outgrow, end)
                await to_thread.run_sync(_write, file, chunk)
            await to_thread.run_sync(os.fsync, file.fileno())
            return file.tell()
    except ClientDisconnect:
        raise HTTPException(400, _("The upload was interrupted.")) from None
    except FileNotFoundError:
        raise NoSuchUpload from None


async def receive_whole(request: Request, db: Session, store: Store, settings: Settings, upload: Upload) -> None:
    """Writes a body that is the whole file. If it did not state its length, it claims room as it comes."""
    size = await receive(request, store, upload, 0, partial(_claim_more, db, store, settings, upload))
    if not size:
        raise HTTPException(422, _("{name}: the file is empty.", name=upload.name))
    upload.size = size
    await to_thread.run_sync(db.commit)


def _write(file: BinaryIO, chunk: bytes) -> None:
    file.write(chunk)
    file.flush()


def discard(db: Session, store: Store, upload_id: str) -> None:
    """The file goes first: on a full disk, the commit needs its room."""
    remove_upload_files(store, upload_id)
    db.rollback()
    db.execute(delete(Upload).filter_by(id=upload_id))
    db.commit()
