"""What the commands share: settings, start-up steps, progress bars, and errors in one line."""

import logging
import os
import socket
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NoReturn

import typer
from pydantic import ValidationError
from rich.console import Console
from rich.progress import BarColumn, Progress, TaskID, TaskProgressColumn, TimeRemainingColumn

from app.settings import Settings
from worker.models.catalogue import starting_models
from worker.models.files import Model, ModelUnavailable, fetch_models

if TYPE_CHECKING:
    from app.store import Store

WITHOUT_NETWORK = "Without a network, set LECTERN_MODELS to a folder filled by `lectern fetch-models`."
BAD_INPUT, BAD_SURROUNDINGS = 2, 1


def fail(message: str, status: int = BAD_INPUT) -> NoReturn:
    typer.echo(message, err=True)
    raise typer.Exit(status)


def progress_bars() -> Progress:
    columns = ("{task.description}", BarColumn(), TaskProgressColumn(), TimeRemainingColumn(elapsed_when_finished=True))
    return Progress(*columns, console=Console(stderr=True))


def start_logging() -> None:
    """Lectern's own lines name jobs and lectures by id, and never hold a title, a name or an address."""
    logging.basicConfig(format="%(asctime)s %(levelname)s %(name)s: %(message)s", level=logging.WARNING)
    for package in ("app", "worker"):
        logging.getLogger(package).setLevel(logging.INFO)


def load_settings(**options: Any) -> Settings:
    """Options on the command line outrank the environment."""
    try:
        return Settings(**{name: value for name, value in options.items() if value is not None})
    except ValidationError as error:
        first = error.errors()[0]
        fail(f"The setting {next(iter(first['loc']), 'for single sign-on')} is not valid: {first['msg']}.")


def ensure_models(settings: Settings, models: Sequence[Model] | None = None) -> None:
    """Those that most lectures need, unless others are named."""
    try:
        with progress_bars() as bars:
            fetch_with_bars(settings, models or starting_models(settings.speech_model), bars)
    except (ModelUnavailable, OSError) as error:
        fail(f"{error}\n{WITHOUT_NETWORK}", BAD_SURROUNDINGS)


def fetch_with_bars(settings: Settings, models: Sequence[Model], bars: Progress) -> None:
    tasks: dict[str, TaskID] = {}

    def show(name: str, done: float) -> None:
        if name not in tasks:
            tasks[name] = bars.add_task(name, total=1)
            bars.console.print(f"Fetching {name} (once)", highlight=False)  # a log shows no bars until they end
        bars.update(tasks[name], completed=done)

    fetch_models(settings.models, models, show)


def open_store(settings: Settings, despite_doubt: bool = False) -> "Store":
    """Ends the command unless the database is the data folder's own."""
    from alembic.util import CommandError
    from sqlalchemy.exc import ArgumentError, DatabaseError

    from app.store.installation import WrongDatabase, open_installation

    try:
        return open_installation(settings, despite_doubt)
    except WrongDatabase as error:
        fail(str(error))
    except OSError as error:
        fail(f"The data folder {settings.data} cannot be used: {error.strerror}.", BAD_SURROUNDINGS)
    except (ArgumentError, DatabaseError) as error:
        fail(f"The database cannot be opened: {str(error).splitlines()[0]}", BAD_SURROUNDINGS)
    except CommandError as error:
        fail(f"The database seems to be that of a later version of Lectern: {error}", BAD_SURROUNDINGS)


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else error
        fail(
            f"Cannot listen on {host}:{port}: {cause}. Try another --port or --host.",
            BAD_SURROUNDINGS,
        )
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
