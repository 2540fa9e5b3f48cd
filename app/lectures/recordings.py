"""Changing which recordings a lecture has, what each shows, and when each began."""

from typing import Annotated

from fastapi import APIRouter, Form, HTTPException, Response
from sqlalchemy import delete

from app.lectures.access import OwnLecture, OwnRecording
from app.lectures.reanalysis import reanalysing
from app.store.files import remove
from app.store.tables import Recording
from app.timeline.model import View
from app.web.dependencies import Database, Storage
from app.web.pages import go_to

router = APIRouter(prefix="/lectures/{lecture_id}/recordings/{recording_id}")
MAX_OFFSET_SECONDS = 6 * 3600
Offset = Annotated[float | None, Form(ge=-MAX_OFFSET_SECONDS, le=MAX_OFFSET_SECONDS)]


@router.post("")
def change_recording(
    db: Database,
    store: Storage,
    lecture: OwnLecture,
    recording: OwnRecording,
    view: Annotated[View | None, Form()] = None,
    offset: Offset = None,
) -> Response:
    offset_ms = None if offset is None else round(offset * 1000)
    if (view, offset_ms) != (recording.view, recording.offset_ms):
        with reanalysing(db, store, lecture):
            recording.is_measured &= view == recording.view
            recording.view, recording.offset_ms = view, offset_ms
    return go_to(f"/lectures/{lecture.id}")


@router.post("/delete")
def delete_recording(db: Database, store: Storage, lecture: OwnLecture, recording: OwnRecording) -> Response:
    if recording is lecture.recordings[0]:
        raise HTTPException(409, "The first recording sets the lecture's clock. Delete the lecture to remove it.")
    with reanalysing(db, store, lecture):
        shown = lecture.shown
        db.execute(delete(Recording).filter_by(id=recording.id))
        db.expire(lecture, ["recordings"])
        remove(store.media.recording(recording))
        if shown:
            remove(store.media.measurements(shown, recording))
    return go_to(f"/lectures/{lecture.id}")
