"""What coding a lecture's behaviours reads from the store: corrections, its own and other lectures'."""

from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.store import Store
from app.store.results import load_corrections, load_summary
from app.store.tables import Lecture, StoredCorrection
from app.timeline.corrections.applying import Correction
from app.timeline.labels import BEHAVIOUR
from app.timeline.model import Timeline
from worker.models.loading import Models
from worker.stages.coding import code_behaviours, coded_spans
from worker.stages.coding.learner import Examples, MoveFeatures

DESCRIBED = "moves.npz"
LECTURES_LEARNED_FROM = 12


@dataclass(frozen=True)
class Coding:
    revision: int  # of the lecture, when these were read
    corrections: list[Correction]
    elsewhere: list[Examples]

    @classmethod
    def read(cls, db: Session, store: Store, lecture: Lecture) -> "Coding":
        is_coded = select(StoredCorrection.lecture_id).filter_by(track=BEHAVIOUR.key, is_undone=False)
        others = select(Lecture).where(
            Lecture.owner_id == lecture.owner_id, Lecture.id != lecture.id, Lecture.id.in_(is_coded)
        )
        elsewhere = []
        for other in db.scalars(others.order_by(Lecture.created_at.desc()).limit(LECTURES_LEARNED_FROM)):
            if other.shown and (path := store.media.described_moves(other.shown)).exists():
                coded = coded_spans(load_summary(other.shown), load_corrections(db, other))
                elsewhere.append(Examples.of(MoveFeatures.load(path), coded))
        return cls(lecture.revision, load_corrections(db, lecture), elsewhere)

    def apply(
        self,
        timeline: Timeline,
        folders: list[Path],
        models: Models,
        scratch: Path,
        remembered: MoveFeatures | None = None,
    ) -> Timeline:
        """Leaves in `scratch` what later lectures need to learn from this one."""
        timeline, described = code_behaviours(timeline, folders, models, self.corrections, self.elsewhere, remembered)
        if described:
            described.save(scratch / DESCRIBED)
        return timeline
