"""Saves an analysis's result, and loads it with the instructor's changes laid over it."""

from collections.abc import Collection, Iterable
from dataclasses import fields, replace
from typing import Any

from sqlalchemy import delete, func, insert, select, update
from sqlalchemy.orm import Session

from app.findings.digest import DIGEST, Digest
from app.store.tables import Analysis, CarriedChange, Lecture, MachineSpan, Removal, SituationName, StoredCorrection
from app.timeline.corrections.applying import Correction, corrected, with_corrections
from app.timeline.corrections.names import GivenName, with_names
from app.timeline.corrections.situations import count_situations
from app.timeline.labels import SITUATION, SLIDES, TOPIC, TRANSCRIPT
from app.timeline.model import GROUPINGS, TIMELINE, Grouping, Result, Timeline
from app.timeline.removing import with_removed, without_removed_spans
from app.wording import folded

COLUMNS = ("start_ms", "end_ms", "label")
# `Timeline.first_ms` as a column, for those that need nothing else of a summary. A timeline may have no recordings.
FIRST_MS = func.coalesce(Analysis.summary[("recordings", 0, "start_ms")].as_integer(), 0)


def save_result(db: Session, analysis: Analysis, result: Result) -> None:
    analysis.groupings = GROUPINGS.dump_python(result.groupings, mode="json", exclude_none=True)
    _renew_sentence_fixes(db, analysis.lecture_id)
    save_timeline(db, analysis, _as_asked(result, analysis.lecture.situation_count))


def regroup(db: Session, analysis: Analysis, count: int) -> None:
    """Shows the grouping that has about `count` situations. The caller holds the lock, and refreshes the digest."""
    analysis.lecture.situation_count = count
    timeline = without_removed_spans(_as_asked(Result(machine_class(db, analysis), load_groupings(analysis)), count))
    analysis.summary = _summary_of(timeline, [*analysis.summary["tracks"], *timeline.tracks])
    db.execute(delete(MachineSpan).filter_by(analysis_id=analysis.id, track=SITUATION.key))
    _insert_spans(db, analysis, timeline)


def load_groupings(analysis: Analysis) -> list[Grouping]:
    """From the fewest situations to the most."""
    return GROUPINGS.validate_python(analysis.groupings)


def load_timeline(db: Session, analysis: Analysis) -> Timeline:
    return _named(db, analysis, corrected(machine_timeline(db, analysis), load_corrections(db, analysis.lecture)))


def load_class(db: Session, analysis: Analysis) -> Timeline:
    """The timeline with the class's situations as its only track, which depend on no other."""
    timeline = with_corrections(machine_class(db, analysis), load_class_corrections(db, analysis.lecture))
    return _named(db, analysis, without_removed_spans(timeline))


def _named(db: Session, analysis: Analysis, timeline: Timeline) -> Timeline:
    rows = db.scalars(select(SituationName).filter_by(lecture_id=analysis.lecture_id).order_by(SituationName.id))
    return with_names(timeline, [GivenName(row.name, row.stretches) for row in rows])


def load_class_corrections(db: Session, lecture: Lecture) -> list[Correction]:
    return [correction for correction in load_corrections(db, lecture) if correction.track == SITUATION.key]


def load_corrections(db: Session, lecture: Lecture) -> list[Correction]:
    columns = [getattr(StoredCorrection, field.name) for field in fields(Correction)]
    in_force = select(*columns).filter_by(lecture_id=lecture.id, is_undone=False)
    own = [Correction(*row) for row in db.execute(in_force.order_by(StoredCorrection.id))]
    return [*_carried(db, lecture), *own]


def _carried(db: Session, lecture: Lecture) -> list[Correction]:
    """From earlier lectures. They come first, so that they never cover what a person has said of this one."""
    changes = select(CarriedChange).filter_by(lecture_id=lecture.id, is_undone=False).order_by(CarriedChange.id)
    return [
        Correction(SITUATION.key, start_ms, end_ms, change.offer.label, action="carry")
        for change in db.scalars(changes)
        for start_ms, end_ms in change.stretches
    ]


def load_summary(analysis: Analysis) -> Timeline:
    """The timeline without its spans."""
    return TIMELINE.validate_python(analysis.summary)


def _renew_sentence_fixes(db: Session, lecture_id: str) -> None:
    """A painted fix repeats the words of a sentence that is timed otherwise, as those of a new analysis may be."""
    fixes = update(StoredCorrection).filter_by(lecture_id=lecture_id, track=TRANSCRIPT.key, action="paint")
    db.execute(fixes.values(action="assign"))


def _as_asked(result: Result, count: int | None) -> Timeline:
    if count is None or not result.groupings:
        return result.timeline
    return result.timeline.grouped(min(result.groupings, key=lambda option: abs(count_situations(option) - count)))


def save_timeline(db: Session, analysis: Analysis, timeline: Timeline) -> None:
    for removal in db.scalars(select(Removal).filter_by(lecture_id=analysis.lecture_id)):
        timeline = with_removed(timeline, *map(timeline.first_clock.to_lecture, (removal.start_ms, removal.end_ms)))
    analysis.duration_ms = timeline.duration_ms
    analysis.summary = _summary_of(timeline, timeline.tracks)
    db.execute(delete(MachineSpan).filter_by(analysis_id=analysis.id))
    _insert_spans(db, analysis, timeline)
    refresh_digest(db, analysis)


def _summary_of(timeline: Timeline, tracks: Iterable[str]) -> dict[str, Any]:
    return replace(timeline, tracks={track: [] for track in tracks}).to_stored()


def _insert_spans(db: Session, analysis: Analysis, timeline: Timeline) -> None:
    rows = []
    for track, spans in timeline.to_stored()["tracks"].items():
        for span in spans:
            columns = {name: span.pop(name) for name in COLUMNS}
            rows.append({"analysis_id": analysis.id, "track": track, **columns, "details": span})
    if rows:
        db.execute(insert(MachineSpan), rows)


def refresh_digest(db: Session, analysis: Analysis) -> None:
    timeline = load_timeline(db, analysis)
    kinds = ((TRANSCRIPT, "Speech"), (SLIDES, "Slide"), (TOPIC, "Topic"))
    analysis.passages = [
        (span.start_ms, kind, span.text)
        for track, kind in kinds
        for span in timeline.tracks.get(track.key, [])
        if span.text
    ]
    analysis.words = "\n".join(folded(text) for _, _, text in analysis.passages)
    analysis.digest = DIGEST.dump_python(Digest.of(timeline))


def machine_timeline(db: Session, analysis: Analysis) -> Timeline:
    """As the analysis left it."""
    return _with_spans(db, analysis, analysis.summary["tracks"])


def machine_class(db: Session, analysis: Analysis) -> Timeline:
    """As `machine_timeline`, with the class's situations as its only track."""
    return _with_spans(db, analysis, analysis.summary["tracks"].keys() & {SITUATION.key})


def _with_spans(db: Session, analysis: Analysis, keys: Collection[str]) -> Timeline:
    span = MachineSpan
    rows = select(span.track, span.start_ms, span.end_ms, span.label, span.details).filter_by(analysis_id=analysis.id)
    tracks: dict[str, list[dict]] = {track: [] for track in keys}
    for track, start_ms, end_ms, label, details in db.execute(rows.where(span.track.in_(keys)).order_by(span.start_ms)):
        tracks[track].append({"start_ms": start_ms, "end_ms": end_ms, "label": label} | details)
    return TIMELINE.validate_python(analysis.summary | {"tracks": tracks})
