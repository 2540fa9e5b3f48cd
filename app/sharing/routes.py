"""The owner lets a named colleague in, and out again. There are no public links."""

from typing import Annotated, Literal

from fastapi import APIRouter, Form, HTTPException, Request, Response
from sqlalchemy import delete

from app.accounts.service import find_user
from app.lectures.access import OwnLecture
from app.store.jobs import lock_lecture
from app.store.tables import Role, Share
from app.translation import _
from app.web.dependencies import Database, Line
from app.web.pages import page

router = APIRouter(prefix="/lectures/{lecture_id}/shares")


@router.post("")
def share(
    request: Request,
    db: Database,
    lecture: OwnLecture,
    email: Annotated[Line, Form()],
    role: Annotated[Literal["viewer", "coder"], Form()],
) -> Response:
    if (colleague := find_user(db, email)) is None:
        raise HTTPException(
            422, _("Nobody here has the address {email}. An administrator can invite them.", email=email)
        )
    if colleague.id == lecture.owner_id:
        raise HTTPException(422, _("That is your own address."))
    lock_lecture(db, lecture.id)
    db.merge(Share(lecture_id=lecture.id, user_id=colleague.id, role=Role(role)))
    db.commit()
    return page(request, "review/shares.html", lecture=lecture)


@router.post("/withdraw")
def withdraw(request: Request, db: Database, lecture: OwnLecture, email: Annotated[Line, Form()]) -> Response:
    if colleague := find_user(db, email):
        db.execute(delete(Share).filter_by(lecture_id=lecture.id, user_id=colleague.id))
        db.commit()
    return page(request, "review/shares.html", lecture=lecture)
