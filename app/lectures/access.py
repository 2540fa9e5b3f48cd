"""A lecture exists for its owner, and for those they share it with. Others, administrators too, are told of none."""

from collections.abc import Callable
from typing import Annotated

from fastapi import Depends, HTTPException, Request
from sqlalchemy import ColumnElement, or_, select

from app.accounts.access import CurrentUser
from app.store.tables import Analysis, Lecture, Recording, Role, Share, User
from app.translation import N_, _
from app.web.dependencies import Database


def is_visible_to(user: User) -> ColumnElement[bool]:
    return or_(Lecture.owner_id == user.id, Lecture.id.in_(select(Share.lecture_id).filter_by(user_id=user.id)))


def _seen_lecture(request: Request, lecture_id: str, user: CurrentUser, db: Database) -> Lecture:
    lecture = db.get(Lecture, lecture_id) if lecture_id.isalnum() else None
    if lecture:
        shared = select(Share.role).filter_by(lecture_id=lecture.id, user_id=user.id)
        request.state.role = Role.OWNER if lecture.owner_id == user.id else db.scalar(shared)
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


def _shown_analysis(lecture: SeenLecture) -> Analysis:
    if lecture.shown is None:
        raise HTTPException(409, _("This lecture has not been analysed yet."))
    return lecture.shown


ShownAnalysis = Annotated[Analysis, Depends(_shown_analysis)]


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
