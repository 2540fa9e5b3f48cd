"""Receives a recording: the request's body is the file, and goes to disk as it arrives."""

import datetime
import errno
import os
import shutil
from pathlib import Path, PurePosixPath

from anyio import to_thread
from fastapi import APIRouter, HTTPException, Request
from sqlalchemy.orm import Session
from starlette.requests import ClientDisconnect

from app.accounts.access import CurrentUser
from app.lectures.access import OwnLecture
from app.lectures.reanalysis import reanalysing
from app.settings import Settings
from app.store import Store
from app.store.files import move_into, remove
from app.store.tables import TEXT_LIMIT, Lecture, Recording, RecordingFile, new_id
from app.web.dependencies import Config, Database, Filename, Line, Storage

router = APIRouter()
MAX_RECORDINGS = 4
NO_LIMIT = 2**62  # the limit is a setting, checked below with a message of its own
DISK_FULL = "The server has no room for this recording. Tell your administrator."


@router.post("/lectures", status_code=201, max_body_size=NO_LIMIT)
async def upload_lecture(
    request: Request,
    db: Database,
    store: Storage,
    settings: Config,
    user: CurrentUser,
    filename: Filename,
    title: Line = "",
    course: Line = "",
    date: datetime.date | None = None,
) -> dict[str, str]:
    title = title or PurePosixPath(filename).stem[:TEXT_LIMIT] or "Lecture"
    today = datetime.datetime.now().astimezone().date()
    return await _add_recording(
        request,
        db,
        store,
        settings,
        Lecture(owner_id=user.id, title=title, course=course, date=date or today),
        filename,
    )


@router.post("/lectures/{lecture_id}/recordings", status_code=201, max_body_size=NO_LIMIT)
async def upload_another_view(
    request: Request, db: Database, store: Storage, settings: Config, lecture: OwnLecture, filename: Filename
) -> dict[str, str]:
    if len(await to_thread.run_sync(lambda: lecture.recordings)) >= MAX_RECORDINGS:
        raise HTTPException(409, f"A lecture has at most {MAX_RECORDINGS} recordings.")
    return await _add_recording(request, db, store, settings, lecture, filename)


async def _add_recording(
    request: Request, db: Session, store: Store, settings: Settings, lecture: Lecture, filename: str
) -> dict[str, str]:
    name = filename
    limit = int(settings.max_upload_gb * 10**9)
    too_large = HTTPException(413, f"{name} is larger than this server's limit of {settings.max_upload_gb:g} GB.")
    stated_size = int(request.headers.get("Content-Length", 0))
    if stated_size > limit:
        raise too_large
    if 2 * stated_size > shutil.disk_usage(store.media.root).free:  # the playback copy needs as much again
        raise HTTPException(507, DISK_FULL)
    await to_thread.run_sync(db.commit)  # frees the connection for as long as the upload takes

    folder = store.media.scratch / f"upload-{new_id()}"
    folder.mkdir()
    try:
        if not (size := await _receive(request, folder / "received", limit, too_large)):
            raise HTTPException(422, f"{name}: the file is empty.")
        file = RecordingFile(position=0, name=name, size=size)
        return {"url": await to_thread.run_sync(_keep, db, store, lecture, file, folder / "received")}
    finally:
        remove(folder)


async def _receive(request: Request, target: Path, limit: int, too_large: HTTPException) -> int:
    try:
        with target.open("wb") as file:
            async for chunk in request.stream():
                if file.tell() + len(chunk) > limit:
                    raise too_large
                await to_thread.run_sync(file.write, chunk)
            file.flush()
            await to_thread.run_sync(os.fsync, file.fileno())
            return file.tell()
    except ClientDisconnect:
        raise HTTPException(400, "The upload was interrupted.") from None
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise HTTPException(507, DISK_FULL) from None
        raise


def _keep(db: Session, store: Store, lecture: Lecture, file: RecordingFile, received: Path) -> str:
    db.add(lecture)
    db.flush()
    with reanalysing(db, store, lecture):
        position = max((recording.position + 1 for recording in lecture.recordings), default=0)
        db.add(recording := Recording(lecture=lecture, position=position, files=[file]))
        db.flush()
        [original] = store.media.originals(recording)
        move_into(original.parent, [received.rename(received.with_name(original.name))])
    return f"/lectures/{lecture.id}"
