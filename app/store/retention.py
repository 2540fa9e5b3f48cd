"""After the retention period a lecture's recordings go, and its timeline and report stay."""

import logging
import time

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from app.store import Store
from app.store.files import remove
from app.store.jobs import lock_lecture
from app.store.results import load_summary
from app.store.tables import Job, Lecture, State

DAY_SECONDS = 86_400
log = logging.getLogger(__name__)


def expire_recordings(store: Store, keep_days: float) -> None:
    is_due = Lecture.created_at < time.time() - keep_days * DAY_SECONDS
    with store.session() as db:
        for lecture in db.scalars(select(Lecture).filter_by(is_expired=False).where(is_due)).all():
            if lock_lecture(db, lecture.id) is not None and lecture.latest.state != State.PENDING:
                _expire(db, store, lecture)
            db.commit()


def _expire(db: Session, store: Store, lecture: Lecture) -> None:
    """Of its pictures only the boards stay, which are in the report and show nobody."""
    db.execute(delete(Job).where(Job.recording_id.in_([recording.id for recording in lecture.recordings])))
    lecture.is_expired = True
    for recording in lecture.recordings:
        recording.has_picture, recording.playback = False, State.DONE
        remove(store.media.recording(recording))
    for analysis in lecture.analyses:
        analysis.rendering = None
        store.media.rendering(analysis).unlink(missing_ok=True)
        for recording in lecture.recordings:
            remove(store.media.measurements(analysis, recording))
        boards = {state.picture for state in load_summary(analysis).board_states} if analysis.summary else set()
        for picture in store.media.pictures(analysis).glob("*"):
            if picture.name not in boards:
                picture.unlink()
    log.info("The recordings of lecture %s have reached the end of their retention", lecture.id)
