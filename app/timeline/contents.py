"""Takes tracks and fields out of a timeline, and lists the pictures that it needs."""

from collections.abc import Collection
from dataclasses import fields, replace

from app.timeline.model import Timeline

# What a timeline has whichever stages have run. Every other field is some stage's.
FRAME = ("view", "duration_ms", "aspect", "recordings", "warnings", "not_assessed", "tracks", "removed")
STAGE_FIELDS = [field.name for field in fields(Timeline) if field.name not in FRAME]


def only(timeline: Timeline, tracks: Collection[str], field_names: Collection[str]) -> Timeline:
    return without(timeline, timeline.tracks.keys() - set(tracks), set(STAGE_FIELDS) - set(field_names))


def without(timeline: Timeline, tracks: Collection[str], field_names: Collection[str]) -> Timeline:
    """The fields go back to their defaults."""
    blank = Timeline(None, timeline.duration_ms)
    kept = {key: spans for key, spans in timeline.tracks.items() if key not in tracks}
    return replace(timeline, tracks=kept, **{name: getattr(blank, name) for name in field_names})


def pictures_of(timeline: Timeline) -> set[str]:
    of_spans = {span.picture for spans in timeline.tracks.values() for span in spans if span.picture}
    return of_spans | {state.picture for state in timeline.board_states}
