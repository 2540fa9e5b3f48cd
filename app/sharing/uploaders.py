"""An instructor lets a colleague upload on their behalf. What is uploaded is the instructor's from the start."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response
from sqlalchemy import delete, select

from app.accounts.access import CurrentUser
from app.accounts.service import find_user
from app.sharing.colleagues import find_colleague, owner_of_upload, uploaders_of
from app.store.tables import CourseShare, Upload, Uploader
from app.store.uploads import lock_uploads, remove_upload_files
from app.web.dependencies import Database, Line, Storage
from app.web.pages import go_to, page

router = APIRouter()


@router.post("/account/uploaders")
def allow_uploader(request: Request, db: Database, user: CurrentUser, email: Annotated[Line, Form()]) -> Response:
    colleague = find_colleague(db, user.id, email)
    lock_uploads(db)
    db.merge(Uploader(owner_id=user.id, user_id=colleague.id))
    db.commit()
    return page(request, "sharing/uploaders.html", uploaders=uploaders_of(db, user))


@router.post("/account/uploaders/withdraw")
def withdraw_uploader(
    request: Request, db: Database, store: Storage, user: CurrentUser, email: Annotated[Line, Form()]
) -> Response:
    """Their unfinished uploads go too, which would hold the owner's room. Finished lectures stay."""
    if colleague := find_user(db, email):
        lock_uploads(db)
        db.execute(delete(Uploader).filter_by(owner_id=user.id, user_id=colleague.id))
        unfinished = delete(Upload).filter_by(owner_id=user.id, sender_id=colleague.id)
        for upload_id in db.scalars(unfinished.returning(Upload.id)).all():
            remove_upload_files(store, upload_id)
        db.commit()
    return page(request, "sharing/uploaders.html", uploaders=uploaders_of(db, user))


@router.get("/upload-for")
def upload_page(request: Request, db: Database, user: CurrentUser, owner: Line = "") -> Response:
    instructor = owner_of_upload(db, user, owner)
    if instructor.id == user.id:
        return go_to("/")
    # The names of the instructor's other courses are not the uploader's to know.
    courses = db.scalars(select(CourseShare.course).filter_by(owner_id=instructor.id, user_id=user.id)).all()
    return page(request, "sharing/upload_for.html", instructor=instructor, courses=sorted(courses))
