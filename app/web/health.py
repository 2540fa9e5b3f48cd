"""Whether the server can do its work: the database answers, and the data folder takes what is written to it."""

import shutil
import tempfile
from pathlib import Path

from fastapi import APIRouter, HTTPException
from sqlalchemy import select

from app.web.dependencies import Config, Database, Storage

LEAST_FREE_BYTES = 5 * 10**6  # SQLite's log alone grows to 4 MB between checkpoints
PROBE_BYTES = 4096  # a whole block, because some file systems keep less than that beside the file's name
router = APIRouter()


@router.get("/healthz")
def health(db: Database, store: Storage, settings: Config) -> dict[str, str]:
    db.execute(select(1))
    for folder in (settings.data, store.media.lectures):  # the media may lie on a disk of their own
        _require_room(folder)
    return {"status": "ok"}


def _require_room(folder: Path) -> None:
    try:
        # Only a write shows a quota, a lack of inodes or a disk that has turned read-only.
        with tempfile.TemporaryFile(dir=folder) as probe:
            probe.write(bytes(PROBE_BYTES))
    except OSError as error:
        raise HTTPException(503, f"The data folder cannot be written to: {error.strerror}.") from None
    if shutil.disk_usage(folder).free < LEAST_FREE_BYTES:
        raise HTTPException(503, "The data folder’s disk is full.")
