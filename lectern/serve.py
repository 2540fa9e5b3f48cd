"""`lectern serve`: the web server, and a worker beside it."""

import gc
import socket
from contextlib import nullcontext, suppress

import typer
import uvicorn

from app.accounts.service import invite_first_account
from app.settings import Settings
from app.store import Store
from app.store.installation import in_use
from app.store.queue import wake_workers
from app.web.application import create_app
from lectern.terminal import ensure_models, listen, open_store, start_logging
from lectern.work import working


def run_server(settings: Settings, with_worker: bool) -> None:
    start_logging()
    listener = listen(settings.host, settings.port)
    store = open_store(settings, despite_doubt=True)
    with in_use(store.media):
        _serve(settings, store, listener, with_worker)


def _serve(settings: Settings, store: Store, listener: socket.socket, with_worker: bool) -> None:
    if with_worker:
        ensure_models(settings)
    with store.session() as db, db.begin():
        token = invite_first_account(db)
    wake_workers(store.queue, 1)  # also creates the embedded queue, before two processes race to
    store.engine.dispose()

    # No access log: addresses hold invitation tokens and lectures' titles.
    config = uvicorn.Config(create_app(settings), log_level="warning", access_log=False, timeout_graceful_shutdown=3)
    gc.freeze()  # or each full collection, which a long lecture's page sets off, walks all that was imported
    typer.echo(f"Lectern is at {settings.address} and keeps its data in {settings.data}")
    if token:
        typer.echo(f"Create the first account with this one-time link:\n\n    {settings.address}/join/{token}\n")
    # Once it has stopped, uvicorn raises the signal again.
    with suppress(KeyboardInterrupt), working(settings, store) if with_worker else nullcontext():
        uvicorn.Server(config).run([listener])
