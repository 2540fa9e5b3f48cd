"""Makes a recording of finished uploads, or of a request whose body is the file."""

import datetime
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import PurePosixPath
from typing import Annotated

from anyio import to_thread
from fastapi import APIRouter, Depends, HTTPException, Query, Request
from sqlalchemy import delete
from sqlalchemy.orm import Session

from app.accounts.access import CurrentUser
from app.lectures.access import OwnLecture
from app.lectures.reanalysis import reanalysing
from app.settings import Settings
from app.store import Store
from app.store.tables import TEXT_LIMIT, Lecture, Recording, RecordingFile, Upload, User
from app.uploads import receiving
from app.web.dependencies import Config, Database, Filename, Line, Storage

router = APIRouter()
MAX_RECORDINGS = 4
MAX_PARTS = 60
PARTS = "The id of a finished resumable upload, in place of a body. Repeat it for a recording’s consecutive files."


Receive = Callable[[], Awaitable[list[Upload]]]


def _receiver(
    request: Request,
    db: Database,
    store: Storage,
    settings: Config,
    user: CurrentUser,
    filename: Filename = "Recording",
    upload: Annotated[list[str], Query(max_length=MAX_PARTS, description=PARTS)] = [],  # noqa: B006
) -> Receive:
    """The route calls it: a dependency runs even when another's parameters are refused, and would leave a file."""
    if upload:
        return partial(to_thread.run_sync, _finished, db, store, settings, user, upload)
    return partial(_receive_body, request, db, store, settings, user, filename)


def _finished(db: Session, store: Store, settings: Settings, user: User, ids: list[str]) -> list[Upload]:
    uploads = [receiving.find(db, store, user, own) for own in dict.fromkeys(ids)]
    if unfinished := [own.name for own in uploads if store.media.upload(own).stat().st_size < own.size]:
        raise HTTPException(409, f"{unfinished[0]} has not been uploaded to its end.")
    if sum(own.size for own in uploads) > settings.max_upload_bytes:
        raise receiving.too_large("The recording", settings)
    return uploads


async def _receive_body(
    request: Request, db: Session, store: Store, settings: Settings, user: User, filename: str
) -> list[Upload]:
    stated_size = int(request.headers.get("Content-Length", 0))
    whole = await to_thread.run_sync(receiving.begin, db, store, settings, user, filename, stated_size)
    try:
        whole.size = await receiving.receive(
            request, store, whole, 0, settings.max_upload_bytes, receiving.too_large(filename, settings)
        )
        if not whole.size:
            raise HTTPException(422, f"{filename}: the file is empty.")
    except HTTPException:
        await to_thread.run_sync(receiving.discard, db, store, whole)
        raise
    return [whole]


def _new_lecture(user: CurrentUser, title: Line = "", course: Line = "", date: datetime.date | None = None) -> Lecture:
    return Lecture(
        owner_id=user.id, title=title, course=course, date=date or datetime.datetime.now().astimezone().date()
    )


def _with_room(lecture: OwnLecture) -> Lecture:
    if len(lecture.recordings) >= MAX_RECORDINGS:
        raise HTTPException(409, f"A lecture has at most {MAX_RECORDINGS} recordings.")
    return lecture


Receiver = Annotated[Receive, Depends(_receiver)]


@router.post("/lectures", status_code=201, max_body_size=receiving.NO_LIMIT)
async def upload_lecture(
    db: Database, store: Storage, lecture: Annotated[Lecture, Depends(_new_lecture)], receive: Receiver
) -> dict[str, str]:
    """The request's body is the recording. The answer holds the new lecture's `id`, and its analysis begins."""
    return await to_thread.run_sync(_add_lecture, db, store, lecture, await receive())


@router.post("/lectures/{lecture_id}/recordings", status_code=201, max_body_size=receiving.NO_LIMIT)
async def upload_another_view(
    db: Database, store: Storage, lecture: Annotated[Lecture, Depends(_with_room)], receive: Receiver
) -> dict[str, str]:
    return await to_thread.run_sync(_add_recording, db, store, lecture, await receive())


def _add_lecture(db: Session, store: Store, lecture: Lecture, uploads: list[Upload]) -> dict[str, str]:
    lecture.title = lecture.title or PurePosixPath(uploads[0].name).stem[:TEXT_LIMIT] or "Lecture"
    db.add(lecture)
    db.flush()
    return _add_recording(db, store, lecture, uploads)


def _add_recording(db: Session, store: Store, lecture: Lecture, uploads: list[Upload]) -> dict[str, str]:
    files = [RecordingFile(position=index, name=own.name, size=own.size) for index, own in enumerate(uploads)]
    paths, ids = [store.media.upload(own) for own in uploads], [own.id for own in uploads]
    with reanalysing(db, store, lecture):
        if len(db.scalars(delete(Upload).where(Upload.id.in_(ids)).returning(Upload.id)).all()) < len(ids):
            raise HTTPException(409, "That upload has just become a recording.")
        position = max((recording.position + 1 for recording in lecture.recordings), default=0)
        db.add(recording := Recording(lecture=lecture, position=position, files=files))
        db.flush()
        store.media.recording(recording).mkdir(parents=True)
        for path, original in zip(paths, store.media.originals(recording), strict=True):
            path.replace(original)
    return {"id": lecture.id, "url": f"/lectures/{lecture.id}", "recording": recording.id}
