"""`lectern serve`: the web server, and a worker beside it."""

import os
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
from lectern.terminal import BAD_SURROUNDINGS, ensure_models, fail, open_store, start_logging
from lectern.work import working


def run_server(settings: Settings, with_worker: bool) -> None:
    start_logging()
    listener = _listen(settings)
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
    typer.echo(f"Lectern is at {settings.address} and keeps its data in {settings.data}")
    if token:
        typer.echo(f"Create the first account with this one-time link:\n\n    {settings.address}/join/{token}\n")
    # Once it has stopped, uvicorn raises the signal again.
    with suppress(KeyboardInterrupt), working(settings, store) if with_worker else nullcontext():
        uvicorn.Server(config).run([listener])


def _listen(settings: Settings) -> socket.socket:
    family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
    try:
        listener = socket.create_server((settings.host, settings.port), family=family)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else error
        fail(
            f"Cannot listen on {settings.host}:{settings.port}: {cause}. Try another --port or --host.",
            BAD_SURROUNDINGS,
        )
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
