"""The lists of observations, an observation's page in each phase, and its PDF."""

from typing import Any

from fastapi import APIRouter, Request, Response
from sqlalchemy.orm import Session

from app import ROOT
from app.accounts.access import CurrentUser
from app.findings.copus import INTERVAL_MS
from app.forms.catalogue import offered_forms
from app.lectures.access import SeenLecture
from app.lectures.downloads import attachment
from app.observations.access import (
    OBSERVATION,
    ObserversObservation,
    SeenObservation,
    address_of,
    form_of,
    party_of,
    require_phase,
)
from app.observations.content import build_document
from app.observations.conversation import decides_alone
from app.observations.drafting import draft_state, is_empty, mark_data
from app.observations.playback import unlabelled_player_data
from app.observations.standing import list_standings, standing_of, why_someone_is_away
from app.reports.blocks import Lanes
from app.reports.documents import typeset
from app.reports.strips import strips, ticks
from app.reports.turns import PdfTurn
from app.store.results import load_timeline
from app.store.tables import RELEASED_PHASES, Observation, Phase, User, new_id
from app.timeline.model import Timeline
from app.translation import Language, _, current_language, in_language
from app.web.dependencies import Database
from app.web.pages import go_to, page

router = APIRouter()
TEMPLATE = ROOT / "templates/observations/observation.typ"


@router.get("/observations")
def own_observations(request: Request, db: Database, user: CurrentUser) -> Response:
    return page(request, "observations/all.html", standings=list_standings(db, user))


@router.get("/lectures/{lecture_id}/observations")
def lecture_observations(request: Request, db: Database, user: CurrentUser, lecture: SeenLecture) -> Response:
    standings = list_standings(db, user, Observation.lecture_id == lecture.id)
    forms = {form_id: form.for_reader() for form_id, form in offered_forms(db).items()}
    return page(
        request, "observations/lecture.html", lecture=lecture, standings=standings, forms=forms, form_of=form_of
    )


@router.get(OBSERVATION)
def observation_page(request: Request, db: Database, user: CurrentUser, observation: SeenObservation) -> Response:
    values = _about(db, user, observation)
    if observation.is_released:
        values |= _document(db, user, observation)
        values |= {"is_alone": decides_alone(db, user, observation), "form_key": new_id()}
        return page(request, "observations/released.html", 200, **values)
    if observation.phase == Phase.DRAFT and observation.observer_id == user.id:
        return page(request, "observations/desk.html", 200, **values | _desk(db, observation))
    return page(request, "observations/request.html", 200, **values)


@router.get(f"{OBSERVATION}/preview")
def preview(request: Request, db: Database, user: CurrentUser, observation: ObserversObservation) -> Response:
    """The draft as the instructor will read it."""
    values = _about(db, user, observation)
    if observation.phase != Phase.DRAFT:
        return go_to(values["here"])
    values |= _document(db, user, observation) | {"draft": draft_state(observation), "is_empty": is_empty(observation)}
    return page(request, "observations/preview.html", 200, **values)


@router.get(f"{OBSERVATION}/observation.pdf")
def observation_pdf(
    _turn: PdfTurn, db: Database, user: CurrentUser, observation: SeenObservation, language: Language | None = None
) -> Response:
    """For a portfolio, so its times are no links to a server that its readers cannot enter."""
    require_phase(observation, *RELEASED_PHASES)
    timeline = _timeline(db, observation)
    with in_language(language or current_language()):
        document = build_document(observation, user, timeline)
        content = {
            "title": document.title,
            "details": document.details,
            "kind": _("Self-observation") if observation.is_self_observation else _("Peer observation"),
            "footer": _("Lectern · an observation describes, and does not grade"),
            "sections": [*document.sections, *document.replies, *document.next_step],
        }
        pdf = typeset(TEMPLATE, content)
    return Response(pdf, media_type="application/pdf", headers=attachment(observation.lecture, "observation.pdf"))


def _about(db: Session, reader: User, observation: Observation) -> dict[str, Any]:
    standing = standing_of(reader, observation)
    is_over = observation.phase in (Phase.DECLINED, Phase.FINISHED)
    return {
        "observation": observation,
        "lecture": observation.lecture,
        "form": form_of(observation),
        "party": party_of(reader, observation),
        "here": standing.address,
        "standing": standing,
        "absence": None if is_over else why_someone_is_away(db, observation),
    }


def _timeline(db: Session, observation: Observation) -> Timeline:
    """Excluding an area erases the analysis until the next is done. What people wrote can be read meanwhile."""
    if analysis := observation.lecture.shown:
        return load_timeline(db, analysis)
    return Timeline(None, 1 + max((mark.start_ms for mark in observation.marks), default=0))


def _playing(observation: Observation, timeline: Timeline) -> dict[str, Any]:
    analysis = observation.lecture.shown
    return {"player": analysis and unlabelled_player_data(analysis, timeline)}


def _document(db: Session, reader: User, observation: Observation) -> dict[str, Any]:
    timeline = _timeline(db, observation)
    document = build_document(observation, reader, timeline)
    return {"document": document, "link_clock": document.link_clock} | _playing(observation, timeline)


def _desk(db: Session, observation: Observation) -> dict[str, Any]:
    timeline, form = _timeline(db, observation), form_of(observation)
    draft = {
        "address": address_of(observation),
        "marks": [mark_data(mark) for mark in observation.marks],
        "tags": form.tag_names,
        "prompts": form.prompts,
        "interval": INTERVAL_MS if form.has_intervals else None,
    }
    return _playing(observation, timeline) | {
        "draft": draft,
        "lanes": Lanes(strips(timeline), ticks(timeline)) if observation.shows_labels else None,
    }
