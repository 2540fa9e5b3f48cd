"""Saves an analysis's result, and loads it with the instructor's changes laid over it."""

from dataclasses import replace

from sqlalchemy import delete, insert, select, update
from sqlalchemy.orm import Session

from app.store.tables import Analysis, MachineSpan, SituationName
from app.timeline.labels import NOT_VISIBLE
from app.timeline.model import GROUPINGS, TIMELINE, Grouping, Result, Timeline
from app.timeline.names import GivenName, with_names

COLUMNS = ("start_ms", "end_ms", "label")


def save_result(db: Session, analysis: Analysis, result: Result) -> None:
    analysis.groupings = GROUPINGS.dump_python(result.groupings, mode="json", exclude_none=True)
    _save_timeline(db, analysis, _as_asked(result, analysis.lecture.situation_count))


def regroup(db: Session, analysis: Analysis, count: int) -> None:
    """Show the grouping that has about `count` situations."""
    db.execute(update(Analysis).where(Analysis.id == analysis.id).values(error=None))  # one regrouping at a time
    analysis.lecture.situation_count = count
    result = Result(_machine_timeline(db, analysis), GROUPINGS.validate_python(analysis.groupings))
    _save_timeline(db, analysis, _as_asked(result, count))


def situation_counts(analysis: Analysis) -> list[int]:
    return [count_situations(grouping) for grouping in GROUPINGS.validate_python(analysis.groupings)]


def count_situations(found: Grouping | Timeline) -> int:
    return sum(situation.label != NOT_VISIBLE.key for situation in found.situations)


def load_timeline(db: Session, analysis: Analysis) -> Timeline:
    rows = db.scalars(select(SituationName).filter_by(lecture_id=analysis.lecture_id).order_by(SituationName.id))
    return with_names(_machine_timeline(db, analysis), [GivenName(row.name, row.stretches) for row in rows])


def _as_asked(result: Result, count: int | None) -> Timeline:
    if count is None or not result.groupings:
        return result.timeline
    return result.timeline.grouped(min(result.groupings, key=lambda option: abs(count_situations(option) - count)))


def _save_timeline(db: Session, analysis: Analysis, timeline: Timeline) -> None:
    analysis.duration_ms = timeline.duration_ms
    analysis.summary = replace(timeline, tracks={track: [] for track in timeline.tracks}).to_json()
    rows = [
        {"analysis_id": analysis.id, "track": track} | {name: span.pop(name) for name in COLUMNS} | {"details": span}
        for track, spans in timeline.to_json()["tracks"].items()
        for span in spans
    ]
    db.execute(delete(MachineSpan).filter_by(analysis_id=analysis.id))
    if rows:
        db.execute(insert(MachineSpan), rows)


def _machine_timeline(db: Session, analysis: Analysis) -> Timeline:
    span = MachineSpan
    rows = select(span.track, span.start_ms, span.end_ms, span.label, span.details).filter_by(analysis_id=analysis.id)
    tracks: dict[str, list[dict]] = {track: [] for track in analysis.summary["tracks"]}
    for track, start_ms, end_ms, label, details in db.execute(rows.order_by(span.start_ms)):
        tracks[track].append({"start_ms": start_ms, "end_ms": end_ms, "label": label} | details)
    return TIMELINE.validate_python(analysis.summary | {"tracks": tracks})
