"""What the page's script needs to draw a timeline of any number of tracks."""

from typing import Any

from app.timeline import previews
from app.timeline.labels import TRACKS, Track
from app.timeline.model import Span, Timeline
from app.timeline.statistics import SituationSummary


def player_data(timeline: Timeline, situations: list[SituationSummary]) -> dict[str, Any]:
    names = {summary.situation.cluster: summary.name for summary in situations}

    def segment(track: Track, span: Span) -> dict[str, Any]:
        name = track[span.label].name if span.cluster is None else names[span.cluster]
        name += ", taking notes" if span.note_taking else ""
        return {"start": span.start_ms, "end": span.end_ms, "label": span.label, "name": name, "cluster": span.cluster}

    return {
        "duration": timeline.duration_ms,
        "aspect": timeline.aspect,
        "previews": {"step": previews.STEP_MS, "columns": previews.COLUMNS, "rows": previews.ROWS},
        "symbols": {label.key: label.symbol for track in TRACKS.values() for label in track.labels},
        "tracks": {
            key: [segment(track, span) for span in timeline.tracks[key]]
            for key, track in TRACKS.items()
            if key in timeline.tracks
        },
        "band": timeline.band and {"step": timeline.band.step_ms, "counts": timeline.band.counts},
    }
