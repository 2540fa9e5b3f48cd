"""A lecture exists for its owner alone. Anyone else, administrators too, is told that there is none."""

from typing import Annotated

from fastapi import Depends, HTTPException

from app.accounts.access import CurrentUser
from app.store.tables import Analysis, Lecture, Recording
from app.web.dependencies import Database


def _own_lecture(lecture_id: str, user: CurrentUser, db: Database) -> Lecture:
    lecture = db.get(Lecture, lecture_id) if lecture_id.isalnum() else None
    if lecture is None or lecture.owner_id != user.id:
        raise HTTPException(404, "There is no such lecture in your account.")
    return lecture


OwnLecture = Annotated[Lecture, Depends(_own_lecture)]


def _shown_analysis(lecture: OwnLecture) -> Analysis:
    if lecture.shown is None:
        raise HTTPException(409, "This lecture has not been analysed yet.")
    return lecture.shown


ShownAnalysis = Annotated[Analysis, Depends(_shown_analysis)]


def _own_recording(recording_id: str, lecture: OwnLecture) -> Recording:
    for recording in lecture.recordings:
        if recording.id == recording_id:
            return recording
    raise HTTPException(404, "This lecture has no such recording.")


OwnRecording = Annotated[Recording, Depends(_own_recording)]
