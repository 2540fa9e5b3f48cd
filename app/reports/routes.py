from fastapi import APIRouter, Response

from app.lectures.access import ShownAnalysis
from app.lectures.downloads import attachment
from app.reports.pdf import Heading, render_report
from app.store.results import load_timeline
from app.web.dependencies import Database, SiteAddress, Storage

router = APIRouter(prefix="/lectures/{lecture_id}")


@router.get("/report.pdf")
def report(db: Database, store: Storage, analysis: ShownAnalysis, site: SiteAddress) -> Response:
    lecture = analysis.lecture
    heading = Heading(lecture.title, lecture.course, lecture.date, f"{site}/lectures/{lecture.id}")
    pdf = render_report(load_timeline(db, analysis), heading, store.media.pictures(analysis))
    return Response(pdf, media_type="application/pdf", headers=attachment(lecture, "pdf"))
