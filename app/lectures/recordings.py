"""Changing which recordings a lecture has, what each shows and says, and when each began."""

from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Form, HTTPException, Response
from sqlalchemy import delete

from app.captions import CUES, MAX_BYTES, NotCaptions, read_captions
from app.lectures.access import OwnLecture, SeenRecording
from app.lectures.reanalysis import reanalysing
from app.settings import MAX_HOURS
from app.store.files import remove
from app.store.tables import Recording
from app.timeline.model import View
from app.web.dependencies import Database, Filename, Storage, small_file
from app.web.pages import go_to

router = APIRouter(prefix="/lectures/{lecture_id}/recordings/{recording_id}")
MAX_OFFSET_SECONDS = MAX_HOURS * 3600
Captions = Annotated[bytes, Depends(small_file(MAX_BYTES))]
Offset = Annotated[float | None, Form(ge=-MAX_OFFSET_SECONDS, le=MAX_OFFSET_SECONDS)]


@router.post("")
def change_recording(
    db: Database,
    store: Storage,
    lecture: OwnLecture,
    recording: SeenRecording,
    view: Annotated[View | None, Form()] = None,
    offset: Offset = None,
    language: Annotated[Literal["en", "ja", "zh"] | None, Form()] = None,
) -> Response:
    offset_ms = None if offset is None else round(offset * 1000)
    if (view, language, offset_ms) != (recording.view, recording.language, recording.offset_ms):
        with reanalysing(db, store, lecture):
            recording.is_measured &= (view, language) == (recording.view, recording.language)
            recording.view, recording.language, recording.offset_ms = view, language, offset_ms
    return go_to(f"/lectures/{lecture.id}")


@router.post("/captions", status_code=204, max_body_size=MAX_BYTES + 1)
def set_captions(
    db: Database, store: Storage, lecture: OwnLecture, recording: SeenRecording, filename: Filename, content: Captions
) -> None:
    try:
        cues = read_captions(content, filename)
    except NotCaptions as error:
        raise HTTPException(422, str(error)) from None
    with reanalysing(db, store, lecture):
        recording.captions, recording.captions_name = CUES.dump_python(cues), filename


@router.post("/captions/delete")
def remove_captions(db: Database, store: Storage, lecture: OwnLecture, recording: SeenRecording) -> Response:
    with reanalysing(db, store, lecture):
        recording.captions, recording.captions_name, recording.is_measured = None, None, False
    return go_to(f"/lectures/{lecture.id}")


@router.post("/delete")
def delete_recording(db: Database, store: Storage, lecture: OwnLecture, recording: SeenRecording) -> Response:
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
