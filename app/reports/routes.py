"""The FD report as a page and as a PDF, and a course over time."""

from collections.abc import Sequence

from fastapi import APIRouter, HTTPException, Request, Response
from sqlalchemy import Select, select, tuple_
from sqlalchemy.orm import Session, undefer

from app import wording
from app.accounts.access import CurrentUser
from app.findings.digest import DIGEST
from app.lectures.access import ShownAnalysis, is_visible_to
from app.lectures.downloads import attachment
from app.notes.service import load_notes
from app.observations.access import way_past_labels
from app.observations.next_steps import next_steps_for
from app.reports.blocks import Cell
from app.reports.comparison import Compared, compare
from app.reports.content import About, build_report
from app.reports.edits import load_edits
from app.reports.pdf import render_report
from app.reports.playback import report_player_data
from app.reports.turns import PdfTurn
from app.store.results import load_timeline
from app.store.tables import Analysis, Lecture, State, User
from app.timeline.model import Timeline
from app.translation import Language, _, current_language, in_language
from app.web.dependencies import Database, Line, SiteAddress, Storage
from app.web.pages import go_to, page

router = APIRouter()
EARLIER_LECTURES = 5
COURSE_LECTURES = 60


@router.get("/lectures/{lecture_id}/report")
def report_page(request: Request, db: Database, user: CurrentUser, analysis: ShownAnalysis) -> Response:
    if elsewhere := way_past_labels(user, analysis.lecture):
        return go_to(elsewhere)
    timeline = load_timeline(db, analysis)
    report = build_report(timeline, _about(db, user, analysis.lecture, timeline, ""))
    player = report_player_data(analysis, timeline)
    return page(
        request,
        "reports/report.html",
        200,
        lecture=analysis.lecture,
        report=report,
        player=player,
        link_clock=report.first.link_clock,
    )


@router.get("/lectures/{lecture_id}/report.pdf")
def report_pdf(
    _turn: PdfTurn,
    db: Database,
    store: Storage,
    user: CurrentUser,
    analysis: ShownAnalysis,
    site: SiteAddress,
    language: Language | None = None,
) -> Response:
    timeline = load_timeline(db, analysis)
    with in_language(language or current_language()):
        about = _about(db, user, analysis.lecture, timeline, site)
        pdf = render_report(timeline, about, store.media.pictures(analysis))
    return Response(pdf, media_type="application/pdf", headers=attachment(analysis.lecture, "report.pdf"))


@router.get("/course")
def course_page(request: Request, db: Database, user: CurrentUser, name: Line = "", owner: Line = "") -> Response:
    """`owner` is the id of the colleague whose course it is. Only lectures that the reader may see are compared."""
    if not name:
        raise HTTPException(404, _("Only lectures of one course are compared. Give these lectures a course first."))
    visible = _latest(owner or user.id, name).where(is_visible_to(user))
    if not (lectures := db.execute(visible.limit(COURSE_LECTURES)).all()):
        if owner in ("", user.id):
            raise HTTPException(404, _("None of your lectures in that course has been analysed."))
        raise HTTPException(404, _("No analysed lecture of that course is shared with you."))
    sections = compare(_compared([(lecture, analysis) for lecture, analysis in lectures], ""))
    return page(
        request,
        "reports/course.html",
        name=lectures[0][0].course,
        newest=lectures[0][0],
        count=len(lectures),
        is_cut=len(lectures) == COURSE_LECTURES,
        sections=sections,
    )


def _about(db: Session, reader: User, lecture: Lecture, timeline: Timeline, site: str) -> About:
    """Earlier lectures count only if the reader may see them."""
    is_earlier = tuple_(Lecture.date, Lecture.created_at) < (lecture.date, lecture.created_at)
    in_course = _latest(lecture.owner_id, lecture.course)
    found = db.execute(in_course.where(is_earlier, is_visible_to(reader)).limit(EARLIER_LECTURES))
    earlier = [(other, analysis) for other, analysis in found]
    previous = earlier[0][0] if earlier else None
    return About(
        title=lecture.title,
        course=lecture.course,
        date=lecture.date,
        url=f"{site}/lectures/{lecture.id}",
        edits=load_edits(db, lecture, timeline),
        strengths=lecture.strengths,
        goal=lecture.goal,
        notes=load_notes(db, lecture, timeline),
        earlier=_compared(earlier, site),
        observed_steps=next_steps_for(db, reader, lecture),
        earlier_goal=previous.goal if previous else "",
    )


def _latest(owner_id: str, course: str) -> Select[Lecture, Analysis]:
    """The analysed lectures of an instructor's course, the newest first. Lectures of no course belong to none."""
    is_in_course = (
        Lecture.owner_id == owner_id,
        Lecture.course_key == wording.course_key(course),
        Lecture.course_key != "",
    )
    is_ready = (Analysis.state == State.DONE, Analysis.words.is_not(None))
    analysed = select(Lecture, Analysis).join(Analysis).where(*is_in_course, *is_ready)
    return analysed.options(undefer(Analysis.digest)).order_by(Lecture.date.desc(), Lecture.created_at.desc())


def _compared(latest: Sequence[tuple[Lecture, Analysis]], site: str) -> list[Compared]:
    return [
        Compared(
            Cell(lecture.title, wording.day(lecture.date), link=f"{site}/lectures/{lecture.id}"),
            DIGEST.validate_python(analysis.digest),
        )
        for lecture, analysis in reversed(latest)
    ]
