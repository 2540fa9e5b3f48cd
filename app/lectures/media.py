"""A lecture's videos and pictures. The responses answer range requests, which seeking needs."""

import pathlib
from typing import Annotated

from fastapi import APIRouter, HTTPException, Path
from fastapi.responses import FileResponse

from app.lectures.access import SeenRecording, ShownAnalysis
from app.timeline import previews
from app.web.dependencies import Storage

CHUNK_BYTES = 2**20  # each chunk waits for a thread, which on a busy server costs more than reading it
router = APIRouter(prefix="/lectures/{lecture_id}")


@router.get("/recordings/{recording_id}/video")
def video(store: Storage, recording: SeenRecording) -> FileResponse:
    return _file(store.media.playback(recording), "The video is not ready yet.")


@router.get("/recordings/{recording_id}/cover")
def cover(store: Storage, recording: SeenRecording) -> FileResponse:
    return _file(store.media.recording(recording) / previews.COVER, "This recording has no picture.")


@router.get("/recordings/{recording_id}/previews/{number}")
def preview_sheet(
    store: Storage, analysis: ShownAnalysis, recording: SeenRecording, number: Annotated[int, Path(lt=10**6)]
) -> FileResponse:
    sheet = store.media.measurements(analysis, recording) / previews.sheet_name(number)
    return _file(sheet, "There is no picture of that moment.")


@router.get("/pictures/{name}")
def picture(
    store: Storage, analysis: ShownAnalysis, name: Annotated[str, Path(pattern=r"^[a-z]+-[0-9a-f]{16}\.jpg$")]
) -> FileResponse:
    return _file(store.media.pictures(analysis) / name, "There is no such picture.")


def _file(path: pathlib.Path, otherwise: str) -> FileResponse:
    if not path.is_file():
        raise HTTPException(404, otherwise)
    response = FileResponse(path)
    response.chunk_size = CHUNK_BYTES
    return response
