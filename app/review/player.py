"""What the page's script needs to play a lecture's recordings and draw any number of tracks."""

from typing import Any

from app.store.tables import Analysis, Recording
from app.timeline import previews
from app.timeline.labels import CAMERA_MOVE_MS, SLIDE, TRACKS, Track
from app.timeline.model import Placed, Span, Timeline
from app.timeline.statistics import SituationSummary, slide_title


def placed_recordings(analysis: Analysis, timeline: Timeline) -> dict[Recording, Placed]:
    """Those of the lecture's recordings that the timeline knows: others may have been added or removed since."""
    places = dict(zip(analysis.recording_ids, timeline.recordings, strict=True))
    return {recording: places[recording.id] for recording in analysis.lecture.recordings if recording.id in places}


def player_data(
    timeline: Timeline, situations: list[SituationSummary], placed: dict[Recording, Placed]
) -> dict[str, Any]:
    names = {summary.situation.cluster: summary.name for summary in situations}

    def segment(track: Track, span: Span) -> dict[str, Any]:
        name = track[span.label].name if span.cluster is None else names[span.cluster]
        name = slide_title(span) if span.label == SLIDE.key else name + ", taking notes" * bool(span.note_taking)
        extras = {key: value for key in ("cluster", "box") if (value := getattr(span, key)) is not None}
        return {"start": span.start_ms, "end": span.end_ms, "label": span.label, "name": name} | extras

    return {
        "duration": timeline.duration_ms,
        "recordings": [
            {
                "id": recording.id,
                "url": f"/lectures/{recording.lecture_id}/recordings/{recording.id}",
                "start": place.start_ms,
                "end": place.start_ms + place.duration_ms,
                "aspect": place.aspect,
                "hasPicture": recording.has_picture,
                "tracks": place.tracks,
            }
            for recording, place in placed.items()
        ],
        "previews": {"step": previews.STEP_MS, "columns": previews.COLUMNS, "rows": previews.ROWS},
        "cameraMove": CAMERA_MOVE_MS,
        "symbols": {label.key: label.symbol for track in TRACKS.values() for label in track.labels},
        # A list, because the order of an object's keys does not survive the template.
        "tracks": [
            (key, [segment(track, span) for span in timeline.tracks[key]])
            for key, track in TRACKS.items()
            if key in timeline.tracks
        ],
        "band": timeline.band and {"step": timeline.band.step_ms, "counts": timeline.band.counts},
    }
