"""Showing what a removal would take, and carrying it out once the owner has confirmed it."""

from typing import Annotated

from fastapi import APIRouter, Form, HTTPException, Query, Request, Response

from app.lectures.access import OwnLecture, ShownAnalysis, shown_analysis
from app.lectures.reanalysis import changing, drop_analyses, require_real
from app.removals.writings import Writings
from app.review.player import placed_recordings
from app.store.jobs import ask_for_coding, start_analysis
from app.store.queue import wake_workers
from app.store.removals import aligned_recordings, carry_out, clips_within
from app.store.results import load_summary, load_timeline
from app.store.tables import Analysis, Lecture, Removal, State
from app.timeline.areas import DRAWN_AREAS
from app.timeline.clocks import LectureMs
from app.timeline.labels import TRANSCRIPT
from app.timeline.model import Timeline
from app.timeline.spans import clipped, touching
from app.translation import _
from app.web.dependencies import Database, Storage, Time
from app.web.pages import go_to, page
from app.web.staleness import Seen, fingerprint, require_unchanged

router = APIRouter(prefix="/lectures/{lecture_id}/removals")
MIN_MS = 1000  # of what is removed, and of what is left


@router.get("")
def confirmation_page(
    request: Request,
    db: Database,
    lecture: OwnLecture,
    analysis: ShownAnalysis,
    start_ms: Annotated[Time, Query()],
    end_ms: Annotated[Time, Query()],
) -> Response:
    timeline = load_timeline(db, analysis)
    end_ms = _checked_end(analysis, timeline, start_ms, end_ms)
    sentences = timeline.tracks.get(TRANSCRIPT.key, [])
    placed = placed_recordings(analysis, timeline)
    own = {each.id: (at.clock.from_lecture(start_ms), at.clock.from_lecture(end_ms)) for each, at in placed.items()}
    covering = (each for each, at in placed.items() if at.start_ms < end_ms and start_ms < at.start_ms + at.duration_ms)
    return page(
        request,
        "clips/removal.html",
        lecture=lecture,
        start_ms=start_ms,
        end_ms=end_ms,
        sentences=sentences[touching(sentences, start_ms, end_ms)],
        language=timeline.language,
        recording=next(covering, None),
        own_stretches=own,
        clips=clips_within(db, lecture, own),
        note_count=Writings(db, lecture, *map(timeline.first_clock.from_lecture, (start_ms, end_ms))).count_notes(),
        seen=fingerprint(_layout(analysis, timeline)),
    )


@router.post("")
def remove_stretch(
    db: Database,
    store: Storage,
    lecture: OwnLecture,
    start_ms: Annotated[Time, Form()],
    end_ms: Annotated[Time, Form()],
    is_confirmed: Annotated[bool, Form()] = False,
    seen: Seen = "",
) -> Response:
    if not is_confirmed:
        raise HTTPException(422, _("Tick the box to confirm. Nothing was removed."))
    with changing(db, store, lecture):
        analysis = shown_analysis(lecture)
        timeline = load_summary(analysis)
        require_unchanged(seen, _layout(analysis, timeline))
        end_ms = _checked_end(analysis, timeline, start_ms, end_ms)
        first_ms, last_ms = map(timeline.first_clock.from_lecture, (start_ms, end_ms))
        drop_analyses(db, store, lecture, Analysis.state != State.DONE)
        Writings(db, lecture, first_ms, last_ms).erase()
        db.add(removal := Removal(lecture_id=lecture.id, start_ms=first_ms, end_ms=last_ms, stretches={}))
        carry_out(db, store, analysis)
        if lecture.is_expired:  # only its words are left to label again
            removal.is_done = True
            ask_for_coding(db, analysis)
        else:
            start_analysis(db, lecture)
    wake_workers(store.queue, 1)
    return go_to(f"/lectures/{lecture.id}")


def _layout(analysis: Analysis, timeline: Timeline) -> list[tuple[str, int]]:
    """What gives the lecture's times their meaning."""
    return [(key, placed.start_ms) for key, placed in aligned_recordings(analysis, timeline).items()]


def _checked_end(analysis: Analysis, timeline: Timeline, start_ms: LectureMs, end_ms: LectureMs) -> LectureMs:
    require_real(analysis.lecture)
    end_ms = LectureMs(min(end_ms, timeline.duration_ms))
    if end_ms - start_ms < MIN_MS:
        raise HTTPException(422, _("Choose a stretch of at least one second within the lecture."))
    elsewhere = [*clipped(timeline.removed, 0, start_ms), *clipped(timeline.removed, end_ms, timeline.duration_ms)]
    if timeline.duration_ms - (end_ms - start_ms) - sum(span.length_ms for span in elsewhere) < MIN_MS:
        raise HTTPException(422, _("That would leave nothing of the lecture. Delete the lecture instead."))
    if not analysis.lecture.is_expired:
        _require_cuttable(analysis.lecture, analysis, timeline, start_ms, end_ms)
    return end_ms


def _require_cuttable(
    lecture: Lecture, analysis: Analysis, timeline: Timeline, start_ms: LectureMs, end_ms: LectureMs
) -> None:
    aligned = aligned_recordings(analysis, timeline)
    for recording in lecture.recordings:
        if (placed := aligned.get(recording.id)) is None:
            refusal = _(
                "Lectern does not know where this stretch lies in {name}. Wait until that is analysed, set its start "
                "under “Recordings, captions and areas”, or remove it.",
                name=recording.name,
            )
            raise HTTPException(409, refusal)
        areas = DRAWN_AREAS.validate_python(recording.areas or {})
        drawn_on = (placed.start_ms + time_ms for time_ms in areas.drawn_times() if time_ms is not None)
        if areas.are_in_room and any(start_ms <= time_ms < end_ms for time_ms in drawn_on):
            refusal = _(
                "An excluded area of {name} was drawn on a picture in this stretch, and could not be followed without "
                "it. First draw that area again on a picture from another moment.",
                name=recording.name,
            )
            raise HTTPException(409, refusal)
