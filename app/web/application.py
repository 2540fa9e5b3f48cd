"""Joins the features into one application."""

import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import APIRouter, Depends, FastAPI, Response
from fastapi.staticfiles import StaticFiles
from starlette.types import ASGIApp

from app import ROOT
from app.accounts import routes as accounts
from app.accounts import sso, tokens
from app.admin import routes as admin
from app.api import docs as api_docs
from app.api import routes as api
from app.clips import routes as clips
from app.clips import watching as clip_watching
from app.exports import routes as exports
from app.forms import routes as forms
from app.imports import routes as imports
from app.intake import routes as intake
from app.learning import routes as learning
from app.lectures import areas, media, recordings, upload
from app.lectures import routes as lectures
from app.notes import routes as notes
from app.observations import asking, conversation, drafting
from app.observations import pages as observations
from app.removals import routes as removals
from app.reports import editing_routes as report_editing
from app.reports import routes as reports
from app.review import corrections
from app.review import routes as review
from app.sample import routes as sample
from app.search import routes as search
from app.settings import Settings
from app.sharing import courses, uploaders
from app.sharing import routes as sharing
from app.store import Store
from app.store.sweep import sweep_until
from app.timeline.labels import TRACKS
from app.uploads import tus
from app.uploads.middleware import TusMiddleware
from app.web import health, language
from app.web.errors import add_error_handlers
from app.web.security import MAX_FORM_BYTES, NO_TELEMETRY, SecurityMiddleware, check_csrf

FEATURES = (
    *(accounts, sso, tokens, admin, tus, upload, lectures, recordings, areas, media, review, corrections),
    learning,
    *(clips, clip_watching, removals),
    *(forms, observations, asking, drafting, conversation),
    *(courses, uploaders, intake),
    *(notes, sharing, search, reports, report_editing, exports, imports, sample, api_docs),
)
ROUTERS = [feature.router for feature in FEATURES]
site = APIRouter()


@site.get("/labels.css")
async def label_colours() -> Response:
    labels = (label for track in TRACKS.values() for label in track.labels)
    rules = (f".label-{label.key}{{--label:{label.colour};--label-ink:{label.ink}}}" for label in labels)
    return Response("\n".join(rules), media_type="text/css")


class Application(FastAPI):
    def build_middleware_stack(self) -> ASGIApp:
        """Ours go around FastAPI's own, so that its answers to a crash or too large a body get their headers too."""
        is_https = self.state.settings.address.startswith("https:")
        secured = SecurityMiddleware(super().build_middleware_stack(), is_https)
        return language.LanguageMiddleware(TusMiddleware(secured))


def create_app(settings: Settings) -> FastAPI:
    store = Store.open(settings)

    @asynccontextmanager
    async def sweeping(_app: FastAPI) -> AsyncIterator[None]:
        stop = threading.Event()
        sweeper = threading.Thread(target=sweep_until, args=(stop, store, settings), daemon=True)
        sweeper.start()
        yield
        stop.set()
        sweeper.join()
        store.engine.dispose()

    app = Application(
        openapi_url=None,
        lifespan=sweeping,
        max_body_size=MAX_FORM_BYTES,
        telemetry=NO_TELEMETRY,
    )
    app.state.settings, app.state.store = settings, store
    sso.set_up(app, settings)
    add_error_handlers(app)
    for router in (site, health.router, language.router, *ROUTERS):
        app.include_router(router, dependencies=[Depends(check_csrf)])
    app.include_router(api.api)
    app.mount("/static", StaticFiles(directory=ROOT / "static"))
    return app
