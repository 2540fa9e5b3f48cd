"""Makes a recording of finished uploads, or of a request whose body is the file."""

import datetime
from dataclasses import dataclass
from typing import Annotated

from anyio import to_thread
from fastapi import APIRouter, Depends, HTTPException, Query, Request

from app.accounts.access import CurrentUser
from app.captions import MAX_BYTES
from app.lectures.access import OwnLecture
from app.lectures.captions import CaptionsFile
from app.sharing.colleagues import owner_of_upload
from app.store.tables import Lecture, Upload, User, new_id
from app.translation import N_
from app.uploads import finishing, receiving
from app.web.dependencies import Config, Database, Filename, Line, Storage

router = APIRouter()
MAX_PARTS = 60
PARTS = N_("The id of a finished resumable upload, in place of a body. Repeat it for a recording’s consecutive files.")
CAPTIONS = N_("With `upload`: the name of a WebVTT or SRT file, which is the request's body.")
OWNER = N_("The email address of a colleague who lets you upload for them. Give a resumable upload the same `owner`.")


@dataclass
class IncomingRecording:
    """What a request sends. Only the route takes it in: a dependency runs even when other parameters are refused."""

    request: Request
    db: Database
    store: Storage
    settings: Config
    user: CurrentUser
    filename: Filename = "Recording"
    upload: Annotated[tuple[str, ...], Query(max_length=MAX_PARTS, description=PARTS)] = ()
    captions: Annotated[Line, Query(description=CAPTIONS)] = ""

    async def add_to(self, lecture: Lecture) -> dict[str, str]:
        if self.upload:
            captions = await self._read_captions() if self.captions else None
            return await to_thread.run_sync(self._finish, lecture, list(dict.fromkeys(self.upload)), captions)
        if self.captions:
            raise HTTPException(422, "Captions can come only with `upload`, since they are then the request’s body.")
        return await self._add_body(lecture)

    async def _read_captions(self) -> CaptionsFile:
        """They come with the recording, because someone who uploads for a colleague cannot add them afterwards."""
        content = bytearray()
        async for chunk in self.request.stream():
            content += chunk
            if len(content) > MAX_BYTES:  # enough to be refused
                break
        return await to_thread.run_sync(CaptionsFile.read, bytes(content), self.captions)

    async def _add_body(self, lecture: Lecture) -> dict[str, str]:
        db, store, settings = self.db, self.store, self.settings
        await to_thread.run_sync(finishing.require_place, lecture)
        stated_size = int(self.request.headers.get("Content-Length", 0))
        upload = await to_thread.run_sync(self._begin, lecture, stated_size)
        upload_id = upload.id
        try:
            await receiving.receive_whole(self.request, db, store, settings, upload)
            return await to_thread.run_sync(self._finish, lecture, [upload_id])
        except Exception:
            # The sender never learnt the upload's id, so it could not be taken up again and would only hold room.
            await to_thread.run_sync(receiving.discard, db, store, upload_id)
            raise

    def _begin(self, lecture: Lecture, size: int) -> Upload:
        owner = self.db.get_one(User, lecture.owner_id)
        return receiving.begin(self.db, self.store, self.settings, self.user, self.filename, size, owner.email)

    def _finish(self, lecture: Lecture, upload_ids: list[str], captions: CaptionsFile | None = None) -> dict[str, str]:
        lecture_id, recording_id = finishing.finish(
            self.db, self.store, self.settings, self.user, lecture, upload_ids, captions
        )
        return {"id": lecture_id, "url": f"/lectures/{lecture_id}", "recording": recording_id}


def _new_lecture(
    db: Database,
    user: CurrentUser,
    title: Line = "",
    course: Line = "",
    date: datetime.date | None = None,
    owner: Annotated[Line, Query(description=OWNER)] = "",
) -> Lecture:
    today = datetime.datetime.now().astimezone().date()
    return Lecture(
        id=new_id(), owner_id=owner_of_upload(db, user, owner).id, title=title, course=course, date=date or today
    )


Incoming = Annotated[IncomingRecording, Depends()]


@router.post("/lectures", status_code=201, max_body_size=receiving.NO_LIMIT)
async def upload_lecture(lecture: Annotated[Lecture, Depends(_new_lecture)], incoming: Incoming) -> dict[str, str]:
    return await incoming.add_to(lecture)


@router.post("/lectures/{lecture_id}/recordings", status_code=201, max_body_size=receiving.NO_LIMIT)
async def upload_another_view(lecture: OwnLecture, incoming: Incoming) -> dict[str, str]:
    return await incoming.add_to(lecture)
