from fastapi import APIRouter, Response

from app.exports.analysis_json import analysis_json
from app.lectures.access import ShownAnalysis
from app.lectures.downloads import download
from app.store.results import load_timeline
from app.web.dependencies import Database

router = APIRouter(prefix="/lectures/{lecture_id}")


@router.get("/analysis.json")
def export_json(db: Database, analysis: ShownAnalysis) -> Response:
    return download(analysis.lecture, analysis_json(load_timeline(db, analysis)), "json", "application/json")
