"""The instructor pins, rewords, dismisses and adds to a report's first page. Each route answers with the new page."""

import re
from typing import Annotated, Literal

from fastapi import APIRouter, Form, HTTPException, Request, Response
from sqlalchemy.orm import Session

from app.findings.editing import OWN, Entry, basis_of, edited, name_of, state_of
from app.findings.finding import Heading
from app.findings.summary import find_all
from app.lectures.access import OwnLecture, ShownAnalysis
from app.lectures.reanalysis import changing
from app.reports.edits import load_edits
from app.reports.first_page import first_page
from app.store.results import load_timeline
from app.store.tables import Lecture, ReportEdit
from app.timeline.clocks import FirstRecordingMs, LectureMs
from app.timeline.model import Timeline
from app.translation import _
from app.web.dependencies import Database, Line, Paragraph, Storage, require_words
from app.web.pages import page
from app.web.staleness import Seen, require_unchanged
from app.wording import clock, folded

router = APIRouter(prefix="/lectures/{lecture_id}/report")
MAX_ADDITIONS = 100  # far more than fit on a page
CLOCK_TIME = re.compile(r"(?:(\d{1,2}):(?=\d\d:))?(\d{1,3}):([0-5]\d)")
Action = Literal["pin", "unpin", "dismiss", "restore", "reword", "revert"]


@router.post("/entries")
def change_entry(
    request: Request,
    db: Database,
    store: Storage,
    lecture: OwnLecture,
    analysis: ShownAnalysis,
    name: Annotated[Line, Form()],
    change: Annotated[Action, Form()],
    title: Annotated[Line, Form()] = "",
    text: Annotated[Paragraph, Form()] = "",
    seen: Seen = "",
) -> Response:
    if change == "reword":
        require_words(text)
    with changing(db, store, lecture):
        timeline = load_timeline(db, lecture.shown or analysis)
        entries = edited(find_all(timeline), load_edits(db, lecture, timeline), timeline)
        entry = next((entry for entry in entries if name_of(entry) == name), None)
        if entry is None:
            raise HTTPException(
                409, _("That is no longer in the report, so nothing was saved. Reload the page to see.")
            )
        require_unchanged(seen, *state_of(entry))
        row = _row_for(db, lecture, entry, timeline)
        match change:
            case "pin" | "unpin":
                row.is_pinned, row.is_dismissed = change == "pin", False
            case "dismiss" | "restore":
                row.is_dismissed = change == "dismiss"
            case "reword":
                row.title, row.text, row.basis = title, text, basis_of(entry.found)
            case "revert":
                row.title = row.text = row.basis = ""
        if not row.text and (entry.is_own or not (row.is_pinned or row.is_dismissed)):
            db.delete(row)
    return _first_page(request, db, lecture, timeline)


@router.post("/additions")
def add_entry(
    request: Request,
    db: Database,
    store: Storage,
    lecture: OwnLecture,
    analysis: ShownAnalysis,
    heading: Annotated[Heading, Form()],
    title: Annotated[Line, Form()] = "",
    text: Annotated[Paragraph, Form()] = "",
    time: Annotated[Line, Form()] = "",
    seen: Seen = "",
) -> Response:
    require_words(text)
    with changing(db, store, lecture):
        timeline = load_timeline(db, lecture.shown or analysis)
        require_unchanged(seen, timeline.first_ms)
        if sum(edit.kind == OWN for edit in load_edits(db, lecture, timeline)) >= MAX_ADDITIONS:
            raise HTTPException(
                422, _("A report holds up to {count} additions. Delete one first.", count=MAX_ADDITIONS)
            )
        start_ms = _read_time(time, timeline) if time or heading is Heading.MOMENTS else None
        db.add(ReportEdit(lecture_id=lecture.id, heading=heading, kind=OWN, start_ms=start_ms, title=title, text=text))
    return _first_page(request, db, lecture, timeline)


@router.post("/strengths")
def write_strengths(
    request: Request,
    db: Database,
    store: Storage,
    lecture: OwnLecture,
    analysis: ShownAnalysis,
    strengths: Annotated[Paragraph, Form()] = "",
    seen: Seen = "",
) -> Response:
    with changing(db, store, lecture):
        require_unchanged(seen, lecture.strengths)
        lecture.strengths = strengths
        timeline = load_timeline(db, lecture.shown or analysis)
    return _first_page(request, db, lecture, timeline)


def _read_time(text: str, timeline: Timeline) -> FirstRecordingMs:
    if not (parts := CLOCK_TIME.fullmatch(folded(text))):
        raise HTTPException(422, _("Give the time as the player shows it, such as 12:30 or 1:04:05."))
    hours, minutes, seconds = (int(part or 0) for part in parts.groups())
    time_ms = LectureMs(1000 * (3600 * hours + 60 * minutes + seconds))
    if time_ms >= timeline.duration_ms:
        raise HTTPException(422, _("The recording ends at {time}.", time=clock(timeline.duration_ms)))
    return timeline.first_clock.from_lecture(time_ms)


def _row_for(db: Session, lecture: Lecture, entry: Entry, timeline: Timeline) -> ReportEdit:
    """The entry's stored edit, or a new one, at the time that the entry has now."""
    row = db.get_one(ReportEdit, entry.edit.id) if entry.edit else ReportEdit(lecture_id=lecture.id)
    if found := entry.found:
        row.heading, row.kind = found.heading, found.kind
        if found.time_ms is not None:
            row.start_ms = timeline.first_clock.from_lecture(LectureMs(found.time_ms))
    db.add(row)
    db.flush()
    return row


def _first_page(request: Request, db: Session, lecture: Lecture, timeline: Timeline) -> Response:
    first = first_page(timeline, load_edits(db, lecture, timeline), lecture.strengths, lecture.goal)
    return page(request, "reports/first_page.html", lecture=lecture, first=first)
