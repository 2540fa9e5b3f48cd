"""The step that makes a clip, from the playback copy, in which excluded areas are blank already."""

from dataclasses import replace

from sqlalchemy.orm import Session

from app.exports.formats import as_captions
from app.store.clips import PICTURE_BITS_A_SECOND
from app.store.files import move_into
from app.store.results import load_summary, load_timeline
from app.store.tables import Blur, Clip, Recording, State
from app.timeline.clocks import LectureMs
from app.timeline.labels import OUT_OF_VIEW, SPEAKER, TEACHER, TRANSCRIPT
from app.timeline.model import Box, Placement, Span, Timeline
from app.timeline.spans import shifted, span_at
from worker.clips.heads import HeadFinder
from worker.clips.writing import ClipContent, write_clip
from worker.jobs.steps import Work
from worker.media.probe import probe
from worker.media.source import Source


def make_clip(work: Work) -> None:
    work.models.make_room(for_picture=True)
    with work.store.session() as db:
        clip = db.get_one(Clip, work.job.clip_id)
        target = work.store.media.clip(clip)
        content = _content(work, db, clip)
    write_clip(content, made := work.scratch / target.name, PICTURE_BITS_A_SECOND, work.lease.report)
    captions = Timeline(None, content.length_ms, tracks={TRANSCRIPT.key: list(content.captions)})

    with work.lease.ending(state=State.DONE) as (db, _):
        clip = db.get_one(Clip, clip.id)
        clip.state, clip.size = State.DONE, made.stat().st_size
        clip.captions = as_captions(captions).decode() if content.captions else ""
        move_into(target.parent, [made])


def _content(work: Work, db: Session, clip: Clip) -> ClipContent:
    recording, analysis = clip.recording, clip.recording.lecture.shown
    assert analysis is not None, "dropping an analysis withdraws its clips"
    timeline = load_timeline(db, analysis)
    places = dict(zip(analysis.recording_ids, timeline.recordings, strict=True))
    placed, stance = places[recording.id], load_summary(analysis).stance
    trace = stance.trace if stance else None
    start_ms, end_ms = map(placed.clock.to_lecture, (clip.start_ms, clip.end_ms))

    source = sound = _playback(work, recording)
    heard_at = placed
    if not source.media.has_sound and (heard := _heard_in(recording, places)):
        sound, heard_at = _playback(work, heard), places[heard.id]

    def teacher_at(time_ms: int) -> Box | None:
        """None unless they are known to be there, and a person has not said otherwise."""
        if clip.blur != Blur.STUDENTS or trace is None or TEACHER.key not in placed.tracks:
            return None
        action = span_at(timeline.tracks.get(TEACHER.key, []), placed.start_ms + time_ms)
        step = round(time_ms / trace.step_ms)
        return trace.boxes[step] if action and action.label != OUT_OF_VIEW.key and step < len(trace.boxes) else None

    heads = None if clip.blur == Blur.NOBODY else HeadFinder(work.models.people)

    return ClipContent(
        source,
        clip.start_ms,
        clip.end_ms,
        sound if sound.media.has_sound else None,
        heard_at.clock.from_lecture(start_ms),
        _said_within(timeline, start_ms, end_ms),
        None if heads is None else lambda time_ms, picture: heads.look(picture, teacher_at(time_ms)),
    )


def _playback(work: Work, recording: Recording) -> Source:
    """On the recording's clock, which is the copy's own even if its first frame comes late."""
    source = probe([work.store.media.playback(recording)], [recording.name])
    [part] = source.media.parts
    part = replace(part, first_ms=0, duration_ms=part.first_ms + part.duration_ms)
    return replace(source, media=replace(source.media, parts=(part,)))


def _heard_in(recording: Recording, places: dict[str, Placement]) -> Recording | None:
    """The recording that gave the voices, if it can be played."""
    placed = (other for other in recording.lecture.recordings if other.id in places)
    heard = next((other for other in placed if SPEAKER.key in places[other.id].tracks), None)
    return heard if heard and heard.playback == State.DONE and not heard.is_withheld else None


def _said_within(timeline: Timeline, start_ms: LectureMs, end_ms: LectureMs) -> list[Span]:
    """On the clip's clock. A sentence that reaches past either edge is left out whole.

    So is one that touches a removed stretch: it may have words from the other side.
    """
    cut_at = {time_ms for span in timeline.removed for time_ms in (span.start_ms, span.end_ms)}
    sentences = (each for each in timeline.tracks.get(TRANSCRIPT.key, []) if not cut_at & {each.start_ms, each.end_ms})
    within = [each for each in sentences if each.text and start_ms <= each.start_ms and each.end_ms <= end_ms]
    return shifted(within, -start_ms)
