"""Joins the features into one application."""

import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import APIRouter, Depends, FastAPI, Response
from fastapi.staticfiles import StaticFiles
from sqlalchemy import select

from app import ROOT
from app.accounts import routes as accounts
from app.exports import routes as exports
from app.lectures import media, recordings, upload
from app.lectures import routes as lectures
from app.reports import routes as reports
from app.review import routes as review
from app.settings import Settings
from app.store import Store
from app.store.sweep import sweep_until
from app.timeline.labels import TRACKS
from app.web.dependencies import Database
from app.web.errors import add_error_handlers
from app.web.security import MAX_FORM_BYTES, SecurityMiddleware, check_csrf

ROUTERS = [feature.router for feature in (accounts, upload, lectures, recordings, media, review, reports, exports)]
site = APIRouter()


@site.get("/healthz")
def health(db: Database) -> dict[str, str]:
    db.execute(select(1))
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
        sweeper = threading.Thread(target=sweep_until, args=(stop, store), daemon=True)
        sweeper.start()
        yield
        stop.set()
        sweeper.join()
        store.engine.dispose()

    app = FastAPI(
        openapi_url=None,
        lifespan=sweeping,
        dependencies=[Depends(check_csrf)],
        max_body_size=MAX_FORM_BYTES,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    app.state.settings, app.state.store = settings, store
    app.add_middleware(SecurityMiddleware, is_https=settings.address.startswith("https:"))
    add_error_handlers(app)
    for router in (site, *ROUTERS):
        app.include_router(router)
    app.mount("/static", StaticFiles(directory=ROOT / "static"))
    return app
