"""What people have written about a stretch, which may quote it, and so goes with it."""

from dataclasses import dataclass

from sqlalchemy import ColumnElement, delete, func, or_, select, update
from sqlalchemy.orm import Session

from app.imports.coding import CODED, EDITS, Coded
from app.imports.mapping import list_choices
from app.store.tables import Import, Lecture, Mark, Observation, ReportEdit, StoredCorrection, StoredNote
from app.timeline.clocks import FirstRecordingMs
from app.timeline.labels import TRANSCRIPT, WORDED
from app.wording import folded


@dataclass(frozen=True)
class Writings:
    db: Session
    lecture: Lecture
    start_ms: FirstRecordingMs
    end_ms: FirstRecordingMs

    def count_notes(self) -> int:
        return self.db.scalar(select(func.count()).where(self._are_notes())) or 0

    def erase(self) -> None:
        """The caller holds the lecture's lock, and commits."""
        db, lecture = self.db, self.lecture
        db.execute(delete(StoredNote).where(self._are_notes()))
        lecture.notes_revision += 1
        db.execute(delete(ReportEdit).filter_by(lecture_id=lecture.id).where(self._is_within(ReportEdit.start_ms)))
        self._erase_corrected_words()
        self._erase_marks()
        for coding in db.scalars(select(Import).filter_by(lecture_id=lecture.id)):
            self._erase_rows(coding)

    def _is_within(self, time_ms: object) -> ColumnElement[bool]:
        return func.coalesce(time_ms, self.end_ms).between(self.start_ms, self.end_ms - 1)

    def _are_notes(self) -> ColumnElement[bool]:
        """Those that touch the stretch, with their replies."""
        note = StoredNote
        touches = or_(self._is_within(note.start_ms), (note.start_ms < self.end_ms) & (note.end_ms > self.start_ms))
        threads = select(note.id).filter_by(lecture_id=self.lecture.id, parent_id=None).where(touches).correlate(None)
        return or_(note.id.in_(threads), note.parent_id.in_(threads))

    def _erase_corrected_words(self) -> None:
        """Those that were undone too."""
        row, worded = StoredCorrection, [track.key for track in (TRANSCRIPT, *WORDED)]
        of_words = delete(row).filter_by(lecture_id=self.lecture.id).where(row.track.in_(worded), row.text.is_not(None))
        self.db.execute(of_words.where(row.start_ms < self.end_ms, row.end_ms > self.start_ms))

    def _erase_marks(self) -> None:
        """An observer's tag stays without its note, since it may stand for a whole interval."""
        observations = select(Observation.id).filter_by(lecture_id=self.lecture.id)
        are_within = Mark.observation_id.in_(observations) & self._is_within(Mark.start_ms)
        self.db.execute(delete(Mark).where(are_within, Mark.tag.is_(None)))
        self.db.execute(update(Mark).where(are_within).values(text="", prompt=None))

    def _erase_rows(self, coding: Import) -> None:
        """A row that touches the stretch stays only if it is a code, which shows in that it is used elsewhere too."""
        rows, edits = CODED.validate_python(coding.rows), EDITS.validate_python(coding.edits)
        elsewhere = {(row.tier, folded(row.value)) for row in rows if not self._touches(row)}

        def stays(row: Coded | None) -> bool:
            return (
                row is None or not self._touches(row) or (not row.text and (row.tier, folded(row.value)) in elsewhere)
            )

        choices = zip(list_choices(rows), coding.targets, strict=True)
        targets = {(choice.tier, choice.value): target for choice, target in choices}
        kept = list(filter(stays, rows))
        coding.rows = CODED.dump_python(kept)
        coding.targets = [targets.get((choice.tier, choice.value), "") for choice in list_choices(kept)]
        coding.edits = EDITS.dump_python(edits and [edit for edit in edits if stays(edit.before) and stays(edit.after)])

    def _touches(self, row: Coded) -> bool:
        return row.start_ms < self.end_ms and row.end_ms > self.start_ms
