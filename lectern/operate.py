"""The operator's commands: back up, restore, move the database, reset a password, and check the set-up."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import typer
from kombu.exceptions import OperationalError
from sqlalchemy.exc import SQLAlchemyError

from app.accounts.service import AccountError, find_user, set_password
from app.settings import Settings
from app.store import Store, backups, copying
from app.store.database import connect
from app.store.installation import folder_id
from app.store.queue import reach_queue
from lectern.terminal import BAD_SURROUNDINGS, fail, open_store


@contextmanager
def explaining() -> Iterator[None]:
    try:
        yield
    except (copying.CannotCopy, AccountError) as error:
        fail(str(error))
    except OSError as error:
        fail(f"{error.filename or 'A file'}: {error.strerror}.", BAD_SURROUNDINGS)
    except SQLAlchemyError as error:
        fail(f"The database cannot be used: {str(error).splitlines()[0]}", BAD_SURROUNDINGS)
    except OperationalError as error:
        fail(f"The queue cannot be reached: {error}", BAD_SURROUNDINGS)


def back_up(settings: Settings, folder: Path) -> None:
    with explaining():
        count = backups.back_up(open_existing(settings), folder)
    typer.echo(f"Backed up {_lectures(count)} in {folder}")


def restore(settings: Settings, folder: Path) -> None:
    with explaining():
        count = backups.restore(folder, settings, open_store(settings))
    typer.echo(f"Restored {_lectures(count)}")


def move_database(settings: Settings, url: str) -> None:
    with explaining():
        count = copying.move_database(settings, open_existing(settings), connect(url))
    typer.echo(f"Copied {_lectures(count)}. Set LECTERN_DATABASE_URL to the new database, and start Lectern.")


def reset_password(settings: Settings, email: str) -> None:
    with explaining(), open_existing(settings).session() as db, db.begin():
        if (user := find_user(db, email)) is None:
            fail(f"There is no account for {email}.")
        set_password(db, user, typer.prompt("New password", hide_input=True, confirmation_prompt=True))
    typer.echo(f"The password of {email} is changed.")


def check(settings: Settings) -> None:
    store = open_store(settings)
    with explaining(), tempfile.TemporaryFile(dir=store.media.root), reach_queue(store.queue):
        typer.echo("The database, the queue and the data folder can be used.")


def open_existing(settings: Settings) -> Store:
    """A mistyped folder or a forgotten database would otherwise give an empty copy, and no error."""
    if not (settings.data / "media").is_dir():
        fail(f"{settings.data} is not a Lectern data folder. Name it with --data.")
    store = open_store(settings)
    if folder_id(settings.data) is None:
        fail("The database has no accounts. Set LECTERN_DATABASE_URL as it is set for the server.")
    return store


def _lectures(count: int) -> str:
    return "1 lecture" if count == 1 else f"{count} lectures"
