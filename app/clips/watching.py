"""A clip's page, its video and its captions."""

from typing import Any

from fastapi import APIRouter, HTTPException, Request, Response
from sqlalchemy import select
from sqlalchemy.orm import Session

from app.accounts.access import CurrentUser
from app.clips.access import OwnClip, SeenClip, is_own
from app.lectures.downloads import attachment
from app.lectures.media import media_file
from app.lectures.progress import Progress
from app.store.tables import Clip, Job, State
from app.translation import _
from app.web.dependencies import Database, Storage
from app.web.pages import page

router = APIRouter(prefix="/clips/{clip_id}")


@router.get("")
def clip_page(request: Request, db: Database, user: CurrentUser, clip: SeenClip) -> Response:
    if is_own(clip, user):
        return page(request, "clips/own.html", 200, **_status(db, clip))
    return page(request, "clips/shared.html", clip=clip)


@router.get("/status")
def status(request: Request, db: Database, clip: OwnClip) -> Response:
    return page(request, "clips/status.html", 200, **_status(db, clip))


@router.get("/video")
def video(store: Storage, clip: SeenClip) -> Response:
    _require_made(clip)
    return media_file(store.media.clip(clip), _("This clip has not been made yet."))


@router.get("/captions.vtt")
def captions(clip: SeenClip) -> Response:
    _require_made(clip)
    return Response(clip.captions or "WEBVTT\n", media_type="text/vtt")


@router.get("/download")
def download(store: Storage, clip: OwnClip) -> Response:
    require_approved(clip)
    response = video(store, clip)
    response.headers.update(attachment(clip.recording.lecture, "clip.mp4", clip.title))
    return response


def require_approved(clip: Clip) -> None:
    if not clip.is_approved:
        raise HTTPException(409, _("Preview the clip and approve it first."))


def _require_made(clip: Clip) -> None:
    if clip.state != State.DONE:
        raise HTTPException(404, _("This clip has not been made yet."))


def _status(db: Session, clip: Clip) -> dict[str, Any]:
    job = db.scalar(select(Job).filter_by(clip_id=clip.id, state=State.PENDING))
    progress = job and Progress(_("Making the clip") if job.started_at else _("Waiting to start"), job.progress, None)
    return {"clip": clip, "lecture": clip.recording.lecture, "progress": progress}
