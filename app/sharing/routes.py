"""The owner lets a named colleague in, and out again. There are no public links."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response
from sqlalchemy import delete

from app.accounts.service import find_user
from app.lectures.access import OwnLecture
from app.sharing.colleagues import SharedRole, find_colleague
from app.store.jobs import lock_lecture
from app.store.tables import Role, Share
from app.web.dependencies import Database, Line
from app.web.pages import page

router = APIRouter(prefix="/lectures/{lecture_id}/shares")


@router.post("")
def share(
    request: Request,
    db: Database,
    lecture: OwnLecture,
    email: Annotated[Line, Form()],
    role: SharedRole,
) -> Response:
    colleague = find_colleague(db, lecture.owner_id, email)
    lock_lecture(db, lecture.id)
    db.merge(Share(lecture_id=lecture.id, user_id=colleague.id, role=Role(role), is_for_observation=False))
    db.commit()
    return page(request, "review/shares.html", lecture=lecture)


@router.post("/withdraw")
def withdraw(request: Request, db: Database, lecture: OwnLecture, email: Annotated[Line, Form()]) -> Response:
    if colleague := find_user(db, email):
        db.execute(delete(Share).filter_by(lecture_id=lecture.id, user_id=colleague.id))
        db.commit()
    return page(request, "review/shares.html", lecture=lecture)
