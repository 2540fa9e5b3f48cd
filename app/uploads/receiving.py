"""Files on their way in. An upload's offset is the size of its file, so it survives any restart."""

import errno
import os
import shutil
import time
from contextlib import suppress
from typing import BinaryIO

from anyio import to_thread
from fastapi import HTTPException, Request
from sqlalchemy import select
from sqlalchemy.orm import Session
from starlette.requests import ClientDisconnect

from app.settings import Settings
from app.store import Store
from app.store.tables import Upload, User

NO_LIMIT = 2**62  # the limit is a setting, checked here with a message of its own
MAX_OPEN = 100
UNDER_WAY_SECONDS = 600
DISK_FULL = "The server has no room for this recording. Tell your administrator."


def too_large(name: str, settings: Settings) -> HTTPException:
    return HTTPException(413, f"{name} is larger than this server’s limit of {settings.max_upload_gb:g} GB.")


def begin(db: Session, store: Store, settings: Settings, user: User, name: str, size: int) -> Upload:
    """Refuses at once what would be refused at the end."""
    if size > settings.max_upload_bytes:
        raise too_large(name, settings)
    others = db.scalars(select(Upload)).all()
    if sum(other.owner_id == user.id for other in others) >= MAX_OPEN:
        raise HTTPException(
            429, f"You have {MAX_OPEN} unfinished uploads. Finish some, or wait a day for them to expire."
        )
    promised = 0
    for other in others:
        with suppress(FileNotFoundError):
            state = store.media.upload(other).stat()
            promised += (other.size - state.st_size) * (state.st_mtime > time.time() - UNDER_WAY_SECONDS)
    if 2 * size + max(promised, 0) > shutil.disk_usage(store.media.root).free:  # the playback copy needs as much again
        raise HTTPException(507, DISK_FULL)
    db.add(upload := Upload(owner_id=user.id, name=name, size=size))
    db.commit()  # also frees the connection for as long as the upload takes
    store.media.upload(upload).touch()
    return upload


def find(db: Session, store: Store, user: User, upload_id: str) -> Upload:
    upload = db.get(Upload, upload_id) if upload_id.isalnum() else None
    if upload is None or upload.owner_id != user.id or not store.media.upload(upload).exists():
        raise HTTPException(404, "There is no such upload. It may have expired.")
    return upload


async def receive(
    request: Request, store: Store, upload: Upload, offset: int, limit: int, refusal: HTTPException
) -> int:
    """Writes the request's body from `offset`, and gives the new offset. Whatever arrives is kept, even if it raises.

    No lock is needed: a dead connection's late bytes are the same bytes, at the same place, as its successor's.
    """
    try:
        with store.media.upload(upload).open("r+b") as file:
            file.seek(offset)
            async for chunk in request.stream():
                if file.tell() + len(chunk) > limit:
                    raise refusal
                await to_thread.run_sync(_write, file, chunk)
            await to_thread.run_sync(os.fsync, file.fileno())
            return file.tell()
    except ClientDisconnect:
        raise HTTPException(400, "The upload was interrupted.") from None
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise HTTPException(507, DISK_FULL) from None
        raise


def _write(file: BinaryIO, chunk: bytes) -> None:
    file.write(chunk)
    file.flush()


def discard(db: Session, store: Store, upload: Upload) -> None:
    store.media.upload(upload).unlink(missing_ok=True)
    db.delete(upload)
    db.commit()
