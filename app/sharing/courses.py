"""Sharing a whole course, and renaming one so that its shares go along.

A course is an owner's name for some lectures. Who may see those is decided in `app.lectures.access`.
"""

from typing import Annotated
from urllib.parse import urlencode

from fastapi import APIRouter, Form, HTTPException, Request, Response
from sqlalchemy import delete, func, select, update
from sqlalchemy.orm import Session

from app.accounts.access import CurrentUser
from app.accounts.service import find_user
from app.sharing.colleagues import SharedRole, find_colleague
from app.store.tables import CourseShare, Lecture, Role, User
from app.translation import _
from app.web.dependencies import Database, Line
from app.web.pages import go_to, page
from app.wording import course_key

router = APIRouter(prefix="/course")
Field = Annotated[Line, Form()]


@router.get("/sharing")
def sharing_page(request: Request, db: Database, user: CurrentUser, name: Line = "") -> Response:
    key = _key_of(name)
    shares, count = _shares(db, user, key), _count_lectures(db, user, key)
    return page(request, "sharing/course.html", name=name, shares=shares, count=count)


@router.post("/shares")
def share_course(
    request: Request, db: Database, user: CurrentUser, name: Field, email: Field, role: SharedRole
) -> Response:
    key, colleague = _key_of(name), find_colleague(db, user.id, email)
    _lock_courses(db, user)
    db.merge(CourseShare(owner_id=user.id, course_key=key, user_id=colleague.id, course=name, role=Role(role)))
    db.commit()
    return page(request, "sharing/course_shares.html", name=name, shares=_shares(db, user, key))


@router.post("/shares/withdraw")
def withdraw_course(request: Request, db: Database, user: CurrentUser, name: Field, email: Field) -> Response:
    key = _key_of(name)
    _lock_courses(db, user)
    _require_course(db, user, name)  # or a page from before a renaming would say that the colleague is out
    if colleague := find_user(db, email):
        db.execute(delete(CourseShare).filter_by(owner_id=user.id, course_key=key, user_id=colleague.id))
    db.commit()
    return page(request, "sharing/course_shares.html", name=name, shares=_shares(db, user, key))


@router.post("/rename")
def rename_course(db: Database, user: CurrentUser, name: Field, course: Field) -> Response:
    """Taking another course's name joins the two, unless that would change who sees any lecture."""
    old_key, new_key = _key_of(name), _key_of(course)
    _lock_courses(db, user)
    _require_course(db, user, name)
    in_old_course = {"owner_id": user.id, "course_key": old_key}
    if new_key != old_key and _exists(db, user, new_key):
        if _rights(db, user, old_key) != _rights(db, user, new_key):
            raise HTTPException(
                409,
                _(
                    "You already have a course called {course}, and it is not shared in the same way. "
                    "To join the two, first share them alike.",
                    course=course,
                ),
            )
        db.execute(delete(CourseShare).filter_by(**in_old_course))
    for table in (CourseShare, Lecture):
        db.execute(update(table).filter_by(**in_old_course).values(course=course, course_key=new_key))
    db.commit()
    return go_to(f"/course/sharing?{urlencode({'name': course})}")


def _key_of(name: str) -> str:
    if not (key := course_key(name)):
        raise HTTPException(422, _("A course needs a name."))
    return key


def _lock_courses(db: Session, owner: User) -> None:
    """One change at a time to an owner's courses, until the caller commits."""
    db.execute(update(User).filter_by(id=owner.id).values(name=User.name))


def _require_course(db: Session, owner: User, name: str) -> None:
    if not _exists(db, owner, course_key(name)):
        raise HTTPException(409, _("You have no course called {course}. It may have been renamed.", course=name))


def _exists(db: Session, owner: User, key: str) -> bool:
    return bool(_count_lectures(db, owner, key) or _shares(db, owner, key))


def _count_lectures(db: Session, owner: User, key: str) -> int:
    return db.scalar(select(func.count(Lecture.id)).filter_by(owner_id=owner.id, course_key=key)) or 0


def _shares(db: Session, owner: User, key: str) -> list[CourseShare]:
    shares = db.scalars(select(CourseShare).filter_by(owner_id=owner.id, course_key=key))
    return sorted(shares, key=lambda share: share.user.name)


def _rights(db: Session, owner: User, key: str) -> dict[str, Role]:
    return {share.user_id: share.role for share in _shares(db, owner, key)}
