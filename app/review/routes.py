"""A lecture's page, and the changes that people make to its situations."""

from dataclasses import asdict
from typing import Annotated, Any

from fastapi import APIRouter, Form, Request, Response
from sqlalchemy.orm import Session

from app.accounts.access import CurrentUser
from app.findings.charts import class_figure, stance_chart
from app.findings.situations import visibility_note
from app.findings.statistics import summarise_situations, summarise_track
from app.findings.summary import overview
from app.findings.teaching import stance_note
from app.learning.panel import like_moments_panel
from app.lectures.access import CodedLecture, SeenLecture, ShownAnalysis
from app.lectures.progress import progress_of, rendering_progress
from app.notes.service import load_notes
from app.observations.access import way_past_labels
from app.reports.edits import load_edits
from app.reports.method import learning_note
from app.reports.strips import strips, ticks
from app.review.chapters import list_chapters
from app.review.correcting import correcting
from app.review.history import History
from app.review.lanes import Lanes, list_filters
from app.review.player import placed_recordings, player_data
from app.review.questions import list_questions
from app.review.situations import can_divide, give_name, show_count, situations_version
from app.store import results
from app.store.carrying import has_changed_later_lectures
from app.store.jobs import is_being_coded
from app.store.tables import Analysis, Lecture, State, User
from app.timeline.corrections.situations import count_situations
from app.timeline.labels import BEHAVIOUR, LINK, SITUATION, SPEAKER, TEACHER
from app.timeline.model import TIMELINE
from app.web.dependencies import Database, Line, Storage
from app.web.pages import go_to, page

router = APIRouter(prefix="/lectures/{lecture_id}")
MaybeSeen = Annotated[str | None, Form(max_length=64)]


@router.get("")
def lecture_page(request: Request, db: Database, user: CurrentUser, lecture: SeenLecture) -> Response:
    if elsewhere := way_past_labels(user, lecture):
        return go_to(elsewhere)
    shared = _status(db, lecture) | {"has_changed_later_lectures": has_changed_later_lectures(db, lecture)}
    if lecture.shown:
        return page(request, "review/review.html", 200, **shared | _review(db, user, lecture.shown))
    if lecture.latest.sketch:
        return page(request, "review/sketch.html", 200, **shared | _sketch(lecture))
    return page(request, "review/lecture.html", 200, **shared)


@router.get("/status")
def status(request: Request, db: Database, lecture: SeenLecture) -> Response:
    return page(request, "review/status.html", 200, **_status(db, lecture))


@router.post("/situations/count")
def choose_count(
    db: Database,
    store: Storage,
    user: CurrentUser,
    lecture: CodedLecture,
    analysis: ShownAnalysis,
    count: Annotated[int, Form(ge=1, le=100)],
    seen: MaybeSeen = None,
) -> Response:
    with correcting(db, store, analysis):
        show_count(db, user, lecture.shown or analysis, count, seen)
    return go_to(f"/lectures/{lecture.id}")


@router.post("/situations/name")
def name_situation(
    db: Database,
    store: Storage,
    lecture: CodedLecture,
    analysis: ShownAnalysis,
    cluster: Annotated[int, Form()],
    version: Annotated[str, Form()],
    name: Annotated[Line, Form()] = "",
    seen: MaybeSeen = None,
) -> Response:
    with correcting(db, store, analysis):
        give_name(db, lecture.shown or analysis, cluster, name, version, seen)
    return go_to(f"/lectures/{lecture.id}")


def _status(db: Session, lecture: Lecture) -> dict[str, Any]:
    progress = progress_of(db, lecture.latest) if lecture.latest.state == State.PENDING else None
    rendering = None
    if lecture.shown and lecture.shown.rendering == State.PENDING:
        rendering = rendering_progress(db, lecture.shown)
    is_coding = lecture.shown is not None and is_being_coded(db, lecture.shown)
    return {"lecture": lecture, "progress": progress, "rendering": rendering, "is_being_coded": is_coding, "placed": {}}


def _sketch(lecture: Lecture) -> dict[str, Any]:
    timeline = TIMELINE.validate_python(lecture.latest.sketch)
    player = player_data(timeline, {lecture.recordings[0]: timeline.recordings[0]})
    return {"strips": strips(timeline), "ticks": ticks(timeline), "player": player}


def _review(db: Session, user: User, analysis: Analysis) -> dict[str, Any]:
    timeline = results.load_timeline(db, analysis)
    situations = summarise_situations(timeline)
    aspect = timeline.source_of(SITUATION.key).aspect
    placed = placed_recordings(analysis, timeline)
    edits = load_edits(db, analysis.lecture, timeline)
    lanes = Lanes.of(timeline)
    return {
        "timeline": timeline,
        "version": situations_version(timeline),
        "situations": situations,
        "chapters": list_chapters(timeline),
        "figures": {situation.cluster: class_figure(situation, aspect) for situation in timeline.situations},
        "count": count_situations(timeline),
        "can_divide": can_divide(db, analysis),
        "history": asdict(History.of(db, analysis.lecture, user, timeline.first_clock)),
        "lanes": lanes,
        "filters": list_filters(lanes, situations),
        "overview": overview(timeline, edits),
        "visibility": visibility_note(timeline),
        "summaries": {track.key: summarise_track(timeline, track) for track in (LINK, BEHAVIOUR, SPEAKER, TEACHER)},
        "questions": list_questions(timeline),
        "learning": timeline.learning and learning_note(timeline.learning),
        "like_moments": like_moments_panel(db, user, analysis, timeline),
        "notes": load_notes(db, analysis.lecture, timeline),
        "stance": timeline.stance and (stance_chart(timeline.stance, timeline), stance_note(timeline.stance)),
        "placed": placed,
        "player": player_data(timeline, placed),
    }
