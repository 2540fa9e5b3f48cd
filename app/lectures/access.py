"""A lecture exists for its owner, and for those with whom they share it or its course.

Others, administrators too, are told of none.
"""

from collections.abc import Callable
from typing import Annotated

from fastapi import Depends, HTTPException, Request
from sqlalchemy import ColumnElement, or_, select, tuple_
from sqlalchemy.orm import Session

from app.accounts.access import CurrentUser
from app.store.tables import Analysis, CourseShare, Lecture, Recording, Role, Share, User
from app.timeline.clocks import LectureMs
from app.timeline.model import Timeline
from app.translation import N_, _
from app.web.dependencies import Database


def _has_role(user: User, role: Role) -> ColumnElement[bool]:
    """The one rule of access, as a condition on lectures."""
    if role == Role.OWNER:
        return Lecture.owner_id == user.id
    lectures = select(Share.lecture_id).filter_by(user_id=user.id, role=role)
    courses = select(CourseShare.owner_id, CourseShare.course_key).filter_by(user_id=user.id, role=role)
    return or_(Lecture.id.in_(lectures), tuple_(Lecture.owner_id, Lecture.course_key).in_(courses))


def is_visible_to(user: User) -> ColumnElement[bool]:
    return or_(*(_has_role(user, role) for role in Role))


def role_in(db: Session, user: User, lecture: Lecture) -> Role | None:
    """The highest that they have, where a lecture is shared both by itself and with its course."""
    if lecture.owner_id == user.id:
        return Role.OWNER
    for role in (Role.CODER, Role.VIEWER):
        if db.scalar(select(Lecture.id).where(Lecture.id == lecture.id, _has_role(user, role))):
            return role
    return None


def _seen_lecture(request: Request, lecture_id: str, user: CurrentUser, db: Database) -> Lecture:
    lecture = db.get(Lecture, lecture_id) if lecture_id.isalnum() else None
    if lecture:
        request.state.role = role_in(db, user, lecture)
    if lecture is None or request.state.role is None:
        raise HTTPException(404, _("There is no such lecture in your account."))
    return lecture


SeenLecture = Annotated[Lecture, Depends(_seen_lecture)]


def _only_for(roles: tuple[Role, ...], refusal: str) -> Callable[..., Lecture]:
    def permitted(request: Request, lecture: SeenLecture) -> Lecture:
        if request.state.role not in roles:
            raise HTTPException(403, _(refusal))
        return lecture

    return permitted


CodedLecture = Annotated[
    Lecture, Depends(_only_for((Role.OWNER, Role.CODER), N_("This lecture is shared with you to view only.")))
]
OwnLecture = Annotated[Lecture, Depends(_only_for((Role.OWNER,), N_("Only the lecture’s owner can do that.")))]


def shown_analysis(lecture: SeenLecture) -> Analysis:
    if lecture.shown is None:
        raise HTTPException(409, _("This lecture has not been analysed yet."))
    return lecture.shown


ShownAnalysis = Annotated[Analysis, Depends(shown_analysis)]


def require_same_clock(first_ms: LectureMs | None, timeline: Timeline) -> None:
    """`first_ms` is when the first recording began on the clock of the page that sent some times."""
    if first_ms not in (None, timeline.first_ms):
        raise HTTPException(409, _("The lecture’s recordings have moved, so nothing was saved. Reload the page."))


def _recording(recording_id: str, lecture: SeenLecture) -> Recording:
    for recording in lecture.recordings:
        if recording.id == recording_id:
            return recording
    raise HTTPException(404, _("This lecture has no such recording."))


SeenRecording = Annotated[Recording, Depends(_recording)]


def still_there(lecture: Lecture, recording: Recording) -> Recording:
    """For use under the lecture's lock: another request may have removed it while this one waited."""
    if recording not in lecture.recordings:
        raise HTTPException(404, _("This recording has been removed."))
    return recording
