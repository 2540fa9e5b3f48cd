"""What is learned from corrections of the class. It holds times and labels: the figures stay in the analyses."""

from sqlalchemy import JSON
from sqlalchemy.orm import Mapped, mapped_column, relationship

from app.store.tables.base import Table, part_of, random_key, written_by
from app.store.tables.lectures import Lecture
from app.timeline.clocks import FirstRecordingMs


class Offer(Table):
    """An offer to apply a correction of a situation to the moments that are like it."""

    __tablename__ = "offers"
    id: Mapped[str] = random_key()
    lecture_id: Mapped[str] = part_of("lectures")
    author_id: Mapped[str | None] = written_by()  # of the correction, who alone may accept
    start_ms: Mapped[FirstRecordingMs]
    end_ms: Mapped[FirstRecordingMs]
    old_label: Mapped[str]  # Lectern's
    label: Mapped[str]
    corrected_in: Mapped[int]  # the correction's revision
    accepted_in: Mapped[int | None]  # the revision of the corrections that accepting it made
    lecture: Mapped[Lecture] = relationship()


class CarriedChange(Table):
    """What an accepted offer changes in a later lecture. It goes with either lecture."""

    __tablename__ = "carried_changes"
    id: Mapped[int] = mapped_column(primary_key=True)
    offer_id: Mapped[str] = part_of("offers")
    lecture_id: Mapped[str] = part_of("lectures")
    stretches: Mapped[list[tuple[FirstRecordingMs, FirstRecordingMs]]] = mapped_column(JSON)
    is_undone: Mapped[bool] = mapped_column(default=False)
    offer: Mapped[Offer] = relationship(lazy="joined")
    lecture: Mapped[Lecture] = relationship()
