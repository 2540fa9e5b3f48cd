"""What an observation's pages need to play the lecture. It holds none of Lectern's labels."""

from typing import Any

from app.review.player import placed_recordings, recording_data
from app.store.tables import Analysis
from app.timeline.labels import TRANSCRIPT
from app.timeline.model import Timeline


def unlabelled_player_data(analysis: Analysis, timeline: Timeline) -> dict[str, Any]:
    """The words stay, as captions for those who need them, but not who said them."""
    captions = [
        {"start": span.start_ms, "end": span.end_ms, "name": span.text or ""}
        for span in timeline.tracks.get(TRANSCRIPT.key, [])
    ]
    placed = placed_recordings(analysis, timeline)
    return {
        "duration": timeline.duration_ms,
        "first": timeline.first_ms,
        "language": timeline.language,
        "recordings": [recording_data(recording, place) for recording, place in placed.items()],
        "tracks": {TRANSCRIPT.key: captions},
        "removed": [{"start": span.start_ms, "end": span.end_ms} for span in timeline.removed],
    }
