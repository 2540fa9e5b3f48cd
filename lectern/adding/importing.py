"""Makes a lecture of files that have settled. They go the way of an upload, and so meet the same limits."""

import enum
import os
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from fastapi import HTTPException
from sqlalchemy import delete
from sqlalchemy.orm import Session

from app.captions import MAX_BYTES
from app.intake.names import title_of
from app.lectures.captions import CaptionsFile
from app.lectures.reanalysis import reanalysing
from app.settings import Settings
from app.store import Store
from app.store.erasure import erase_with_commit
from app.store.known_files import is_outgrown, recognise, remember
from app.store.tables import TEXT_LIMIT, Job, KnownFile, Lecture, Recording, State, Upload, User, new_id
from app.store.uploads import lock_uploads
from app.uploads import finishing, receiving
from app.web.errors import is_disk_full
from lectern.adding.cut_copies import CutLectures
from lectern.adding.dating import date_of
from lectern.adding.finding import Found, readable
from lectern.adding.settling import signature
from worker.media.probe import NotARecording, probe
from worker.media.source import Source

CUT_OFF = "it is cut short, or still being copied. If no more will come, upload it through the page."
GROWN = (
    "it has grown since it was added. Its lecture has been cut or has other files, so it was left as it is and "
    "lacks the end. Upload the file through the page to have all of it."
)
COPY_OF_CUT = (
    "it has the sound of the lecture of {date}, from which a stretch has been removed. "
    "If it is meant to be another lecture, upload it through the page."
)
GROWN_AFTER_DELETION = (
    "its beginning was added before, and has been deleted since. Upload the file through the page to have all of it."
)


class Verdict(enum.Enum):
    ADDED = enum.auto()
    UPDATED = enum.auto()
    PASSED_OVER = enum.auto()  # and nothing is amiss
    UNUSABLE = enum.auto()
    POSTPONED = enum.auto()  # the same file may go in later, once there is room


@dataclass(frozen=True)
class Outcome:
    path: Path
    verdict: Verdict
    text: str  # the cause, or what was done


class StillChanging(Exception):
    """A file was written to while it was read."""


class Refused(Exception):
    """With the cause."""


class PassedOver(Exception):
    """With the cause."""


