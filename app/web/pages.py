"""Renders templates."""

from typing import Any

from fastapi import Request, Response
from fastapi.responses import RedirectResponse
from fastapi.templating import Jinja2Templates
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from app import ROOT, wording
from app.accounts.quota import amount
from app.exports.formats import EXPORTS
from app.findings.statistics import slide_title
from app.languages import language_choices
from app.settings import MAX_HOURS, MAX_PIXELS
from app.store.tables import CANCELLED, TEXT_LIMIT
from app.timeline.labels import LANES, POSTURES, TRACKS, VIEWS
from app.timeline.messages import Message
from app.translation import LANGUAGE_TAGS, LANGUAGES
from app.web.dependencies import PARAGRAPH_LIMIT
from app.web.language import TEMPLATE_FUNCTIONS
from app.web.security import csrf_token, digest
from app.web.staleness import fingerprint

_environment = Environment(
    loader=FileSystemLoader(ROOT / "templates"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
_environment.filters.update(
    clock=wording.clock,
    digest=digest,
    amount=amount,
    day=wording.day,
    slide_title=slide_title,
    lasting=wording.length,
    seconds=wording.seconds,
    percent=wording.percent,
    listed=wording.listed,
    commas=wording.commas,
)
_environment.globals.update(
    TEMPLATE_FUNCTIONS,
    LANGUAGES=LANGUAGES,
    LANGUAGE_TAGS=LANGUAGE_TAGS,
    Message=Message,
    fingerprint=fingerprint,
    TRACKS=TRACKS,
    CANCELLED=CANCELLED,
    MAX_HOURS=MAX_HOURS,
    MAX_PIXELS=MAX_PIXELS,
    LANES=LANES,
    EXPORTS=EXPORTS,
    language_choices=language_choices,
    POSTURES=POSTURES,
    VIEWS=VIEWS,
    TEXT_LIMIT=TEXT_LIMIT,
    PARAGRAPH_LIMIT=PARAGRAPH_LIMIT,
)
_templates = Jinja2Templates(env=_environment)


def page(request: Request, template: str, status: int = 200, **values: Any) -> Response:
    shared = {
        "csrf_token": csrf_token(request),
        "user": getattr(request.state, "user", None),
        "role": getattr(request.state, "role", None),
        "settings": request.app.state.settings,
    }
    return _templates.TemplateResponse(request, template, shared | values, status)


def go_to(path: str) -> Response:
    return RedirectResponse(path, 303)
