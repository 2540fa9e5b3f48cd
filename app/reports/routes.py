"""The FD report as a page and as a PDF, and a course over time."""

from collections.abc import Sequence

from fastapi import APIRouter, HTTPException, Request, Response
from sqlalchemy import Select, select, tuple_
from sqlalchemy.orm import Session, undefer

from app.accounts.access import CurrentUser
from app.lectures.access import ShownAnalysis, is_visible_to
from app.lectures.downloads import attachment
from app.notes.service import load_notes
from app.reports.blocks import Cell
from app.reports.comparison import Compared, compare
from app.reports.content import About, build_report
from app.reports.pdf import render_report
from app.reports.strips import strips, ticks
from app.review.player import placed_recordings, player_data
from app.store.results import load_timeline
from app.store.tables import Analysis, Lecture, State, User
from app.timeline import wording
from app.timeline.digest import DIGEST
from app.timeline.model import Timeline
from app.web.dependencies import Database, Line, SiteAddress, Storage
from app.web.pages import page

router = APIRouter()
EARLIER_LECTURES = 5
COURSE_LECTURES = 60


@router.get("/lectures/{lecture_id}/report")
def report_page(request: Request, db: Database, user: CurrentUser, analysis: ShownAnalysis) -> Response:
    timeline = load_timeline(db, analysis)
    report = build_report(timeline, _about(db, user, analysis.lecture, timeline, ""))
    values = {
        "strips": strips(timeline),
        "ticks": ticks(timeline),
        "player": player_data(timeline, placed_recordings(analysis, timeline)),
    }
    return page(request, "reports/report.html", 200, lecture=analysis.lecture, report=report, **values)


@router.get("/lectures/{lecture_id}/report.pdf")
def report_pdf(db: Database, store: Storage, user: CurrentUser, analysis: ShownAnalysis, site: SiteAddress) -> Response:
    timeline = load_timeline(db, analysis)
    pdf = render_report(timeline, _about(db, user, analysis.lecture, timeline, site), store.media.pictures(analysis))
    return Response(pdf, media_type="application/pdf", headers=attachment(analysis.lecture, "report.pdf"))


@router.get("/course")
def course_page(request: Request, db: Database, user: CurrentUser, name: Line = "") -> Response:
    if not (lectures := db.execute(_latest(user.id, name).limit(COURSE_LECTURES)).all()):
        raise HTTPException(404, "None of your lectures in that course has been analysed.")
    blocks = compare(_compared([(lecture, analysis) for lecture, analysis in lectures], ""))
    return page(
        request,
        "reports/course.html",
        name=name,
        count=len(lectures),
        is_cut=len(lectures) == COURSE_LECTURES,
        blocks=blocks,
    )


def _about(db: Session, reader: User, lecture: Lecture, timeline: Timeline, site: str) -> About:
    """Earlier lectures count only if the reader may see them."""
    is_earlier = tuple_(Lecture.date, Lecture.created_at) < (lecture.date, lecture.created_at)
    found = db.execute(
        _latest(lecture.owner_id, lecture.course).where(is_earlier, is_visible_to(reader)).limit(EARLIER_LECTURES)
    )
    earlier = [(other, analysis) for other, analysis in found]
    own = (lecture.title, lecture.course, lecture.date, f"{site}/lectures/{lecture.id}", lecture.goal)
    return About(
        *own, load_notes(db, lecture, timeline), _compared(earlier, site), earlier[0][0].goal if earlier else ""
    )


def _latest(owner_id: str, course: str) -> Select[Lecture, Analysis]:
    is_ready = (Analysis.state == State.DONE, Analysis.words.is_not(None))
    own = (
        select(Lecture, Analysis)
        .join(Analysis)
        .where(Lecture.owner_id == owner_id, Lecture.course == course, *is_ready)
    )
    return own.options(undefer(Analysis.digest)).order_by(Lecture.date.desc(), Lecture.created_at.desc())


def _compared(latest: Sequence[tuple[Lecture, Analysis]], site: str) -> list[Compared]:
    return [
        Compared(
            Cell(lecture.title, wording.day(lecture.date), link=f"{site}/lectures/{lecture.id}"),
            DIGEST.validate_python(analysis.digest),
        )
        for lecture, analysis in reversed(latest)
    ]