@dataclass(frozen=True)
class Importer:
    store: Store
    settings: Settings
    owner_id: str
    course: str

    @cached_property
    def _cut_lectures(self) -> CutLectures:
        return CutLectures(self.store.media, self.owner_id)

    def take(self, found: Found) -> list[Outcome]:
        """Raises StillChanging, and then has added nothing."""
        first = found.parts[0]
        try:
            with self.store.session() as db:
                return list(self._take(db, found))
        except finishing.AddedBefore:
            return [Outcome(first, Verdict.PASSED_OVER, "it has just been added in another way.")]
        except NotARecording as error:
            return [Outcome(first, Verdict.UNUSABLE, str(error).removeprefix(f"{readable(first.name)}: "))]
        except PassedOver as error:
            return [Outcome(first, Verdict.PASSED_OVER, str(error))]
        except Refused as error:
            return [Outcome(first, Verdict.UNUSABLE, str(error))]
        except HTTPException as error:
            return [Outcome(first, Verdict.POSTPONED, error.detail)]
        except OSError as error:
            cause = "the server’s disk is full." if is_disk_full(error) else f"it cannot be copied: {error.strerror}."
            return [Outcome(first, Verdict.POSTPONED, cause)]

    def _take(self, db: Session, found: Found) -> Iterator[Outcome]:
        for part in found.parts:
            if known := recognise(db, self.owner_id, part):
                yield from self._follow_up(db, found, part, known)
                return
        first = found.parts[0]
        captions, problems = _read_captions(found.captions)
        with self._copied(db, found.parts) as uploads:
            date, source = date_of(first)
            title = title_of(readable(first.name))
            lecture = Lecture(id=new_id(), owner_id=self.owner_id, title=title, course=self.course, date=date)
            upload_ids = [upload.id for upload in uploads]
            finishing.finish(
                db, self.store, self.settings, self._owner(db), lecture, upload_ids, captions, must_be_new=True
            )
        with_captions = f", with captions from {captions.name}" if captions else ""
        yield Outcome(first, Verdict.ADDED, f"{date}, by {source}{with_captions}.")
        yield from problems

    def _follow_up(self, db: Session, found: Found, path: Path, known: KnownFile) -> Iterator[Outcome]:
        """A recording that was added before may since have grown, or have got captions."""
        has_grown = path.stat().st_size > known.size
        if known.file is None:
            cause = GROWN_AFTER_DELETION if has_grown else "it was added before, and has been deleted since."
            yield Outcome(path, Verdict.PASSED_OVER, cause)
            return
        recording = db.get_one(Recording, known.file.recording_id)
        outcomes = []
        if has_grown and not (recording.lecture.is_expired or is_outgrown(db, known)):
            self._lengthen(db, recording, known, path)
            outcomes.append(Outcome(path, Verdict.UPDATED, "it had grown, and its lecture now has all of it."))
        is_whole_recording = len(recording.files) == len(found.parts)
        if found.captions and is_whole_recording and _lacks_captions(recording, known):
            outcomes += self._add_captions(db, recording, known, found.captions)
        yield from outcomes or [Outcome(path, Verdict.PASSED_OVER, "it was added before.")]

    def _add_captions(self, db: Session, recording: Recording, known: KnownFile, path: Path) -> list[Outcome]:
        captions, problems = _read_captions(path)
        if captions is None:
            return problems
        with reanalysing(db, self.store, recording.lecture):
            db.refresh(known)
            if not _lacks_captions(recording, known):
                raise StillChanging
            captions.give_to(recording)
        return [Outcome(path, Verdict.UPDATED, f"these captions are now those of {recording.name}.")]

    def _lengthen(self, db: Session, recording: Recording, known: KnownFile, path: Path) -> None:
        """A recorder had paused for longer than Lectern waits. Times stay as they are, since the start does."""
        lecture, original = recording.lecture, self.store.media.originals(recording)[0]
        self._require_untouched(recording)
        with self._copied(db, (path,)) as [upload]:
            lock_uploads(db)
            with reanalysing(db, self.store, lecture):
                self._require_untouched(recording)
                db.execute(delete(Job).filter_by(recording_id=recording.id))
                erase_with_commit(db, self.store, self.store.media.fallback(recording))
                recording.is_measured, recording.playback, recording.fallback = False, State.PENDING, None
                recording.files[0].size = upload.size
                remember(db, self.owner_id, recording.files[0], self.store.media.upload(upload), known.takes_captions)
                db.flush()
                self.store.media.upload(upload).replace(original)

    def _require_untouched(self, recording: Recording) -> None:
        """Above all, what the owner has cut out must not come back."""
        lecture = recording.lecture
        if lecture.removals or len(lecture.recordings) > 1 or len(recording.files) > 1:
            raise Refused(GROWN)

    @contextmanager
    def _copied(self, db: Session, paths: tuple[Path, ...]) -> Iterator[list[Upload]]:
        """Whole uploads of these files. Room is claimed before they are read, and whatever is left over is freed."""
        before = list(map(signature, paths))
        names = [readable(path.name)[:TEXT_LIMIT] for path in paths]
        with ExitStack() as cleanup:
            uploads = []
            for path, name in zip(paths, names, strict=True):
                uploads.append(
                    receiving.begin(db, self.store, self.settings, self._owner(db), name, path.stat().st_size)
                )
                cleanup.callback(receiving.discard, db, self.store, uploads[-1].id)
            self._require_usable(db, probe(paths, names))
            for path, upload in zip(paths, uploads, strict=True):
                _copy(path, self.store.media.upload(upload))
            if list(map(signature, paths)) != before:
                raise StillChanging
            yield uploads

    def _require_usable(self, db: Session, source: Source) -> None:
        if any(warning.key == "cut_off" for warning in source.media.warnings):
            raise Refused(CUT_OFF)
        if lecture := self._cut_lectures.copied_by(db, source):
            raise PassedOver(COPY_OF_CUT.format(date=lecture.date))

    def _owner(self, db: Session) -> User:
        return db.get_one(User, self.owner_id)


def _lacks_captions(recording: Recording, known: KnownFile) -> bool:
    """Captions would bring back the words of a stretch that has been cut out."""
    lecture = recording.lecture
    return recording.captions_name is None and known.takes_captions and not (lecture.is_expired or lecture.removals)


def _read_captions(path: Path | None) -> tuple[CaptionsFile | None, list[Outcome]]:
    """Bad captions do not hold their recording back."""
    if path is None:
        return None, []
    name = readable(path.name)
    try:
        with path.open("rb") as file:
            return CaptionsFile.read(file.read(MAX_BYTES + 1), name), []
    except HTTPException as error:
        return None, [Outcome(path, Verdict.UNUSABLE, error.detail.removeprefix(f"{name}: "))]
    except OSError as error:
        return None, [Outcome(path, Verdict.UNUSABLE, f"it cannot be read: {error.strerror}.")]


def _copy(source: Path, target: Path) -> None:
    """Never a link: cutting a stretch out of the lecture, or the recorder's next take, would change both."""
    shutil.copyfile(source, target)
    with target.open("rb") as file:
        os.fsync(file.fileno())
