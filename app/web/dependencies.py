"""What routes ask for by type."""

from collections.abc import Awaitable, Callable, Iterator
from typing import Annotated

from fastapi import Depends, HTTPException, Query, Request
from pydantic import AfterValidator, Field, StringConstraints
from sqlalchemy.orm import Session

from app.settings import Settings
from app.store import Store
from app.store.tables import TEXT_LIMIT
from app.timeline.clocks import LectureMs
from app.translation import _
from app.wording import one_line

PARAGRAPH_LIMIT = 4000  # characters: a page of text


async def _settings(request: Request) -> Settings:
    return request.app.state.settings


async def _store(request: Request) -> Store:
    return request.app.state.store


Config = Annotated[Settings, Depends(_settings)]
Storage = Annotated[Store, Depends(_store)]


def _database(store: Storage) -> Iterator[Session]:
    with store.session() as db:
        yield db


# Closed before the response is sent, so that a playing video holds no connection.
Database = Annotated[Session, Depends(_database, scope="function")]


def _site_address(request: Request, settings: Config) -> str:
    return str(settings.public_url or request.base_url).rstrip("/")


SiteAddress = Annotated[str, Depends(_site_address)]


Line = Annotated[str, StringConstraints(max_length=TEXT_LIMIT), AfterValidator(one_line)]
Filename = Annotated[str, Query(min_length=1, max_length=1000), AfterValidator(one_line)]
Time = Annotated[LectureMs, Field(ge=0, le=10**8)]


def _lines(text: str) -> str:
    return "\n".join(map(one_line, text.splitlines())).strip()


Paragraph = Annotated[str, StringConstraints(max_length=PARAGRAPH_LIMIT), AfterValidator(_lines)]


def require_words(text: str) -> None:
    if not text:
        raise HTTPException(422, _("Write something first."))


def small_file(limit: int) -> Callable[..., Awaitable[bytes]]:
    """The request's body. Ask for it after the lecture, so that a stranger's is not read."""

    async def read(request: Request, filename: Filename) -> bytes:
        if int(request.headers.get("Content-Length", 0)) > limit:
            raise HTTPException(
                413,
                _("{name} is larger than the limit of {limit} MB for such files.", name=filename, limit=limit // 10**6),
            )
        return await request.body()

    return read
