"""Jobs and their leases. Brokers lose and repeat messages, so the database decides who does what."""

import os
import socket
import time
from typing import TypeVar

from sqlalchemy import ColumnElement, Select, Update, and_, case, delete, exists, func, or_, select, update
from sqlalchemy.orm import Session, aliased

from app.store.tables import Analysis, Job, Lecture, Recording, Removal, State, Step, new_id

MAX_FAILURES = 3
MAX_TRIES = 12  # a restart is no fault of the job in hand, unless that job brings the machine down every time
ENCODING = (Step.TRANSCODE, Step.FALLBACK, Step.RENDER, Step.CLIP)
TURN_MEMORY_SECONDS = 3600  # an owner whose last job began longer ago counts as never served
Query = TypeVar("Query", bound=Select)


def start_analysis(db: Session, lecture: Lecture) -> None:
    """Recordings that are measured already are only labelled again. Those that were refused are tried again."""
    for recording in lecture.recordings:
        recording.refusal = None
    analysis = Analysis(lecture=lecture)
    db.add(Job(analysis=analysis, step=Step.LABEL))
    unmeasured = [recording for recording in lecture.recordings if not recording.is_measured]
    db.add_all(Job(analysis=analysis, recording=recording, step=Step.SURVEY) for recording in unmeasured)
    if lecture.shown is None:
        db.add(Job(analysis=analysis, recording=lecture.recordings[0], step=Step.SKETCH))
    if lecture.is_being_cut:  # anew, since a job that is under way may not know of every recording and stretch
        db.execute(delete(Job).filter_by(step=Step.CUT).where(Job.recording_id.in_(_recordings_of(lecture.id))))
        db.add(Job(recording=lecture.recordings[0], step=Step.CUT))


def _recordings_of(lecture_id: str) -> Select[str]:
    return select(Recording.id).filter_by(lecture_id=lecture_id)


def ask_for_coding(db: Session, analysis: Analysis) -> None:
    """The caller holds the lecture's lock. A job that is under way starts another if it has missed a change."""
    if not analysis.lecture.is_sample and not is_being_coded(db, analysis):  # a sample's labels are its script's
        db.add(Job(analysis=analysis, step=Step.CODE))


def is_being_coded(db: Session, analysis: Analysis) -> bool:
    return db.scalar(select(Job.id).filter_by(analysis_id=analysis.id, step=Step.CODE, state=State.PENDING)) is not None


def lock_lecture(db: Session, lecture_id: str) -> int | None:
    """One change at a time, until the caller commits. Gives its revision, or None if it has been deleted."""
    lock = update(Lecture).filter_by(id=lecture_id).values(revision=Lecture.revision).returning(Lecture.revision)
    return db.scalar(lock, execution_options={"synchronize_session": False})


def count_ready(db: Session) -> int:
    return db.scalar(select(func.count()).where(_is_ready())) or 0


def worker_name(process: int) -> str:
    return f"{socket.gethostname()}:{process}"


def is_hopeless(job: Job) -> bool:
    return job.failures >= MAX_FAILURES or job.tries > MAX_TRIES


def hand_back(db: Session, worker: str) -> None:
    """A worker that was stopped on purpose has not failed, so its tries do not count."""
    db.execute(_release(worker).values(tries=Job.tries - 1))


def record_crash(db: Session, worker: str, process: int) -> None:
    db.execute(_release(worker).filter_by(process=process).values(failures=Job.failures + 1))


def _release(worker: str) -> Update:
    held = update(Job).filter_by(worker=worker, state=State.PENDING).where(Job.lease.is_not(None))
    return held.values(lease=None, leased_until=0)


def claim(db: Session, worker: str, lease_seconds: float) -> Job | None:
    """Lease the most urgent job that is ready. The caller commits."""
    while job_id := db.scalar(_most_urgent(worker)):
        now = time.time()
        taken = {"lease": new_id(), "leased_until": now + lease_seconds, "worker": worker, "process": os.getpid()}
        is_free = and_(Job.id == job_id, Job.state == State.PENDING, Job.leased_until < now)
        take = update(Job).where(is_free).values(**taken, started_at=now, tries=Job.tries + 1, progress=0)
        if job := db.scalar(take.returning(Job)):
            return job
    return None


def update_leased(db: Session, job: Job, **values: object) -> bool:
    """Change a job if its lease is still ours. The row stays locked until the caller commits."""
    change = update(Job).where(Job.id == job.id, Job.lease == job.lease).values(**values).returning(Job.id)
    return db.scalar(change, execution_options={"synchronize_session": False}) is not None


def _is_ready() -> ColumnElement[bool]:
    """Labelling waits for all else of its analysis, and a piece that needs a model waits for that to be fetched.

    Nothing reads a recording until the stretches that were removed are out of it.
    """
    other = aliased(Job)
    is_pending_beside = and_(other.analysis_id == Job.analysis_id, other.id != Job.id, other.state == State.PENDING)
    awaits_others = and_(Job.step == Step.LABEL, exists().where(is_pending_beside))
    awaits_model = exists().where(is_pending_beside, other.step == Step.FETCH, other.model == Job.model)
    uncut = aliased(Recording)
    is_uncut = exists().where(uncut.id == Job.recording_id, Removal.lecture_id == uncut.lecture_id, ~Removal.is_done)
    awaits_cut = and_(Job.step != Step.CUT, is_uncut)
    return and_(Job.state == State.PENDING, Job.leased_until < time.time(), ~awaits_others, ~awaits_model, ~awaits_cut)


def _most_urgent(worker: str) -> Select[str]:
    """Owners take turns, so that nobody waits behind a colleague's whole term.

    An owner's own lectures take turns piece by piece, so a short one does not wait behind a long one. Encoding video
    is slow: it comes last of an owner's jobs, and a worker does one at a time so that it always has room for results.
    """
    other = aliased(Job)
    is_encoding = exists().where(other.worker == worker, other.step.in_(ENCODING), other.leased_until > time.time())
    turns = (
        _with_lectures(select(Lecture.owner_id, func.max(Job.started_at).label("last_at")))
        .where(Job.started_at > time.time() - TURN_MEMORY_SECONDS)
        .group_by(Lecture.owner_id)
        .subquery()
    )
    patience = case((Job.step.in_(ENCODING), 2), (Job.step == Step.MEASURE, 1), else_=0)
    return (
        _with_lectures(select(Job.id))
        .outerjoin(turns, turns.c.owner_id == Lecture.owner_id)
        .where(_is_ready(), or_(Job.step.not_in(ENCODING), ~is_encoding))
        .order_by(func.coalesce(turns.c.last_at, 0), patience, Job.piece, Job.created_at)
        .limit(1)
    )


def _with_lectures(columns: Query) -> Query:
    """Joins each job to its lecture, by way of its analysis or its recording."""
    return (
        columns.select_from(Job)
        .outerjoin(Analysis, Analysis.id == Job.analysis_id)
        .outerjoin(Recording, Recording.id == Job.recording_id)
        .join(Lecture, Lecture.id == func.coalesce(Analysis.lecture_id, Recording.lecture_id))
    )
