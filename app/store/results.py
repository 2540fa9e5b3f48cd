"""Saves an analysis's result, and loads it with the instructor's changes laid over it."""

from dataclasses import fields, replace

from sqlalchemy import delete, insert, select, update
from sqlalchemy.orm import Session

from app.findings.digest import DIGEST, Digest
from app.store.jobs import lock_lecture
from app.store.tables import Analysis, CarriedChange, Lecture, MachineSpan, Removal, SituationName, StoredCorrection
from app.timeline.corrections.applying import Correction, corrected
from app.timeline.corrections.names import GivenName, with_names
from app.timeline.corrections.situations import count_situations
from app.timeline.labels import SITUATION, SLIDES, TOPIC, TRANSCRIPT
from app.timeline.model import GROUPINGS, TIMELINE, Grouping, Result, Timeline
from app.timeline.removing import with_removed
from app.wording import folded

COLUMNS = ("start_ms", "end_ms", "label")


def save_result(db: Session, analysis: Analysis, result: Result) -> None:
    analysis.groupings = GROUPINGS.dump_python(result.groupings, mode="json", exclude_none=True)
    _renew_sentence_fixes(db, analysis.lecture_id)
    save_timeline(db, analysis, _as_asked(result, analysis.lecture.situation_count))


def regroup(db: Session, analysis: Analysis, count: int) -> None:
    """Show the grouping that has about `count` situations."""
    lock_lecture(db, analysis.lecture_id)
    analysis.lecture.situation_count = count
    result = Result(machine_timeline(db, analysis), load_groupings(analysis))
    save_timeline(db, analysis, _as_asked(result, count))


def load_groupings(analysis: Analysis) -> list[Grouping]:
    """From the fewest situations to the most."""
    return GROUPINGS.validate_python(analysis.groupings)


def load_timeline(db: Session, analysis: Analysis) -> Timeline:
    rows = db.scalars(select(SituationName).filter_by(lecture_id=analysis.lecture_id).order_by(SituationName.id))
    timeline = corrected(machine_timeline(db, analysis), load_corrections(db, analysis.lecture))
    return with_names(timeline, [GivenName(row.name, row.stretches) for row in rows])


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
    analysis.summary = replace(timeline, tracks={track: [] for track in timeline.tracks}).to_stored()
    rows = []
    for track, spans in timeline.to_stored()["tracks"].items():
        for span in spans:
            columns = {name: span.pop(name) for name in COLUMNS}
            rows.append({"analysis_id": analysis.id, "track": track, **columns, "details": span})
    db.execute(delete(MachineSpan).filter_by(analysis_id=analysis.id))
    if rows:
        db.execute(insert(MachineSpan), rows)
    refresh_digest(db, analysis)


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
    span = MachineSpan
    rows = select(span.track, span.start_ms, span.end_ms, span.label, span.details).filter_by(analysis_id=analysis.id)
    tracks: dict[str, list[dict]] = {track: [] for track in analysis.summary["tracks"]}
    for track, start_ms, end_ms, label, details in db.execute(rows.order_by(span.start_ms)):
        tracks[track].append({"start_ms": start_ms, "end_ms": end_ms, "label": label} | details)
    return TIMELINE.validate_python(analysis.summary | {"tracks": tracks})
