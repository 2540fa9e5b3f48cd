"""Puts captions on their recording's clock."""

from collections.abc import Sequence
from dataclasses import replace

from app.captions.cues import Cue

HOUR_MS = 3_600_000
LATE_MS = 5000  # a caption may begin this long after the end, as when a recording was trimmed


def overruns(cues: Sequence[Cue], duration_ms: int) -> bool:
    return bool(cues) and cues[-1].start_ms > duration_ms + LATE_MS


def on_recordings_clock(cues: Sequence[Cue], duration_ms: int) -> Sequence[Cue]:
    """Editors' time codes begin at 01:00:00 or 10:00:00. Those hours go, if only then the captions fit."""
    if not overruns(cues, duration_ms):
        return cues
    late_ms = cues[0].start_ms // HOUR_MS * HOUR_MS
    moved = [replace(cue, start_ms=cue.start_ms - late_ms, end_ms=cue.end_ms - late_ms) for cue in cues]
    return cues if overruns(moved, duration_ms) else moved
