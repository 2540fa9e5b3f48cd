"""The HTTP API. It offers the pages' own handlers to a personal token, and takes no cookie."""

import datetime
from typing import Literal

from fastapi import APIRouter, Depends
from fastapi.responses import JSONResponse, Response
from pydantic import BaseModel

from app.accounts.access import CurrentUser, require_token
from app.captions import MAX_BYTES
from app.exports.routes import export
from app.lectures import recordings, routes, upload
from app.lectures.access import OwnLecture, SeenLecture, ShownAnalysis, is_visible_to
from app.lectures.library import Entry, list_entries
from app.reports.routes import report_pdf
from app.reports.turns import PdfTurn
from app.store.tables import Lecture
from app.timeline.model import Timeline
from app.translation import N_, Language
from app.uploads import tus
from app.uploads.receiving import NO_LIMIT
from app.web.dependencies import Database, Filename, SiteAddress, Storage


class Problem(BaseModel):
    detail: str


class LectureState(BaseModel):
    id: str
    title: str
    course: str
    date: datetime.date
    state: Literal["pending", "done", "failed"]
    progress: float
    error: str | None
    duration_ms: int | None

    @classmethod
    def of(cls, entry: Entry) -> "LectureState":
        lecture, latest = entry.lecture, entry.lecture.latest
        done = entry.progress.done if entry.progress else 1
        return cls(
            id=lecture.id,
            title=lecture.title,
            course=lecture.course,
            date=lecture.date,
            state=latest.state.value,
            progress=round(done, 3),
            error=latest.error.exported() if latest.error else None,
            duration_ms=lecture.shown.duration_ms if lecture.shown else None,
        )


FILE = {
    "requestBody": {
        "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}},
    }
}
router = APIRouter(prefix="/lectures")


@router.get("", description=N_("Your own lectures and those shared with you, the newest first."))
def list_lectures(db: Database, user: CurrentUser) -> list[LectureState]:
    return list(map(LectureState.of, list_entries(db, is_visible_to(user) & ~Lecture.is_sample)))


router.post(
    "",
    status_code=201,
    max_body_size=NO_LIMIT,
    openapi_extra=FILE,
    description=N_(
        "The request's body is the recording. The answer holds the new lecture's `id`, and its analysis begins."
    ),
)(upload.upload_lecture)


@router.get("/{lecture_id}", description=N_("Ask until `state` is `done` or `failed`. `progress` runs from 0 to 1."))
def get_progress(db: Database, lecture: SeenLecture) -> LectureState:
    return LectureState.of(list_entries(db, Lecture.id == lecture.id)[0])


@router.put(
    "/{lecture_id}/captions",
    status_code=204,
    max_body_size=MAX_BYTES + 1,
    openapi_extra=FILE,
    description=N_("The request's body is a WebVTT or SRT file, which is used in place of recognition."),
)
def set_captions(
    db: Database, store: Storage, lecture: OwnLecture, filename: Filename, content: recordings.Captions
) -> None:
    recordings.set_captions(db, store, lecture, lecture.recordings[0], filename, content)


@router.get(
    "/{lecture_id}/timeline",
    response_model=Timeline,
    response_class=JSONResponse,
    description=N_("The timeline with people's corrections, as `lectern analyze` writes it in analysis.json."),
)
def get_timeline(db: Database, analysis: ShownAnalysis) -> Response:
    return export(db, analysis, "analysis.json")


@router.get("/{lecture_id}/report.pdf", description=N_("The report as a PDF."), response_class=Response)
def get_report(
    turn: PdfTurn,
    db: Database,
    store: Storage,
    user: CurrentUser,
    analysis: ShownAnalysis,
    site: SiteAddress,
    language: Language = "en",
) -> Response:
    return report_pdf(turn, db, store, user, analysis, site, language)


router.get(
    "/{lecture_id}/exports/{name}",
    summary="Get Export",
    description=N_("The timeline as a file."),
    response_class=Response,
)(export)


@router.delete(
    "/{lecture_id}",
    status_code=204,
    description=N_("Erases the lecture, its recordings and all that derives from them."),
)
def delete_lecture(db: Database, store: Storage, lecture: OwnLecture) -> None:
    routes.delete_lecture(db, store, lecture)


api = APIRouter(prefix="/api/v1", dependencies=[Depends(require_token)], responses={"4XX": {"model": Problem}})
api.include_router(router)
api.include_router(tus.router)
