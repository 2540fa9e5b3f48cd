"""The next steps of earlier observations that a lecture's report picks up."""

from sqlalchemy import select, tuple_
from sqlalchemy.orm import Session

from app import wording
from app.observations.access import is_party
from app.observations.content import day_of, next_step_credit
from app.reports.blocks import Cell
from app.store.tables import Lecture, Observation, Phase, User
from app.translation import _


def next_steps_for(db: Session, reader: User, lecture: Lecture) -> list[Cell]:
    """Only of observations in which the reader took part, and which they can still open.

    A step goes to the course's next lecture. If that was given before the step was agreed, it also goes to the first
    lecture afterwards, which is the first chance to try it. Lectures without a course count as one course.
    """
    is_earlier = (
        Lecture.owner_id == lecture.owner_id,
        Lecture.course_key == lecture.course_key,
        ~Lecture.is_sample,
        tuple_(Lecture.date, Lecture.created_at) < (lecture.date, lecture.created_at),
    )
    previous = db.scalar(
        select(Lecture).where(*is_earlier).order_by(Lecture.date.desc(), Lecture.created_at.desc()).limit(1)
    )
    if previous is None or lecture.is_sample:
        return []
    finished = select(Observation).filter_by(phase=Phase.FINISHED).join(Observation.lecture)
    return [
        _step(observation)
        for observation in db.scalars(finished.where(*is_earlier, is_party(reader)).order_by(Observation.finished_at))
        if observation.lecture_id == previous.id or previous.date <= day_of(observation.finished_at or 0) < lecture.date
    ]


def _step(observation: Observation) -> Cell:
    lecture = observation.lecture
    source = _("From the observation of “{title}”, {date}.", title=lecture.title, date=wording.day(lecture.date))
    return Cell(observation.next_step, wording.sentences([source, next_step_credit(observation)]))
