"""The database, the media folder and the queue."""

from dataclasses import dataclass

from celery import Celery
from sqlalchemy import Engine
from sqlalchemy.orm import Session

from app.settings import Settings
from app.store.database import connect
from app.store.files import MediaFolder
from app.store.queue import celery_app


@dataclass(frozen=True)
class Store:
    engine: Engine
    media: MediaFolder
    queue: Celery
    lease_seconds: float

    @classmethod
    def open(cls, settings: Settings) -> "Store":
        media = MediaFolder(settings.data / "media")
        for folder in (settings.data, media.root, media.scratch, media.uploads, media.lectures):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        return cls(connect(settings.database), media, celery_app(settings.broker), settings.lease_seconds)

    def session(self) -> Session:
        return Session(self.engine, expire_on_commit=False)
