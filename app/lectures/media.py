"""A lecture's video and pictures. The responses answer range requests, which seeking needs."""

from pathlib import Path

from fastapi import APIRouter, HTTPException
from fastapi.responses import FileResponse

from app.lectures.access import OwnLecture, ShownAnalysis
from app.timeline import previews
from app.web.dependencies import Storage

router = APIRouter(prefix="/lectures/{lecture_id}")


@router.get("/video")
def video(store: Storage, lecture: OwnLecture) -> FileResponse:
    return _file(store.media.playback(lecture.recordings[0]), "The video is not ready yet.")


@router.get("/cover")
def cover(store: Storage, lecture: OwnLecture) -> FileResponse:
    return _file(store.media.recording(lecture.recordings[0]) / previews.COVER, "This lecture has no picture.")


@router.get("/previews/{number}")
def preview_sheet(store: Storage, analysis: ShownAnalysis, number: int) -> FileResponse:
    folder = store.media.measurements(analysis, analysis.lecture.recordings[0])
    return _file(folder / previews.sheet_name(number), "There is no picture of that moment.")


def _file(path: Path, otherwise: str) -> FileResponse:
    if not path.is_file():
        raise HTTPException(404, otherwise)
    return FileResponse(path)
