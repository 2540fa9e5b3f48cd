"""Correcting a lecture's tracks, and undoing and redoing it."""

from typing import Annotated, Literal, Self

from fastapi import APIRouter, Body, HTTPException, Query
from pydantic import AfterValidator, BaseModel, Field, StringConstraints, model_validator

from app.accounts.access import CurrentUser
from app.lectures.access import CodedLecture, ShownAnalysis, require_same_clock
from app.review.correcting import correcting, store_corrections
from app.review.history import has_changed_since, next_to_toggle, set_undone
from app.store.results import load_summary
from app.timeline.clocks import LectureMs
from app.timeline.corrections.hands_editing import MAX_HANDS, parse_count
from app.timeline.corrections.strokes import Action, Stroke
from app.timeline.labels import HANDS, TRACKS, TRANSCRIPT
from app.translation import N_, _
from app.web.dependencies import Database, Storage, Time
from app.wording import one_line

router = APIRouter(prefix="/lectures/{lecture_id}/corrections")
Revision = Annotated[int | None, Query(ge=0, lt=2**31)]
NONE_LEFT = {"undo": N_("You have no correction left to undo."), "redo": N_("You have no correction left to redo.")}


class SentStroke(BaseModel):
    """A correction as the page sends it, on the lecture's clock."""

    track: str
    start_ms: Time
    end_ms: Time
    label: str | None = None
    text: Annotated[str, StringConstraints(min_length=1, max_length=2000), AfterValidator(one_line)] | None = None
    action: Literal["paint", "grow", "split", "extend"] = "paint"
    anchor_ms: Time | None = None

    @model_validator(mode="after")
    def _is_possible(self) -> Self:
        if self.track not in TRACKS or self.label not in (None, *(label.key for label in TRACKS[self.track].labels)):
            raise ValueError(_("There is no such track or label."))
        if self.end_ms <= self.start_ms and self.action != "split":
            raise ValueError(_("A span must end after it starts."))
        if self.action in ("grow", "extend") and self.label is None:
            raise ValueError(_("A span that grows needs its label."))
        if self.action == "grow" and self.anchor_ms is None:
            raise ValueError(_("A span that grows needs a moment within it."))
        if self.text and not self.label and self.track != TRANSCRIPT.key:
            raise ValueError(_("Only a sentence can have a text and no label."))
        return self

    def to_stroke(self) -> Stroke:
        action: Action = "assign" if self.action == "paint" else self.action
        return Stroke(self.track, self.start_ms, self.end_ms, self.label, self.text, action, self.anchor_ms)


@router.post("", status_code=204)
def correct(
    db: Database,
    store: Storage,
    user: CurrentUser,
    lecture: CodedLecture,
    analysis: ShownAnalysis,
    strokes: Annotated[list[SentStroke], Body(), Field(min_length=1, max_length=10)],
    seen: Revision = None,
    first_ms: Annotated[LectureMs | None, Query()] = None,
) -> None:
    """`seen` is the revision that the page showed, and `first_ms` when the first recording began on its clock."""
    with correcting(db, store, analysis):
        timeline = load_summary(lecture.shown or analysis)
        require_same_clock(first_ms, timeline)
        if any(stroke.start_ms >= timeline.duration_ms for stroke in strokes):
            raise HTTPException(422, _("That time lies after the lecture’s end."))
        if any(stroke.track == HANDS.key and stroke.text and not parse_count(stroke.text) for stroke in strokes):
            raise HTTPException(422, _("Give the number of hands in digits, from 1 to {most}.", most=MAX_HANDS))
        corrections = [sent.to_stroke().to_correction(timeline.first_clock) for sent in strokes]
        if seen is not None and any(has_changed_since(db, lecture, seen, correction) for correction in corrections):
            raise HTTPException(
                409,
                _("Someone has just changed this stretch, so nothing was saved. Look at their change, and try again."),
            )
        store_corrections(db, lecture, user, corrections)


@router.post("/{verb}", status_code=204)
def undo_or_redo(
    db: Database,
    store: Storage,
    user: CurrentUser,
    lecture: CodedLecture,
    analysis: ShownAnalysis,
    verb: Literal["undo", "redo"],
    revision: Revision = None,
) -> None:
    """Acts on this person's own last correction, whatever others have done since. The page names its `revision`."""
    with correcting(db, store, analysis):
        if (latest := next_to_toggle(db, lecture, user, is_undone=verb == "redo")) is None:
            raise HTTPException(409, _(NONE_LEFT[verb]))
        if revision not in (None, latest):
            raise HTTPException(
                409, _("You have made another change elsewhere, so nothing was changed here. Look again.")
            )
        set_undone(db, lecture, latest, is_undone=verb == "undo")
