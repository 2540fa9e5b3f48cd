"""What the report's player needs: far less than the review page, which explains and edits every span."""

from dataclasses import replace
from typing import Any

from app.review.player import placed_recordings, player_data
from app.store.tables import Analysis
from app.timeline.labels import CAMERA, TRACKS, TRANSCRIPT
from app.timeline.model import Span, Timeline

SHOWN = (TRANSCRIPT.key, CAMERA.key)  # as captions and shots; of the other tracks it only plays the scenes


def report_player_data(analysis: Analysis, timeline: Timeline) -> dict[str, Any]:
    shown = replace(timeline, tracks={key: timeline.tracks.get(key, []) for key in SHOWN}, band=None)
    data = player_data(shown, placed_recordings(analysis, timeline))
    data["tracks"] |= {key: list(map(_scene, timeline.tracks.get(key, []))) for key in TRACKS if key not in SHOWN}
    return data


def _scene(span: Span) -> dict[str, Any]:
    scene = {"start": span.start_ms, "end": span.end_ms, "label": span.label}
    return scene if span.cluster is None else scene | {"cluster": span.cluster}
