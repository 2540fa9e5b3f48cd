"""What coding a lecture's behaviours takes from the store, and leaves there for later codings."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.store import Store
from app.store.results import load_corrections, load_summary
from app.store.tables import Lecture, StoredCorrection
from app.timeline.labels import BEHAVIOUR
from worker.stages.coding import CodingHistory, coded_spans
from worker.stages.coding.learner import Examples, MoveFeatures

LECTURES_LEARNED_FROM = 12  # the latest: about a term


def read_history(db: Session, store: Store, lecture: Lecture, last_moves: Path | None = None) -> CodingHistory:
    moves = MoveFeatures.load(last_moves) if last_moves and last_moves.exists() else None
    return CodingHistory(load_corrections(db, lecture), list(_examples_elsewhere(db, store, lecture)), moves)


def keep_moves(by_products: Sequence[object], path: Path) -> None:
    for moves in by_products:
        if isinstance(moves, MoveFeatures):
            moves.save(path)


def _examples_elsewhere(db: Session, store: Store, lecture: Lecture) -> Iterator[Examples]:
    """From the owner's other lectures in which people have coded behaviours, the latest first."""
    are_coded = select(StoredCorrection.lecture_id).filter_by(track=BEHAVIOUR.key, is_undone=False)
    others = select(Lecture).where(
        Lecture.owner_id == lecture.owner_id, Lecture.id != lecture.id, Lecture.id.in_(are_coded)
    )
    for other in db.scalars(others.order_by(Lecture.created_at.desc()).limit(LECTURES_LEARNED_FROM)):
        if other.shown and (path := store.media.described_moves(other.shown)).exists():
            coded = coded_spans(load_summary(other.shown), load_corrections(db, other))
            yield Examples.of(MoveFeatures.load(path), coded)
