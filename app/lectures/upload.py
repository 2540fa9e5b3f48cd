"""Makes a recording of finished uploads, or of a request whose body is the file."""

import datetime
from dataclasses import dataclass
from typing import Annotated

from anyio import to_thread
from fastapi import APIRouter, Depends, Query, Request

from app.accounts.access import CurrentUser
from app.lectures.access import OwnLecture
from app.store.tables import Lecture, new_id
from app.translation import N_
from app.uploads import finishing, receiving
from app.web.dependencies import Config, Database, Filename, Line, Storage

router = APIRouter()
MAX_PARTS = 60
PARTS = N_("The id of a finished resumable upload, in place of a body. Repeat it for a recording’s consecutive files.")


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

    async def add_to(self, lecture: Lecture) -> dict[str, str]:
        if self.upload:
            return await to_thread.run_sync(self._finish, lecture, list(dict.fromkeys(self.upload)))
        return await self._add_body(lecture)

    async def _add_body(self, lecture: Lecture) -> dict[str, str]:
        db, store, settings = self.db, self.store, self.settings
        await to_thread.run_sync(finishing.require_place, lecture)
        stated_size = int(self.request.headers.get("Content-Length", 0))
        upload = await to_thread.run_sync(receiving.begin, db, store, settings, self.user, self.filename, stated_size)
        upload_id = upload.id
        try:
            await receiving.receive_whole(self.request, db, store, settings, upload)
            return await to_thread.run_sync(self._finish, lecture, [upload_id])
        except Exception:
            # The sender never learnt the upload's id, so it could not be taken up again and would only hold room.
            await to_thread.run_sync(receiving.discard, db, store, upload_id)
            raise

    def _finish(self, lecture: Lecture, upload_ids: list[str]) -> dict[str, str]:
        lecture_id, recording_id = finishing.finish(self.db, self.store, self.settings, self.user, lecture, upload_ids)
        return {"id": lecture_id, "url": f"/lectures/{lecture_id}", "recording": recording_id}


def _new_lecture(user: CurrentUser, title: Line = "", course: Line = "", date: datetime.date | None = None) -> Lecture:
    today = datetime.datetime.now().astimezone().date()
    return Lecture(id=new_id(), owner_id=user.id, title=title, course=course, date=date or today)


Incoming = Annotated[IncomingRecording, Depends()]


@router.post("/lectures", status_code=201, max_body_size=receiving.NO_LIMIT)
async def upload_lecture(lecture: Annotated[Lecture, Depends(_new_lecture)], incoming: Incoming) -> dict[str, str]:
    return await incoming.add_to(lecture)


@router.post("/lectures/{lecture_id}/recordings", status_code=201, max_body_size=receiving.NO_LIMIT)
async def upload_another_view(lecture: OwnLecture, incoming: Incoming) -> dict[str, str]:
    return await incoming.add_to(lecture)
