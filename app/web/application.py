"""Joins the features into one application."""

import os
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import APIRouter, Depends, FastAPI, HTTPException, Response
from fastapi.staticfiles import StaticFiles
from sqlalchemy import select

from app import ROOT
from app.accounts import routes as accounts
from app.accounts import sso, tokens
from app.admin import routes as admin
from app.api import docs as api_docs
from app.api import routes as api
from app.exports import routes as exports
from app.imports import routes as imports
from app.lectures import areas, media, recordings, upload
from app.lectures import routes as lectures
from app.notes import routes as notes
from app.reports import routes as reports
from app.review import corrections
from app.review import routes as review
from app.search import routes as search
from app.settings import Settings
from app.sharing import routes as sharing
from app.store import Store
from app.store.sweep import sweep_until
from app.timeline.labels import TRACKS
from app.uploads import tus
from app.web.dependencies import Database, Storage
from app.web.errors import add_error_handlers
from app.web.security import MAX_FORM_BYTES, SecurityMiddleware, check_csrf

FEATURES = (
    *(accounts, sso, tokens, admin, tus, upload, lectures, recordings, areas, media, review, corrections),
    *(notes, sharing, search, reports, exports, imports, api_docs),
)
ROUTERS = [feature.router for feature in FEATURES]
site = APIRouter()


@site.get("/healthz")
def health(db: Database, store: Storage) -> dict[str, str]:
    db.execute(select(1))
    if not os.access(store.media.lectures, os.W_OK):
        raise HTTPException(503, "The data folder cannot be written to.")
    return {"status": "ok"}


@site.get("/labels.css")
async def label_colours() -> Response:
    labels = (label for track in TRACKS.values() for label in track.labels)
    rules = (f".label-{label.key}{{--label:{label.colour};--label-ink:{label.ink}}}" for label in labels)
    return Response("\n".join(rules), media_type="text/css")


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

    app = FastAPI(
        openapi_url=None,
        lifespan=sweeping,
        max_body_size=MAX_FORM_BYTES,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    app.state.settings, app.state.store = settings, store
    sso.set_up(app, settings)
    app.add_middleware(SecurityMiddleware, is_https=settings.address.startswith("https:"))
    add_error_handlers(app)
    for router in (site, *ROUTERS):
        app.include_router(router, dependencies=[Depends(check_csrf)])
    app.include_router(api.api)
    app.mount("/static", StaticFiles(directory=ROOT / "static"))
    return app
