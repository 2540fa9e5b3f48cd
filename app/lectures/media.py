"""A lecture's videos and pictures. The responses answer range requests, which seeking needs."""

import pathlib
from typing import Annotated

from fastapi import APIRouter, Depends, HTTPException, Path
from fastapi.responses import FileResponse

from app.lectures.access import SeenLecture, SeenRecording, ShownAnalysis, still_there
from app.lectures.reanalysis import changing
from app.store.queue import wake_workers
from app.store.tables import Job, Recording, State, Step
from app.timeline import previews
from app.translation import _
from app.web.dependencies import Database, Storage

CHUNK_BYTES = 2**20  # each chunk waits for a thread, which on a busy server costs more than reading it
router = APIRouter(prefix="/lectures/{lecture_id}")


def _playable(recording: SeenRecording) -> Recording:
    if recording.is_withheld:
        raise HTTPException(404, _("A removed stretch is still being taken out of this recording."))
    return recording


PlayableRecording = Annotated[Recording, Depends(_playable)]


@router.get("/recordings/{recording_id}/video")
def video(store: Storage, recording: PlayableRecording) -> FileResponse:
    return media_file(store.media.playback(recording), _("The video is not ready yet."))


@router.get("/recordings/{recording_id}/fallback")
def fallback_video(store: Storage, recording: PlayableRecording) -> FileResponse:
    return media_file(store.media.fallback(recording), _("The video has not been converted."))


@router.post("/recordings/{recording_id}/fallback")
def ask_for_fallback(db: Database, store: Storage, lecture: SeenLecture, recording: SeenRecording) -> dict[str, State]:
    """A browser that cannot play the video asks for a copy in H.264, and asks again until that is done."""
    if lecture.is_expired or recording.is_withheld or recording.playback != State.DONE:
        raise HTTPException(409, _("There is no video to convert."))
    if recording.fallback is not None:
        return {"state": recording.fallback}
    with changing(db, store, lecture):
        if still_there(lecture, recording).fallback is None:
            recording.fallback = State.PENDING
            db.add(Job(recording=recording, step=Step.FALLBACK))
    wake_workers(store.queue, 1)
    return {"state": State.PENDING}


@router.get("/recordings/{recording_id}/cover")
def cover(store: Storage, recording: PlayableRecording) -> FileResponse:
    return media_file(store.media.recording(recording) / previews.COVER, _("This recording has no picture."))


@router.get("/recordings/{recording_id}/previews/{number}")
def preview_sheet(
    store: Storage, analysis: ShownAnalysis, recording: PlayableRecording, number: Annotated[int, Path(lt=10**6)]
) -> FileResponse:
    sheet = store.media.measurements(analysis, recording) / previews.sheet_name(number)
    return media_file(sheet, _("There is no picture of that moment."))


@router.get("/pictures/{name}")
def picture(
    store: Storage, analysis: ShownAnalysis, name: Annotated[str, Path(pattern=r"^[a-z]+-[0-9a-f]{16}\.jpg$")]
) -> FileResponse:
    return media_file(store.media.pictures(analysis) / name, _("There is no such picture."))


def media_file(path: pathlib.Path, otherwise: str) -> FileResponse:
    if not path.is_file():
        raise HTTPException(404, otherwise)
    response = FileResponse(path)
    response.chunk_size = CHUNK_BYTES
    return response
