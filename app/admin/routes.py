"""The administrator's page: accounts, the queue and storage. It counts lectures, and shows nothing of any."""

import shutil
import time
from typing import Annotated, Literal

from fastapi import APIRouter, Form, HTTPException, Request, Response
from sqlalchemy import case, delete, func, select

from app.accounts import service
from app.accounts.access import Administrator
from app.store.files import remove
from app.store.tables import Analysis, Job, Lecture, Recording, RecordingFile, State, Step, Upload, User
from app.web.dependencies import Database, Line, SiteAddress, Storage
from app.web.pages import go_to, page

router = APIRouter(prefix="/admin")
STEPS = {
    Step.SURVEY: "Looking at a recording",
    Step.SKETCH: "Rough timelines",
    Step.MEASURE: "Pieces to watch or listen to",
    Step.LABEL: "Building a timeline",
    Step.CODE: "Following a correction",
    Step.REMUX: "Copying a video for browsers",
    Step.TRANSCODE: "Converting a video for browsers",
    Step.FALLBACK: "Converting a video for one browser",
    Step.RENDER: "Auto camera videos",
}


@router.get("")
def admin_page(request: Request, db: Database, store: Storage, _admin: Administrator) -> Response:
    stored = (
        select(Lecture.owner_id, func.sum(RecordingFile.size))
        .select_from(Lecture)
        .join(Recording)
        .join(RecordingFile)
        .where(~Lecture.is_expired)
    )
    is_running = Job.leased_until > time.time()
    pending = select(Job.step).filter_by(state=State.PENDING)
    queue = pending.add_columns(func.count(), func.count(case((is_running, 1))), func.min(Job.created_at))
    return page(
        request,
        "admin.html",
        people=db.scalars(select(User).order_by(User.name)).all(),
        counts=dict(db.execute(select(Lecture.owner_id, func.count()).group_by(Lecture.owner_id)).all()),
        sizes={owner: int(size) for owner, size in db.execute(stored.group_by(Lecture.owner_id))},
        queue=[
            (STEPS[step], count - running, running, 1000 * (time.time() - since))
            for step, count, running, since in db.execute(queue.group_by(Job.step))
        ],
        workers=db.scalar(select(func.count(Job.worker.distinct())).where(is_running)),
        failed=db.scalar(select(func.count()).select_from(Analysis).filter_by(state=State.FAILED)),
        disk=shutil.disk_usage(store.media.root),
        days=service.INVITATION_DAYS,
    )


@router.post("/invitations")
def invite(
    request: Request,
    db: Database,
    store: Storage,
    admin: Administrator,
    site: SiteAddress,
    is_admin: Annotated[bool, Form()] = False,
) -> Response:
    request.state.link = f"{site}/join/{service.invite(db, is_admin)}"
    db.commit()
    return admin_page(request, db, store, admin)


@router.post("/accounts")
def change_account(
    db: Database,
    store: Storage,
    admin: Administrator,
    email: Annotated[Line, Form()],
    action: Annotated[Literal["suspend", "resume", "promote", "demote", "erase"], Form()],
) -> Response:
    if (user := service.find_user(db, email)) is None:
        raise HTTPException(422, f"There is no account for {email}.")
    if user.id == admin.id:
        raise HTTPException(409, "Ask another administrator to change your own account.")
    if action in ("suspend", "resume"):
        user.is_suspended = action == "suspend"
        service.sign_out_everywhere(db, user)
    elif action in ("promote", "demote"):
        user.is_admin = action == "promote"
    elif not user.is_suspended:
        raise HTTPException(409, "Suspend an account before erasing it.")
    else:
        for lecture_id in db.scalars(delete(Lecture).filter_by(owner_id=user.id).returning(Lecture.id)):
            remove(store.media.lectures / lecture_id)
        for upload in db.scalars(select(Upload).filter_by(owner_id=user.id)):
            store.media.upload(upload).unlink(missing_ok=True)
        db.execute(delete(User).filter_by(id=user.id))
    db.commit()
    return go_to("/admin")
