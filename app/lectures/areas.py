"""Redrawing a recording's seats, boards and screens, and excluding parts of its picture."""

from dataclasses import replace
from typing import Annotated

from fastapi import APIRouter, Request, Response
from pydantic import AfterValidator, BaseModel, Field, NonNegativeInt
from sqlalchemy import delete
from sqlalchemy.orm import Session

from app.lectures.access import OwnLecture, SeenRecording, still_there
from app.lectures.reanalysis import drop_analyses, reanalysing
from app.review.player import placed_recordings
from app.store import Store
from app.store.clips import clips_of, withdraw_clips
from app.store.erasure import erase_with_commit
from app.store.results import load_summary
from app.store.tables import Clip, Job, Recording, State
from app.timeline import previews
from app.timeline.areas import DRAWN_AREAS, DrawnAreas
from app.timeline.labels import SITUATION, SLIDES, TEACHER
from app.timeline.model import Box
from app.translation import _
from app.web.dependencies import Database, Storage
from app.web.pages import page
from app.web.staleness import fingerprint, require_unchanged

router = APIRouter(prefix="/lectures/{lecture_id}/recordings/{recording_id}/areas")
FOUND_WITH = {"seats": SITUATION.key, "boards": TEACHER.key, "screens": SLIDES.key}
MIN_SIDE = 0.005  # of an area, as a share of the picture's


def _within_picture(box: Box) -> Box:
    x0, y0, x1, y1 = box
    if not (0 <= x0 <= x1 - MIN_SIDE and 0 <= y0 <= y1 - MIN_SIDE and x1 <= 1 and y1 <= 1):
        raise ValueError(_("An area must lie within the picture, and cannot be empty."))
    return box


Drawn = Annotated[Box, AfterValidator(_within_picture)]


class Drawing(BaseModel):
    seen: str = ""  # the fingerprint of the areas that the page began with
    excluded: list[Drawn] = Field([], max_length=50)
    excluded_at_ms: list[NonNegativeInt | None] = Field([], max_length=50)  # None: drawn on the cover, or as before
    seats: list[Drawn] | None = Field(None, max_length=300)
    boards: list[Drawn] | None = Field(None, max_length=8)
    screens: list[Drawn] | None = Field(None, max_length=3)


@router.get("")
def areas_page(request: Request, lecture: OwnLecture, recording: SeenRecording) -> Response:
    found: dict[str, list[Box]] = {kind: [] for kind in FOUND_WITH}
    if lecture.shown:
        timeline = load_summary(lecture.shown)
        placed = placed_recordings(lecture.shown, timeline).get(recording)
        for kind, track in FOUND_WITH.items():
            if placed and track in placed.tracks:
                found[kind] = [area.box for area in getattr(timeline, kind)]
    drawn = DRAWN_AREAS.validate_python(recording.areas or {})
    areas = {"found": found, "drawn": vars(drawn), "seen": fingerprint(drawn.boxes())}
    return page(request, "lectures/areas.html", lecture=lecture, recording=recording, areas=areas)


@router.post("", status_code=204)
def redraw(db: Database, store: Storage, lecture: OwnLecture, recording: SeenRecording, drawing: Drawing) -> None:
    with reanalysing(db, store, lecture):
        before = DRAWN_AREAS.validate_python(still_there(lecture, recording).areas or {})
        require_unchanged(drawing.seen, before.boxes())
        areas = _redrawn(before, drawing)
        recording.areas, recording.is_measured = DRAWN_AREAS.dump_python(areas), False
        excluded, excluded_before = _timed_exclusions(areas), _timed_exclusions(before)
        if excluded != excluded_before:
            _erase_playback(db, store, recording)
        if excluded - excluded_before:
            # Every figure and picture may hold something of whoever is there, so none outlives this request.
            erase_with_commit(db, store, store.media.recording(recording) / previews.COVER)
            drop_analyses(db, store, lecture)
            withdraw_clips(db, store, clips_of(db, lecture, Clip.state == State.PENDING))  # they read the analysis
            for other in lecture.recordings:
                other.is_measured = False


def _redrawn(before: DrawnAreas, drawing: Drawing) -> DrawnAreas:
    """An excluded area that comes without a time keeps the one it had, or else was drawn on the cover."""
    areas = replace(before, **drawing.model_dump(exclude={"seen"}))
    earlier = dict(_timed_exclusions(before))
    times = [
        earlier.get(box, before.cover_ms) if time_ms is None else time_ms
        for box, time_ms in zip(areas.excluded, areas.drawn_times(), strict=True)
    ]
    return replace(areas, excluded_at_ms=times, cover_ms=before.cover_ms if areas.excluded else None)


def _timed_exclusions(areas: DrawnAreas) -> set[tuple[Box, int | None]]:
    return set(zip(areas.excluded, areas.drawn_times(), strict=True))


def _erase_playback(db: Session, store: Store, recording: Recording) -> None:
    withdraw_clips(db, store, clips_of(db, recording.lecture, Clip.recording_id == recording.id))
    db.execute(delete(Job).filter_by(recording_id=recording.id, analysis_id=None))
    recording.playback, recording.fallback = State.PENDING, None
    erase_with_commit(db, store, store.media.playback(recording), store.media.fallback(recording))
