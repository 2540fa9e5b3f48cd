"""What an instructor grants a colleague beyond one lecture, and what keeps a recording from being added twice."""

from sqlalchemy import BigInteger, ForeignKey, String
from sqlalchemy.orm import Mapped, backref, mapped_column, relationship

from app.store.tables.accounts import User
from app.store.tables.base import Table, part_of, random_key
from app.store.tables.lectures import RecordingFile, Role


def _account_key(index: bool = False) -> Mapped[str]:
    return mapped_column(ForeignKey("users.id", ondelete="CASCADE"), primary_key=True, index=index)


class CourseShare(Table):
    """Lets a colleague into whichever of an owner's lectures are in a course, for as long as they are in it."""

    __tablename__ = "course_shares"
    owner_id: Mapped[str] = _account_key()
    course_key: Mapped[str] = mapped_column(primary_key=True)
    user_id: Mapped[str] = _account_key(index=True)
    course: Mapped[str]  # its name, since it may have no lecture yet
    role: Mapped[Role]
    owner: Mapped[User] = relationship(
        foreign_keys=owner_id, backref=backref("course_shares", viewonly=True), viewonly=True
    )
    user: Mapped[User] = relationship(foreign_keys=user_id, lazy="joined", viewonly=True)


class Uploader(Table):
    """A colleague who may upload on an owner's behalf."""

    __tablename__ = "uploaders"
    owner_id: Mapped[str] = _account_key()
    user_id: Mapped[str] = _account_key(index=True)


class SentLecture(Table):
    """Who uploaded a lecture on its owner's behalf. It gives them no access."""

    __tablename__ = "sent_lectures"
    lecture_id: Mapped[str] = mapped_column(ForeignKey("lectures.id", ondelete="CASCADE"), primary_key=True)
    sender_id: Mapped[str] = part_of("users")
    sender: Mapped[User] = relationship(lazy="joined", viewonly=True)


class KnownFile(Table):
    """A file that an owner has or once had. It outlasts its lecture, so it holds no name, path, date or content."""

    __tablename__ = "known_files"
    id: Mapped[str] = random_key()
    owner_id: Mapped[str] = part_of("users")
    file_id: Mapped[str | None] = mapped_column(ForeignKey("recording_files.id", ondelete="SET NULL"), index=True)
    size: Mapped[int] = mapped_column(BigInteger)
    opening: Mapped[str] = mapped_column(String(64), index=True)  # a hash of its first bytes
    fingerprint: Mapped[str] = mapped_column(String(64))
    takes_captions: Mapped[bool] = mapped_column(default=True)  # until its owner has removed some
    file: Mapped[RecordingFile | None] = relationship(viewonly=True)
