"""Changing which recordings a lecture has, what each shows and says, and when each began."""

from typing import Annotated

from fastapi import APIRouter, Depends, Form, HTTPException, Response
from pydantic import AfterValidator
from sqlalchemy import delete

from app.captions import MAX_BYTES
from app.languages import SPOKEN_LANGUAGES
from app.lectures.access import OwnLecture, SeenRecording, still_there
from app.lectures.captions import CaptionsFile
from app.lectures.forgetting import forget
from app.lectures.reanalysis import changing, reanalysing
from app.settings import MAX_HOURS
from app.store.erasure import erase_with_commit
from app.store.known_files import refuse_captions
from app.store.tables import Recording
from app.timeline.clocks import FirstRecordingMs
from app.timeline.labels import SPEAKER, TRANSCRIPT
from app.timeline.model import View
from app.translation import _
from app.web.dependencies import Database, Filename, Storage, small_file
from app.web.pages import go_to
from app.web.staleness import Seen, require_unchanged

router = APIRouter(prefix="/lectures/{lecture_id}/recordings/{recording_id}")
MAX_OFFSET_SECONDS = MAX_HOURS * 3600
Captions = Annotated[bytes, Depends(small_file(MAX_BYTES))]
Offset = Annotated[float | None, Form(ge=-MAX_OFFSET_SECONDS, le=MAX_OFFSET_SECONDS)]


def _is_known(code: str) -> str:
    if code not in SPOKEN_LANGUAGES:
        raise ValueError(_("Lectern does not know that language."))
    return code


Language = Annotated[str, AfterValidator(_is_known)]


@router.post("")
def change_recording(
    db: Database,
    store: Storage,
    lecture: OwnLecture,
    recording: SeenRecording,
    view: Annotated[View | None, Form()] = None,
    offset: Offset = None,
    language: Annotated[Language | None, Form()] = None,
    seen: Seen = "",
) -> Response:
    wanted = (view, language, None if offset is None else FirstRecordingMs(round(offset * 1000)))
    if wanted != recording.settings:
        with reanalysing(db, store, lecture):
            require_unchanged(seen, *still_there(lecture, recording).settings)
            recording.is_measured &= (view, language) == (recording.view, recording.language)
            recording.view, recording.language, recording.offset_ms = wanted
    return go_to(f"/lectures/{lecture.id}")


@router.post("/captions", status_code=204, max_body_size=MAX_BYTES + 1)
def set_captions(
    db: Database, store: Storage, lecture: OwnLecture, recording: SeenRecording, filename: Filename, content: Captions
) -> None:
    captions = CaptionsFile.read(content, filename)
    with reanalysing(db, store, lecture):
        captions.give_to(still_there(lecture, recording))


@router.post("/captions/delete")
def remove_captions(
    db: Database, store: Storage, lecture: OwnLecture, recording: SeenRecording, seen: Seen = ""
) -> Response:
    with reanalysing(db, store, lecture):
        require_unchanged(seen, still_there(lecture, recording).captions_name)
        recording.captions, recording.captions_name, recording.is_measured = None, None, False
        forget(db, store, recording, (SPEAKER.key, TRANSCRIPT.key))
        refuse_captions(db, recording)
    return go_to(f"/lectures/{lecture.id}")


@router.post("/delete")
def delete_recording(db: Database, store: Storage, lecture: OwnLecture, recording: SeenRecording) -> Response:
    # A refused recording is in no analysis, so one that is under way can go on.
    with (changing if recording.refusal else reanalysing)(db, store, lecture):
        if still_there(lecture, recording) is lecture.recordings[0]:
            raise HTTPException(
                409, _("The first recording sets the lecture’s clock. Delete the lecture to remove it.")
            )
        for removed in [own for own in lecture.recordings if recording in (own, own.holder)]:
            forget(db, store, removed)
            measurements = [store.media.measurements(analysis, removed) for analysis in lecture.analyses]
            erase_with_commit(db, store, store.media.recording(removed), *measurements)
            db.execute(delete(Recording).filter_by(id=removed.id))
        db.expire(lecture, ["recordings"])
    return go_to(f"/lectures/{lecture.id}")
