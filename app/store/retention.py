"""After the retention period a lecture's recordings go, and its timeline and report stay."""

import logging
import time

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from app.store import Store
from app.store.clips import clips_of, erase_clips
from app.store.erasure import erase_with_commit, finish_erasures
from app.store.jobs import lock_lecture
from app.store.results import load_summary
from app.store.tables import Job, Lecture, State

DAY_SECONDS = 86_400
log = logging.getLogger(__name__)


def expire_recordings(store: Store, keep_days: float) -> None:
    is_due = Lecture.created_at < time.time() - keep_days * DAY_SECONDS
    with store.session() as db:
        for lecture_id in db.scalars(
            select(Lecture.id).filter_by(is_expired=False, is_sample=False).where(is_due)
        ).all():
            db.expire_all()  # what an earlier round loaded may be out of date
            if lock_lecture(db, lecture_id) is None:
                continue
            lecture = db.get_one(Lecture, lecture_id)
            if lecture.latest.state != State.PENDING:
                _expire(db, store, lecture)
            db.commit()
            finish_erasures(store)


def _expire(db: Session, store: Store, lecture: Lecture) -> None:
    """Of its pictures only the boards stay, which are in the report and show nobody."""
    db.execute(delete(Job).where(Job.recording_id.in_([recording.id for recording in lecture.recordings])))
    lecture.is_expired = True
    erase_clips(db, store, clips_of(db, lecture))
    for removal in lecture.removals:
        removal.is_done = True
    for recording in lecture.recordings:
        recording.has_picture, recording.playback, recording.fallback = False, State.DONE, None
        erase_with_commit(db, store, store.media.recording(recording))
    for analysis in lecture.analyses:
        analysis.rendering = None
        boards = {state.picture for state in load_summary(analysis).board_states} if analysis.summary else set()
        pictures = [path for path in store.media.pictures(analysis).glob("*") if path.name not in boards]
        measurements = [store.media.measurements(analysis, recording) for recording in lecture.recordings]
        erase_with_commit(db, store, store.media.rendering(analysis), *measurements, *pictures)
    log.info("The recordings of lecture %s have reached the end of their retention", lecture.id)
