"""The operator's commands: back up, restore, move the database, and check the set-up."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import typer
from kombu.exceptions import OperationalError
from sqlalchemy.exc import SQLAlchemyError

from app.store import Store, copying
from app.store.database import connect
from app.timeline.wording import counted
from lectern.terminal import BAD_SURROUNDINGS, fail, load_settings, open_store


@contextmanager
def _explaining() -> Iterator[None]:
    try:
        yield
    except copying.CannotCopy as error:
        fail(str(error))
    except OSError as error:
        fail(f"{error.filename or 'A file'}: {error.strerror}.", BAD_SURROUNDINGS)
    except (SQLAlchemyError, OperationalError) as error:
        fail(f"The database or the queue cannot be used: {str(error).splitlines()[0]}", BAD_SURROUNDINGS)


def back_up(data: Path | None, folder: Path) -> None:
    with _explaining():
        typer.echo(f"Backed up {counted(copying.back_up(_existing(data), folder), 'lecture')} in {folder}")


def restore(data: Path | None, folder: Path) -> None:
    with _explaining():
        typer.echo(f"Restored {counted(copying.restore(folder, open_store(load_settings(data=data))), 'lecture')}")


def move_database(data: Path | None, url: str) -> None:
    with _explaining():
        count = len(copying.copy_database(_existing(data).engine, connect(url)))
    typer.echo(f"Copied {counted(count, 'lecture')}. Set LECTERN_DATABASE_URL to the new database, and start Lectern.")


def check(data: Path | None) -> None:
    store = open_store(load_settings(data=data))
    with (
        _explaining(),
        tempfile.TemporaryFile(dir=store.media.root),
        store.queue.connection_for_write(connect_timeout=5) as queue,
    ):
        queue.ensure_connection(max_retries=0)
    typer.echo("The database, the queue and the data folder can be used.")


def _existing(data: Path | None) -> Store:
    """A mistyped folder would otherwise give an empty copy, and no error."""
    settings = load_settings(data=data)
    if not (settings.data / "media").is_dir():
        fail(f"{settings.data} is not a Lectern data folder. Name it with --data.")
    return open_store(settings)
