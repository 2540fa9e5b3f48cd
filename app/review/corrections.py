"""Correcting a lecture's tracks, and undoing it."""

from typing import Annotated, Self

from fastapi import APIRouter, Body, HTTPException
from pydantic import AfterValidator, BaseModel, Field, StringConstraints, model_validator

from app.accounts.access import CurrentUser
from app.lectures.access import CodedLecture, ShownAnalysis
from app.review.correcting import correcting, last_revision_by, remove_corrections, store_corrections
from app.store.results import load_summary
from app.timeline.corrections import Action, Correction
from app.timeline.labels import TRACKS
from app.timeline.wording import one_line
from app.web.dependencies import Database, Storage, Time

router = APIRouter(prefix="/lectures/{lecture_id}/corrections")


class Stroke(BaseModel):
    """A correction as the page sends it, on the lecture's clock."""

    track: str
    start_ms: Time
    end_ms: Time
    label: str | None = None
    text: Annotated[str, StringConstraints(min_length=1, max_length=2000), AfterValidator(one_line)] | None = None
    action: Action = "paint"

    @model_validator(mode="after")
    def _is_possible(self) -> Self:
        if self.track not in TRACKS or self.label not in (None, *(label.key for label in TRACKS[self.track].labels)):
            raise ValueError("there is no such track or label")
        if self.end_ms <= self.start_ms and self.action != "split":
            raise ValueError("a span must end after it starts")
        return self


@router.post("", status_code=204)
def correct(
    db: Database,
    store: Storage,
    user: CurrentUser,
    lecture: CodedLecture,
    analysis: ShownAnalysis,
    strokes: Annotated[list[Stroke], Body(), Field(min_length=1, max_length=10)],
) -> None:
    timeline = load_summary(analysis)
    if any(stroke.start_ms >= timeline.duration_ms for stroke in strokes):
        raise HTTPException(422, "That time lies after the lecture’s end.")
    corrections = [
        Correction(s.track, s.start_ms - timeline.first_ms, s.end_ms - timeline.first_ms, s.label, s.text, s.action)
        for s in strokes
    ]
    with correcting(db, store, analysis):
        store_corrections(db, lecture, user, corrections)


@router.post("/undo", status_code=204)
def undo(db: Database, store: Storage, user: CurrentUser, lecture: CodedLecture, analysis: ShownAnalysis) -> None:
    """Takes back this person's own last correction, whatever others have done since."""
    with correcting(db, store, analysis):
        if (revision := last_revision_by(db, lecture, user)) is None:
            raise HTTPException(409, "You have no correction left to undo.")
        remove_corrections(db, lecture, revision)
