"""The list of lectures, and renaming, deleting and analysing one again."""

import datetime
from typing import Annotated

from fastapi import APIRouter, Form, Request, Response
from sqlalchemy import delete

from app.accounts.access import CurrentUser
from app.clips.access import clips_shared_with
from app.lectures.access import OwnLecture, SeenLecture, is_visible_to
from app.lectures.library import by_course, list_entries, proposed_course, shared_courses
from app.lectures.reanalysis import changing, reanalysing, require_real
from app.observations.standing import list_standings
from app.sample.timeline import sample_strips
from app.sharing.colleagues import owners_served_by
from app.store.carrying import carry_anew
from app.store.erasure import erase_lectures, erase_with_commit
from app.store.tables import CANCELLED, Job, Lecture, State
from app.web.dependencies import Database, Line, Storage
from app.web.pages import go_to, page
from app.web.staleness import Seen, require_unchanged

router = APIRouter()


@router.get("/")
def library(request: Request, db: Database, user: CurrentUser) -> Response:
    entries = list_entries(db, (Lecture.owner_id == user.id) & ~Lecture.is_sample)
    samples = list_entries(db, (Lecture.owner_id == user.id) & Lecture.is_sample)
    shared = list_entries(db, is_visible_to(user) & (Lecture.owner_id != user.id))
    whole_courses = shared_courses(db, user, shared)
    in_whole_course = {entry.lecture.id for course in whole_courses for entry in course.entries}
    return page(
        request,
        "lectures/library.html",
        courses=by_course(entries),
        proposed_course=proposed_course(entries),
        shared=[entry for entry in shared if entry.lecture.id not in in_whole_course],
        shared_courses=whole_courses,
        served=owners_served_by(db, user),
        shared_clips=clips_shared_with(db, user),
        samples=samples,
        standings=list_standings(db, user),
        sample_strips=sample_strips(),
    )


@router.get("/lectures/{lecture_id}/entry")
def library_entry(request: Request, db: Database, lecture: SeenLecture) -> Response:
    [entry] = list_entries(db, Lecture.id == lecture.id)
    return page(request, "lectures/entry.html", entry=entry)


@router.post("/lectures/{lecture_id}/details")
def change_details(
    db: Database,
    store: Storage,
    lecture: OwnLecture,
    title: Annotated[Line, Form()] = "",
    course: Annotated[Line, Form()] = "",
    date: Annotated[datetime.date | None, Form()] = None,
    seen: Seen = "",
) -> Response:
    require_real(lecture)  # its title says wherever it shows that it is simulated, and a course would count it
    with changing(db, store, lecture):
        require_unchanged(seen, lecture.title, lecture.course, lecture.date)
        is_redated = date not in (None, lecture.date)
        lecture.title, lecture.course, lecture.date = title or lecture.title, course, date or lecture.date
        if is_redated:
            carry_anew(db, lecture)
    return go_to(f"/lectures/{lecture.id}")


@router.post("/lectures/{lecture_id}/analyse")
def analyse_again(db: Database, store: Storage, lecture: OwnLecture) -> Response:
    with reanalysing(db, store, lecture):
        for recording in lecture.recordings:
            recording.is_measured = False
            if recording.fallback == State.FAILED:
                recording.fallback = None
    return go_to(f"/lectures/{lecture.id}")


@router.post("/lectures/{lecture_id}/cancel")
def cancel_analysis(db: Database, store: Storage, lecture: OwnLecture) -> Response:
    with changing(db, store, lecture):
        if (analysis := lecture.latest).state == State.PENDING:
            db.execute(delete(Job).filter_by(analysis_id=analysis.id))
            analysis.fail(CANCELLED)
            erase_with_commit(db, store, store.media.analysis(analysis))
    return go_to(f"/lectures/{lecture.id}")


@router.post("/lectures/{lecture_id}/delete")
def delete_lecture(db: Database, store: Storage, lecture: OwnLecture) -> Response:
    erase_lectures(db, store, Lecture.id == lecture.id)
    return go_to("/")
