"""What a page's script needs to play a lecture's recordings and draw any number of tracks."""

from typing import Any

from app.findings.statistics import span_names
from app.store.tables import Analysis, Recording
from app.timeline import previews
from app.timeline.label_types import Track
from app.timeline.labels import BEHAVIOUR, CAMERA_MOVE_MS, EXCHANGE, POSTURES, TOPIC, TRACKS, TRANSCRIPT
from app.timeline.model import ClassBand, Placement, Span, Timeline

DETAILS = ("cluster", "box", "corrected", "evidence", "wait_ms")
UNCERTAIN_BELOW = 0.75  # of a behaviour's confidence: in real lectures, such a code is wrong several times as often


def placed_recordings(analysis: Analysis, timeline: Timeline) -> dict[Recording, Placement]:
    """Those of the lecture's recordings that the timeline knows: others may have been added or removed since."""
    places = dict(zip(analysis.recording_ids, timeline.recordings, strict=True))
    return {recording: places[recording.id] for recording in analysis.lecture.recordings if recording.id in places}


def player_data(timeline: Timeline, placed: dict[Recording, Placement]) -> dict[str, Any]:
    """As JSON. Every time is in milliseconds on the lecture's clock."""
    name_of = span_names(timeline)

    def segment(track: Track, span: Span) -> dict[str, Any]:
        extras = {key: value for key in DETAILS if (value := getattr(span, key)) is not None}
        if track is BEHAVIOUR and span.confidence is not None and span.confidence < UNCERTAIN_BELOW:
            extras["isUncertain"] = True
        if span.why:
            extras["why"] = str(span.why)
        if track in (TOPIC, EXCHANGE):  # whose words the editor offers
            extras["text"] = span.text or ""
        if span.count:  # which the editor offers likewise
            extras["text"] = str(span.count)
        name = span.text if track is TRANSCRIPT else name_of(track, span)
        return {"start": span.start_ms, "end": span.end_ms, "label": span.label, "name": name} | extras

    return {
        "duration": timeline.duration_ms,
        "first": timeline.first_ms,
        "language": timeline.language,
        "recordings": [
            recording_data(recording, place) | {"tracks": place.tracks} for recording, place in placed.items()
        ],
        "previews": {"step": previews.STEP_MS, "columns": previews.COLUMNS, "rows": previews.ROWS},
        "cameraMove": CAMERA_MOVE_MS,
        "labels": {key: [label.for_scripts() for label in track.labels] for key, track in TRACKS.items()},
        "tracks": {
            key: [segment(track, span) for span in timeline.tracks.get(key, [])] for key, track in TRACKS.items()
        },
        "removed": [{"start": span.start_ms, "end": span.end_ms} for span in timeline.removed],
        "band": timeline.band and _band(timeline.band),
    }


def recording_data(recording: Recording, place: Placement) -> dict[str, Any]:
    return {
        "id": recording.id,
        "url": f"/lectures/{recording.lecture_id}/recordings/{recording.id}",
        "start": place.start_ms,
        "end": place.start_ms + place.duration_ms,
        "aspect": place.aspect,
        "hasPicture": recording.has_picture,
    }


def _band(band: ClassBand) -> dict[str, Any]:
    counts = {posture.key: band.counts[posture.key] for posture in POSTURES}  # in the order of stacking
    return {"step": band.step_ms, "counts": counts, "most": max(band.students(), default=0)}
