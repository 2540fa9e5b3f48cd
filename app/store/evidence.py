"""Whether a database and a data folder that share no id belong together, judged by what each holds.

Versions up to 0.2 stored no id. Their folders may hold an SQLite file that is empty or out of date, beside the
recordings of a database that is elsewhere.
"""

import enum
from dataclasses import dataclass, field
from pathlib import Path

from sqlalchemy import Engine, inspect, select

from app.settings import SQLITE_NAME, Settings
from app.store.database import connect, sqlite_file
from app.store.files import MediaFolder
from app.store.tables import Installation, Lecture, User


class Verdict(enum.Enum):
    BELONGS = enum.auto()
    FOREIGN = enum.auto()
    UNUSED = enum.auto()  # both are empty, but the folder's accounts may be in another database
    DOUBTFUL = enum.auto()  # the folder's own SQLite file, which the recordings have moved on from


@dataclass(frozen=True)
class DatabaseContents:
    exists: bool = False
    id: str | None = None
    has_folder: bool = False
    accounts: frozenset[str] = frozenset()
    lectures: dict[str, float] = field(default_factory=dict)  # when each was made, by id


def read_database(engine: Engine) -> DatabaseContents:
    """Of a database of any version. It is neither created nor migrated, since it may be somebody else's."""
    file = sqlite_file(engine)
    if file and not file.exists():
        return DatabaseContents()
    with engine.connect() as connection:
        tables = inspect(connection).get_table_names()
        if Lecture.__tablename__ not in tables:
            return DatabaseContents()
        accounts = frozenset(connection.scalars(select(User.id)))
        lectures = dict(connection.execute(select(Lecture.id, Lecture.created_at)).all())
        if Installation.__tablename__ not in tables:
            return DatabaseContents(exists=True, accounts=accounts, lectures=lectures)
        own_id, has_folder = connection.execute(select(Installation.id, Installation.has_folder)).one()
        return DatabaseContents(True, own_id, has_folder, accounts, lectures)


def judge(settings: Settings, engine: Engine, folder_id: str | None) -> Verdict:
    """Whether `engine` is the database of the data folder, whose id file holds `folder_id`."""
    database = read_database(engine)
    if folder_id is not None and database.id == folder_id:
        return Verdict.BELONGS
    media = MediaFolder(settings.data / "media")
    stored = {folder.name: folder for folder in media.lectures.glob("*/")}
    is_inside = sqlite_file(engine) == (settings.data / SQLITE_NAME).resolve()
    rival = DatabaseContents() if is_inside else _read_own_file(settings.data)

    if folder_id is not None:
        # An SQLite file that 0.2 moved away from looks current until a lecture is added or deleted. So it may have
        # been adopted, and yields to the copy that was made of it.
        may_be_copy = rival.id == folder_id and not database.has_folder and sqlite_file(engine) is None
        is_copy = may_be_copy and bool(database.accounts & rival.accounts)
        return Verdict.BELONGS if is_copy and _outranks(database, rival, stored) else Verdict.FOREIGN
    if rival.accounts and not _outranks(database, rival, stored):
        return Verdict.FOREIGN
    if is_inside and not settings.database_url:
        return _judge_default(database, stored, is_folder_used=media.lectures.exists())
    if is_inside and database.accounts:
        return Verdict.BELONGS  # the operator has named it
    return _judge_named(database, stored, is_folder_used=media.lectures.exists())


def _judge_default(database: DatabaseContents, stored: dict[str, Path], is_folder_used: bool) -> Verdict:
    """The folder's own SQLite file, which is also what an operator gets who forgets to name the real database."""
    if not is_folder_used:
        return Verdict.FOREIGN if database.lectures else Verdict.BELONGS
    if not database.accounts:
        return Verdict.FOREIGN if stored or not database.exists else Verdict.UNUSED
    unknown = [folder for name, folder in stored.items() if name not in database.lectures]
    if any(any(folder.glob("analysis-*")) for folder in unknown):
        return Verdict.FOREIGN
    # An upload that failed leaves an unknown folder too, and a deletion that failed leaves a row.
    last_upload = max(database.lectures.values(), default=0)
    has_later_upload = any(folder.stat().st_mtime > last_upload for folder in unknown)
    has_lost_lecture = not database.lectures.keys() <= stored.keys()
    return Verdict.DOUBTFUL if has_later_upload or has_lost_lecture else Verdict.BELONGS


def _judge_named(database: DatabaseContents, stored: dict[str, Path], is_folder_used: bool) -> Verdict:
    if database.lectures.keys() & stored.keys():
        return Verdict.BELONGS
    has_analyses = any(any(folder.glob("analysis-*")) for folder in stored.values())
    if database.lectures or database.has_folder or has_analyses:
        return Verdict.FOREIGN
    if stored:
        return Verdict.DOUBTFUL if database.accounts else Verdict.FOREIGN
    if database.accounts:
        return Verdict.BELONGS if is_folder_used else Verdict.FOREIGN
    return Verdict.UNUSED if is_folder_used else Verdict.BELONGS


def _outranks(database: DatabaseContents, rival: DatabaseContents, stored: dict[str, Path]) -> bool:
    """Whether `database` describes the stored lectures better than `rival`, or as well while being a copy of it."""
    misses = len(database.lectures.keys() ^ stored.keys())
    rival_misses = len(rival.lectures.keys() ^ stored.keys())
    if misses == rival_misses:
        return bool(database.accounts & rival.accounts)
    return misses < rival_misses and bool(database.accounts)


def _read_own_file(data: Path) -> DatabaseContents:
    engine = connect(f"sqlite:///{data / SQLITE_NAME}")
    try:
        return read_database(engine)
    finally:
        engine.dispose()
