"""The folder of --out: the recorded parts, and a ledger of each broadcast's parts, blanks and links."""

import datetime
import secrets
import threading
import time
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from filelock import FileLock, Timeout
from pydantic import BaseModel, Field, ValidationError

from app.store.private_files import make_folder, write_bytes, write_text
from app.timeline.model import Box
from app.web.security import new_token
from worker.live.addresses import CannotBroadcast, cause_of
from worker.media.pictures import COVER_SIDE, fit_within, jpeg

LEDGER = "broadcasts.json"
VIEW_QUALITY = 90  # of 100: the landmarks of a plain wall must survive
RESUME_SECONDS = 30 * 60  # after a crash, within which a new start continues the same broadcast


class Place(NamedTuple):
    """A moment of a broadcast's recording."""

    part: int  # its index
    time_ms: int


START = Place(0, 0)


class Blank(BaseModel):
    """An area that is blanked in the recording from `since` to `until`, or to its end."""

    id: str = Field(default_factory=lambda: secrets.token_hex(8))
    box: Box
    view: str | None = None  # the name of a picture from the air in which it lies at `box`
    since: Place = START
    until: Place | None = None


class Entry(BaseModel):
    """One broadcast."""

    started: datetime.datetime = Field(default_factory=lambda: datetime.datetime.now().astimezone())
    parts: list[str] = []  # file names
    blanks: list[Blank] = []
    is_paused: bool = False
    has_ended: bool = False
    port: int = 0
    watch_key: str = Field(default_factory=new_token)
    operator_key: str = Field(default_factory=new_token)
    lecture: str | None = None  # its address, once it has been sent

    @property
    def standing_blanks(self) -> list[Blank]:
        return [blank for blank in self.blanks if blank.until is None]


class _Ledger(BaseModel):
    format: int = 1
    broadcasts: list[Entry] = []


class BroadcastFolder:
    """Held by one command at a time, until it is closed."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock, self._saving = FileLock(path / ".lock", blocking=False), threading.Lock()
        self._unsaved_views: dict[str, bytes] = {}  # by file name
        try:
            make_folder(path)
            self._lock.acquire()
            exists = (path / LEDGER).exists()
            self._ledger = _Ledger.model_validate_json((path / LEDGER).read_bytes()) if exists else _Ledger()
        except Timeout:
            raise CannotBroadcast(f"Another broadcast is using {path}.") from None
        except OSError as error:
            raise CannotBroadcast(f"The folder {path} cannot be used: {cause_of(error)}.") from None
        except ValidationError:
            raise CannotBroadcast(f"{path / LEDGER} is damaged, so what was blanked there is not known.") from None

    def close(self) -> None:
        self._lock.release()

    @property
    def unsent(self) -> list[Entry]:
        return [entry for entry in self._ledger.broadcasts if entry.parts and not entry.lecture]

    def begin(self) -> Entry:
        """The broadcast that a crash has just cut off, or else a new one with the blanks that were left standing."""
        last = self._ledger.broadcasts[-1] if self._ledger.broadcasts else Entry(has_ended=True)
        if not (last.has_ended or last.lecture) and time.time() - self._touched_at(last) < RESUME_SECONDS:
            return last
        standing = [Blank(box=blank.box, view=blank.view) for blank in last.standing_blanks]
        self._ledger.broadcasts.append(Entry(blanks=standing))
        return self._ledger.broadcasts[-1]

    def new_part(self, extension: str) -> Path:
        """Under a name that no file has, and that no earlier broadcast had."""
        names = [name for other in self._ledger.broadcasts for name in other.parts]
        taken = {Path(name).stem for name in names} | {path.stem for path in self.path.glob("wide-*")}
        number = len(names) + 1
        while f"wide-{number:04}" in taken:
            number += 1
        return self.path / f"wide-{number:04}.{extension}"

    def keep_view(self, blank: Blank, picture: np.ndarray) -> None:
        """By which the blank's place in the room is found again after a restart, and when the recording is sent."""
        blank.view = f"blank-{blank.id}.jpg"
        self._unsaved_views[blank.view] = jpeg(fit_within(picture, COVER_SIDE), VIEW_QUALITY)

    def view_of(self, blank: Blank) -> np.ndarray | None:
        if not (blank.view and (self.path / blank.view).is_file()):
            return None
        return cv2.imread(str(self.path / blank.view), cv2.IMREAD_COLOR_RGB)

    def save(self) -> None:
        with self._saving:
            for name in list(self._unsaved_views):
                write_bytes(self.path / name, self._unsaved_views[name])
                del self._unsaved_views[name]
            write_text(self.path / LEDGER, self._ledger.model_dump_json(indent=1))

    def _touched_at(self, entry: Entry) -> float:
        paths = [self.path / name for name in (LEDGER, *entry.parts)]
        return max(path.stat().st_mtime for path in paths if path.exists())
