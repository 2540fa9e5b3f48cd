"""How far an analysis has come."""

import time
from dataclasses import dataclass

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.lectures.phases import STEPS
from app.store.tables import Analysis, Job, Recording, State, Step
from app.translation import N_, _

FETCHING = N_("Downloading speech recognition for this language (only the first time)")
MIN_SHARE_FOR_ESTIMATE = 0.03


@dataclass(frozen=True)
class Progress:
    stage: str
    done: float
    left_ms: int | None


def progress_of(db: Session, analysis: Analysis) -> Progress:
    jobs = db.scalars(select(Job).filter_by(analysis_id=analysis.id)).all()
    if analysis.lecture.is_being_cut:
        cutting = select(Job.progress).join(Recording).where(Recording.lecture_id == analysis.lecture_id)
        return Progress(_("Erasing the removed stretch"), db.scalar(cutting.where(Job.step == Step.CUT)) or 0, None)
    if not any(job.started_at for job in jobs):
        return Progress(_("Waiting to start"), 0, None)
    if fetching := [job for job in jobs if job.step == Step.FETCH and job.state == State.PENDING]:
        return Progress(_(FETCHING), fetching[0].progress, _time_left(fetching, fetching[0].progress))
    done = 0.0
    for key, step in STEPS.items():
        own = [job for job in jobs if job.step == key]
        share = sum(job.progress if job.state == State.PENDING else 1 for job in own) / len(own) if own else 1
        done += step.share * share
        if any(job.state == State.PENDING for job in own):
            return Progress(_(step.name), done, _time_left(own, share) if key == Step.MEASURE else None)
    return Progress(_("Finishing"), 1, None)


def _time_left(jobs: list[Job], share: float) -> int | None:
    """From this lecture's own pace so far, which takes in the machine and the other lectures in the queue."""
    starts = [job.started_at for job in jobs if job.started_at]
    if not starts or share < MIN_SHARE_FOR_ESTIMATE:
        return None
    seconds = (time.time() - min(starts)) * (1 - share) / share
    unit = 60 if seconds > 90 else 10
    return int(seconds // unit + 1) * unit * 1000


def rendering_progress(db: Session, analysis: Analysis) -> Progress:
    jobs = list(db.scalars(select(Job).filter_by(analysis_id=analysis.id, step=Step.RENDER, state=State.PENDING)))
    done = jobs[0].progress if jobs else 1
    return Progress(_("Making the auto camera’s video"), done, _time_left(jobs, done))
