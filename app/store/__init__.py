"""The database, the media folder and the queue."""

from dataclasses import dataclass

from celery import Celery
from sqlalchemy import Engine
from sqlalchemy.orm import Session

from app.settings import Settings
from app.store.database import connect
from app.store.files import MediaFolder
from app.store.private_files import make_folder
from app.store.queue import celery_app


@dataclass(frozen=True)
class Store:
    engine: Engine
    media: MediaFolder
    queue: Celery
    lease_seconds: float

    @classmethod
    def open(cls, settings: Settings) -> "Store":
        """Takes the database on trust. Commands begin with `open_installation`, which does not."""
        media = MediaFolder(settings.data / "media")
        for folder in (settings.data, media.root, media.scratch, media.uploads, media.lectures):
            make_folder(folder)
        return cls(connect(settings.database), media, celery_app(settings.broker), settings.lease_seconds)

    def session(self) -> Session:
        return Session(self.engine, expire_on_commit=False)
