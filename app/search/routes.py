"""Search within a lecture, and across all that one can see."""

from fastapi import APIRouter, Request, Response

from app.accounts.access import CurrentUser
from app.lectures.access import SeenLecture, is_visible_to
from app.search.service import MAX_LECTURES, search
from app.store.tables import Lecture
from app.web.dependencies import Database, Line
from app.web.pages import page

router = APIRouter()
MAX_LISTED_HITS = 300  # within one lecture


@router.get("/search")
def search_all(request: Request, db: Database, user: CurrentUser, q: Line = "") -> Response:
    found = search(db, is_visible_to(user), q)
    return page(request, "search/search.html", query=q, found=found, is_cut=len(found) == MAX_LECTURES)


@router.get("/lectures/{lecture_id}/search")
def search_lecture(request: Request, db: Database, lecture: SeenLecture, q: Line = "") -> Response:
    hits = dict(search(db, Lecture.id == lecture.id, q)).get(lecture, [])
    return page(
        request, "search/hits.html", lecture=lecture, query=q, hits=hits, most=MAX_LISTED_HITS, is_within_lecture=True
    )
