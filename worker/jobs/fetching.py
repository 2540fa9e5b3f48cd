"""A model that only some lectures need is fetched by a job of its own, for which the pieces that need it wait."""

import errno
import logging

from sqlalchemy import Select, select

from app.store.tables import Job, State, Step
from worker.jobs.steps import Work
from worker.models.files import Model, ModelUnavailable
from worker.models.loading import ModelNeeded

log = logging.getLogger(__name__)


def fetch(work: Work) -> None:
    assert work.job.model is not None
    state = State.DONE
    try:
        work.models.fetch_one(work.job.model, work.lease.report)
    except (ModelUnavailable, OSError) as error:
        if isinstance(error, OSError) and error.errno not in (errno.EROFS, errno.EACCES):
            raise
        log.warning("%s. Without a network, fill LECTERN_MODELS with `lectern fetch-models`.", error)
        state = State.FAILED
    with work.lease.ending(state=state):
        pass


def ask_once(work: Work, model: Model) -> bool:
    """For `Models.on_missing`. Once fetching has failed, this analysis goes on without the model."""
    with work.store.session() as db:
        if db.scalar(_fetching(work, model.name, State.FAILED)):
            return False
    raise ModelNeeded(model.name)


def wait_for(work: Work, name: str) -> None:
    """Leaves the job pending."""
    with work.lease.ending(model=name) as (db, job):
        if not db.scalar(_fetching(work, name, State.PENDING)):
            db.add(Job(analysis_id=job.analysis_id, step=Step.FETCH, model=name))


def _fetching(work: Work, name: str, state: State) -> Select[str]:
    return select(Job.id).filter_by(analysis_id=work.job.analysis_id, step=Step.FETCH, model=name, state=state)
