"""What the observer writes and marks in private, and its release. Times are on the first recording's clock."""

import time
from typing import Annotated, Any

from fastapi import APIRouter, Form, HTTPException, Response
from pydantic import Field
from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session

from app.findings.copus import INTERVAL_MS
from app.lectures.access import ShownAnalysis
from app.observations.access import OBSERVATION, ObserversObservation, address_of, form_of, updating
from app.store.results import load_summary
from app.store.tables import Analysis, Mark, Observation, Phase
from app.timeline.clocks import FirstRecordingMs
from app.translation import _
from app.web.dependencies import Database, Line, Paragraph, require_words
from app.web.pages import go_to
from app.web.staleness import Seen, fingerprint, require_unchanged

router = APIRouter(prefix=OBSERVATION)
MAX_MOMENTS = 1000  # notes and tags, besides ticks: one every few seconds of an hour
Moment = Annotated[FirstRecordingMs, Field(ge=-(10**8), le=10**8), Form()]
PromptNumber = Annotated[int | None, Form()]
Words = Annotated[Paragraph, Form()]


@router.post("/labels")
def show_labels(db: Database, observation: ObserversObservation, shows_labels: Annotated[bool, Form()]) -> Response:
    with updating(db, observation, Phase.DRAFT):
        observation.shows_labels = shows_labels
        observation.has_shown_labels |= shows_labels
    return go_to(address_of(observation))


@router.post("/marks")
def add_mark(
    db: Database,
    observation: ObserversObservation,
    analysis: ShownAnalysis,
    start_ms: Moment,
    tag: Annotated[Line | None, Form()] = None,
    text: Words = "",
    prompt: PromptNumber = None,
) -> dict[str, Any]:
    with updating(db, observation, Phase.DRAFT):
        mark = Mark(observation_id=observation.id, start_ms=start_ms, tag=tag, text=text, prompt=prompt)
        _require_within(analysis, start_ms)
        _check_moment(observation, mark)
        if _count_moments(db, observation) >= MAX_MOMENTS:
            raise HTTPException(409, _("An observation holds at most {count} moments.", count=MAX_MOMENTS))
        db.add(mark)
    return mark_data(mark)


@router.post("/marks/{mark_id}")
def change_mark(
    db: Database,
    observation: ObserversObservation,
    mark_id: str,
    text: Words = "",
    prompt: PromptNumber = None,
    seen: Seen = "",
) -> dict[str, Any]:
    with updating(db, observation, Phase.DRAFT):
        mark = _unchanged_mark(db, observation, mark_id, seen)
        mark.text, mark.prompt = text, prompt
        _check_moment(observation, mark)
    return mark_data(mark)


@router.post("/marks/{mark_id}/delete", status_code=204)
def delete_mark(db: Database, observation: ObserversObservation, mark_id: str, seen: Seen = "") -> None:
    with updating(db, observation, Phase.DRAFT):
        db.delete(_unchanged_mark(db, observation, mark_id, seen))


@router.post("/ticks", status_code=204)
def tick(
    db: Database,
    observation: ObserversObservation,
    analysis: ShownAnalysis,
    start_ms: Moment,
    tag: Annotated[Line, Form()],
    is_ticked: Annotated[bool, Form()],
) -> None:
    """For the interval that holds `start_ms`."""
    with updating(db, observation, Phase.DRAFT):
        form = form_of(observation)
        if not form.has_intervals or tag not in form.tag_names:
            raise HTTPException(422, _("This form has no such tag."))
        _require_within(analysis, start_ms)
        place = {"observation_id": observation.id, "tag": tag, "start_ms": start_ms - start_ms % INTERVAL_MS}
        db.execute(delete(Mark).filter_by(**place))
        if is_ticked:
            db.add(Mark(**place))


@router.post("/answers")
def answer(
    db: Database, observation: ObserversObservation, prompt: Annotated[int, Form()], text: Words = "", seen: Seen = ""
) -> dict[str, str]:
    """Gives what the next change must send as `seen`."""
    with updating(db, observation, Phase.DRAFT):
        _require_prompt(observation, prompt)
        stored = observation.answers.get(str(prompt), "")
        if text != stored:  # or else it is sent again, because the first reply was lost
            require_unchanged(seen, stored)
            observation.answers = observation.answers | {str(prompt): text}
    return {"seen": fingerprint(text)}


@router.post("/release")
def release(db: Database, observation: ObserversObservation, seen: Seen = "") -> Response:
    with updating(db, observation, Phase.DRAFT):
        if is_empty(observation):
            raise HTTPException(422, _("There is nothing to release yet. Write a note or an answer, or mark a tag."))
        require_unchanged(seen, *draft_state(observation))
        observation.phase, observation.released_at = Phase.RELEASED, time.time()
    return go_to(address_of(observation))


def is_empty(observation: Observation) -> bool:
    return not (observation.marks or any(observation.answers.values()))


def draft_state(observation: Observation) -> tuple[object, ...]:
    """All that a release makes known."""
    return observation.answers, [mark_data(mark) for mark in observation.marks]


def mark_data(mark: Mark) -> dict[str, Any]:
    """For the page's script."""
    shown = {"id": mark.id, "start": mark.start_ms, "tag": mark.tag, "text": mark.text, "prompt": mark.prompt}
    return shown | {"seen": fingerprint(mark.text, mark.prompt)}


def _unchanged_mark(db: Session, observation: Observation, mark_id: str, seen: str) -> Mark:
    mark = db.get(Mark, mark_id) if mark_id.isalnum() else None
    if mark is None or mark.observation_id != observation.id:
        raise HTTPException(404, _("That note has been deleted."))
    require_unchanged(seen, mark.text, mark.prompt)
    return mark


def _check_moment(observation: Observation, mark: Mark) -> None:
    form = form_of(observation)
    if mark.tag is not None and (form.has_intervals or mark.tag not in form.tag_names):
        raise HTTPException(422, _("This form has no such tag."))
    if mark.prompt is not None:
        _require_prompt(observation, mark.prompt)
    elif not mark.tag:
        require_words(mark.text)


def _require_prompt(observation: Observation, number: int) -> None:
    if number not in range(len(form_of(observation).prompts)):
        raise HTTPException(422, _("This form has no such prompt."))


def _require_within(analysis: Analysis, time_ms: FirstRecordingMs) -> None:
    timeline = load_summary(analysis)
    if not 0 <= timeline.first_clock.to_lecture(time_ms) < timeline.duration_ms:
        raise HTTPException(422, _("That moment is not within the lecture."))


def _count_moments(db: Session, observation: Observation) -> int:
    counted = select(func.count()).select_from(Mark).filter_by(observation_id=observation.id)
    return db.scalar(counted.filter_by(tag=None) if form_of(observation).has_intervals else counted) or 0
