"""The timeline as data, and the auto camera as a video."""

import re
from typing import Annotated

from fastapi import APIRouter, HTTPException, Path, Response
from fastapi.responses import FileResponse
from sqlalchemy import or_, update

from app.exports.formats import EXPORTS
from app.lectures.access import OwnLecture, ShownAnalysis
from app.lectures.downloads import attachment
from app.store.queue import wake_workers
from app.store.results import load_summary, load_timeline
from app.store.tables import Analysis, Job, State, Step
from app.timeline.labels import CAMERA
from app.translation import _, in_language
from app.web.dependencies import Database, Storage
from app.web.pages import go_to

router = APIRouter(prefix="/lectures/{lecture_id}")
ExportName = Annotated[str, Path(pattern=f"^({'|'.join(map(re.escape, EXPORTS))})$", description=", ".join(EXPORTS))]


@router.get("/exports/{name}")
def export(db: Database, analysis: ShownAnalysis, name: ExportName) -> Response:
    with in_language("en"):  # programs read these files, and so does Lectern's own import
        content = EXPORTS[name].write(load_timeline(db, analysis), analysis.lecture.recordings[0].name)
    return Response(content, media_type=EXPORTS[name].media_type, headers=attachment(analysis.lecture, name))


@router.post("/auto-camera")
def render_auto_camera(db: Database, store: Storage, _lecture: OwnLecture, analysis: ShownAnalysis) -> Response:
    placed = zip(load_summary(analysis).recordings, analysis.recording_ids, strict=True)
    source = next((recording_id for place, recording_id in placed if CAMERA.key in place.tracks), None)
    if analysis.lecture.is_expired or source not in [recording.id for recording in analysis.lecture.recordings]:
        raise HTTPException(409, _("The auto camera needs a recording that shows the teacher."))
    is_needed = or_(Analysis.rendering.is_(None), Analysis.rendering == State.FAILED)
    begin = update(Analysis).filter_by(id=analysis.id).where(is_needed).values(rendering=State.PENDING)
    if db.scalar(begin.returning(Analysis.id)):
        db.add(Job(analysis=analysis, recording_id=source, step=Step.RENDER))
    db.commit()
    wake_workers(store.queue, 1)
    return go_to(f"/lectures/{analysis.lecture_id}")


@router.get("/auto-camera.mp4")
def auto_camera_video(store: Storage, analysis: ShownAnalysis) -> Response:
    if analysis.rendering != State.DONE:
        raise HTTPException(404, _("The auto camera’s video has not been made yet."))
    return FileResponse(store.media.rendering(analysis), headers=attachment(analysis.lecture, "auto-camera.mp4"))
