"""Backing up and restoring. A backup is a data folder of its own, with an SQLite database and a list of its files."""

import json
import shutil
import tempfile
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from alembic.util import CommandError
from pydantic import TypeAdapter, ValidationError
from sqlalchemy import Engine, select
from sqlalchemy.exc import DatabaseError
from sqlalchemy.orm import Session, selectinload

from app.settings import SQLITE_NAME, Settings
from app.store import Store
from app.store.copying import CannotCopy, copy_database, require_empty
from app.store.database import connect, migrate, remove_sqlite
from app.store.evidence import read_database
from app.store.files import MediaFolder, remove
from app.store.installation import tie
from app.store.private_files import PRIVATE_FOLDER, Mirror, make_folder, write_text
from app.store.tables import Analysis, Clip, Lecture, Recording, State

FILE_LIST = "files.json"
SNAPSHOT_TRIES = 8  # each takes seconds, and only a deletion within those spoils it
PAUSE_SECONDS = 0.5  # for a deletion that has removed its files to commit
NAMED_FILES = 3  # in a message


def back_up(store: Store, folder: Path) -> int:
    """Safe while the server runs. Gives the number of lectures, and raises unless the backup is whole."""
    if folder.exists() and any(folder.iterdir()):
        raise CannotCopy(f"{folder} is not empty.")
    if folder.resolve().is_relative_to(store.media.root.resolve()):
        raise CannotCopy(f"{folder} lies inside the folder that it would copy.")
    make_folder(folder)
    with suppress(PermissionError):  # somebody else's mount point; what is put in it is private all the same
        folder.chmod(PRIVATE_FOLDER)
    try:
        count, lacking = _write_backup(store, folder)
    except BaseException:
        _empty(folder)
        raise
    if lacking:
        raise CannotCopy(
            f"The backup is not whole, because in {store.media.lectures} {_describe(lacking)}. All else is in {folder}."
        )
    return count


def restore(folder: Path, settings: Settings, store: Store) -> int:
    """Gives the number of lectures. Nothing is restored from a backup that is not whole."""
    if not (folder / SQLITE_NAME).is_file():
        raise CannotCopy(f"{folder} is no finished backup: it has no {SQLITE_NAME}.")
    require_empty(store.engine)
    lectures = MediaFolder(folder / "media").lectures
    with _migrated_copy(folder / SQLITE_NAME, store.media.root) as backup:
        for sizes in (_needed_files(backup), _listed_files(folder)):
            if lacking := _lacking(lectures, sizes):
                raise CannotCopy(f"Nothing was restored, because in {lectures} {_describe(lacking)}.")
        tie(settings.data, store.engine)  # first, or an interrupted restore's files would look like a stranger's
        Mirror(lectures, store.media.lectures).update()
        return len(copy_database(backup, store.engine))


def _write_backup(store: Store, folder: Path) -> tuple[int, list[Path]]:
    """Gives the number of lectures, and the files that the data folder itself lacks."""
    mirror = Mirror(store.media.lectures, MediaFolder(folder / "media").lectures)
    mirror.update()  # the long part comes first, so that little can change between a snapshot and its files
    unfinished = folder / "unfinished.db"
    lacked_before = None
    for _ in range(SNAPSHOT_TRIES):
        remove_sqlite(unfinished)
        with _opened(unfinished) as snapshot:
            lectures = copy_database(store.engine, snapshot)
            needed = _needed_files(snapshot)
            tie(folder, snapshot)
        mirror.update()
        is_current = needed.keys() <= _needed_files(store.engine).keys()
        lacking = _lacking(mirror.target, needed)
        if is_current and lacking in ([], lacked_before):
            break
        lacked_before = lacking
        time.sleep(PAUSE_SECONDS)
    else:
        raise CannotCopy("Lectures kept being deleted or replaced, so no backup was made. Try again.")

    for name in list(mirror.copied):
        if name.parts[0] not in lectures:
            mirror.drop(name)
    sizes = {name.as_posix(): (mirror.target / name).stat().st_size for name in mirror.copied}
    write_text(folder / FILE_LIST, json.dumps(sizes, indent=0))
    unfinished.rename(folder / SQLITE_NAME)
    return len(lectures), lacking


def _needed_files(engine: Engine) -> dict[Path, int | None]:
    """The least size of each file that the database promises. An analysis's folder, which may be empty, has None."""
    media = MediaFolder(Path())
    needed: dict[Path, int | None] = {}
    with Session(engine) as db:
        kept = select(Recording).join(Lecture).where(~Lecture.is_expired).options(selectinload(Recording.files))
        for recording in db.scalars(kept):
            if recording.files:
                is_changing = recording.lecture.is_being_cut  # a file may have shrunk before its row says so
                sizes = (1 if is_changing else file.size for file in recording.files)
                needed.update(zip(media.originals(recording), sizes, strict=True))
            if recording.playback == State.DONE:
                needed[media.playback(recording)] = 1
        for clip in db.scalars(select(Clip).filter_by(state=State.DONE)):
            needed[media.clip(clip)] = clip.size
        for analysis in db.scalars(select(Analysis)):
            needed[media.analysis(analysis)] = None
            if analysis.rendering == State.DONE:
                needed[media.rendering(analysis)] = 1
    return {path.relative_to(media.lectures): size for path, size in needed.items()}


def _listed_files(folder: Path) -> dict[Path, int]:
    """Backups made by versions up to 0.2 have no list."""
    try:
        return TypeAdapter(dict[Path, int]).validate_json((folder / FILE_LIST).read_bytes())
    except FileNotFoundError:
        return {}
    except ValidationError:
        raise CannotCopy(f"Nothing was restored, because {folder / FILE_LIST} is damaged.") from None


def _lacking(lectures: Path, sizes: Mapping[Path, int | None]) -> list[Path]:
    def is_whole(path: Path, size: int) -> bool:
        return path.is_file() and path.stat().st_size >= size

    return sorted(name for name, size in sizes.items() if size is not None and not is_whole(lectures / name, size))


def _describe(lacking: list[Path]) -> str:
    names = ", ".join(map(str, lacking[:NAMED_FILES]))
    more = " and others" if len(lacking) > NAMED_FILES else ""
    files = "1 file is" if len(lacking) == 1 else f"{len(lacking)} files are"
    return f"{files} missing or cut short: {names}{more}"


@contextmanager
def _migrated_copy(file: Path, scratch_parent: Path) -> Iterator[Engine]:
    """An older backup is migrated, but not in place."""
    with tempfile.TemporaryDirectory(dir=scratch_parent) as scratch:
        for part in (file, file.with_name(f"{file.name}-wal")):
            if part.exists():
                shutil.copyfile(part, Path(scratch, part.name))
        with _opened(Path(scratch, file.name)) as backup:
            if not _is_sound(backup):
                raise CannotCopy(f"Nothing was restored, because {file} is damaged.")
            try:
                migrate(backup)
            except CommandError:
                raise CannotCopy(f"Nothing was restored, because a later version of Lectern made {file}.") from None
            yield backup


def _is_sound(engine: Engine) -> bool:
    try:
        with engine.connect() as connection:
            return connection.exec_driver_sql("PRAGMA quick_check").scalar() == "ok" and read_database(engine).exists
    except DatabaseError:
        return False


@contextmanager
def _opened(file: Path) -> Iterator[Engine]:
    engine = connect(f"sqlite:///{file}")
    try:
        yield engine
    finally:
        engine.dispose()


def _empty(folder: Path) -> None:
    """Leaves nothing of a failed backup to fill the disk, or to be taken for a good one."""
    remove(folder / "media")
    for file in folder.iterdir():
        file.unlink()
