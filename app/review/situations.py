"""The changes that people make to a lecture's situations: fewer, more, and names."""

from fastapi import HTTPException
from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from app.review.correcting import store_corrections
from app.store import results
from app.store.tables import Analysis, Lecture, SituationName, StoredCorrection, User
from app.timeline.corrections.applying import with_corrections
from app.timeline.corrections.names import stretches_of
from app.timeline.corrections.situations import count_situations, join_of_most_alike, joined
from app.timeline.labels import SITUATION
from app.timeline.model import Grouping, Timeline
from app.translation import _
from app.web.staleness import fingerprint, require_unchanged


def show_count(db: Session, user: User, analysis: Analysis, count: int, seen: str | None) -> None:
    """Call it inside `correcting`. Lectern's groupings know nothing of corrections, so those are regrouped as shown."""
    lecture, timeline = analysis.lecture, results.load_class(db, analysis)
    if seen is not None:
        require_unchanged(seen, situations_version(timeline))
    if not results.load_class_corrections(db, lecture):
        results.regroup(db, analysis, count)
    elif count < count_situations(timeline):
        _join(db, user, lecture, timeline, count)
    elif count > count_situations(timeline):
        _divide(db, analysis, count)
        if count_situations(results.load_class(db, analysis)) <= count_situations(timeline):
            raise HTTPException(409, _("With your corrections, Lectern finds no situation left to divide."))


def give_name(db: Session, analysis: Analysis, cluster: int, name: str, version: str, seen: str | None) -> None:
    """Call it inside `correcting`. `version` is of the situations that the page showed, and `seen` of this name."""
    timeline = results.load_class(db, analysis)
    situation = next((found for found in timeline.situations if found.cluster == cluster), None)
    if situation is None or version != situations_version(timeline):
        raise HTTPException(409, _("The situations have changed since this page was opened. Reload it and try again."))
    if seen is not None:
        require_unchanged(seen, situation.name)
    db.add(SituationName(lecture_id=analysis.lecture_id, name=name or None, stretches=stretches_of(timeline, cluster)))


def situations_version(timeline: Timeline) -> str:
    """Changes whenever a cluster's number comes to mean other scenes."""
    scenes = timeline.tracks.get(SITUATION.key, [])
    return fingerprint([(scene.start_ms, scene.end_ms, scene.label, scene.cluster) for scene in scenes])


def can_divide(db: Session, analysis: Analysis) -> bool:
    return bool(_joins(db, analysis.lecture) or _finer_groupings(analysis))


def _join(db: Session, user: User, lecture: Lecture, timeline: Timeline, count: int) -> None:
    joins = []
    for _step in range(count_situations(timeline) - count):
        join = join_of_most_alike(timeline)
        timeline = joined(timeline, join)
        joins.append(join.to_correction(timeline.first_clock))
    store_corrections(db, lecture, user, joins)


def _divide(db: Session, analysis: Analysis, count: int) -> None:
    """Takes joins back, the latest first, and then tries Lectern's finer groupings, until `count` situations show."""
    lecture, machine = analysis.lecture, results.machine_class(db, analysis)

    def is_enough(timeline: Timeline) -> bool:
        return count_situations(with_corrections(timeline, results.load_class_corrections(db, lecture))) >= count

    for join_id in _joins(db, lecture):
        db.execute(delete(StoredCorrection).filter_by(id=join_id))
        if is_enough(machine):
            return
    if finer := _finer_groupings(analysis):
        chosen = next((grouping for grouping in finer if is_enough(machine.grouped(grouping))), finer[-1])
        results.regroup(db, analysis, count_situations(chosen))


def _joins(db: Session, lecture: Lecture) -> list[int]:
    """Their ids, the latest first."""
    joins = select(StoredCorrection.id).filter_by(lecture_id=lecture.id, action="join", is_undone=False)
    return list(db.scalars(joins.order_by(StoredCorrection.id.desc())))


def _finer_groupings(analysis: Analysis) -> list[Grouping]:
    shown = count_situations(results.load_summary(analysis))
    return [grouping for grouping in results.load_groupings(analysis) if count_situations(grouping) > shown]
