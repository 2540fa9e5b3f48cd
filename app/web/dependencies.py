"""What routes ask for by type."""

import unicodedata
from collections.abc import Iterator
from typing import Annotated

from fastapi import Depends, Request
from pydantic import AfterValidator, StringConstraints
from sqlalchemy.orm import Session

from app.settings import Settings
from app.store import Store
from app.store.tables import TEXT_LIMIT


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


def one_line(text: str) -> str:
    printable = "".join(" " if unicodedata.category(letter) == "Cc" else letter for letter in text)
    return unicodedata.normalize("NFC", printable).strip()


Line = Annotated[str, StringConstraints(max_length=TEXT_LIMIT), AfterValidator(one_line)]
