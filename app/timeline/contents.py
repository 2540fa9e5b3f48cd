"""What belongs to each track of a timeline, so that a track can be taken out, or taken from another, whole."""

from collections.abc import Collection
from dataclasses import replace

from app.timeline.labels import BEHAVIOUR, LINK, SITUATION, SLIDES, SPEAKER, TEACHER, TRANSCRIPT
from app.timeline.model import Timeline

FIELDS = {
    SITUATION.key: ("seats", "situations", "band"),
    TEACHER.key: ("boards", "board_states", "stance"),
    SLIDES.key: ("screens",),
    SPEAKER.key: ("has_sound",),
    TRANSCRIPT.key: ("language",),
    BEHAVIOUR.key: ("unassessed_behaviours", "learning"),
    LINK.key: ("link_cues",),
}
CODED = (BEHAVIOUR.key, LINK.key)  # from the other tracks, whose words their reasons quote


def with_tracks_of(timeline: Timeline, source: Timeline, keys: Collection[str]) -> Timeline:
    """`timeline` with these tracks, and the fields that belong to them, as `source` has or lacks them."""
    kept = {key: spans for key, spans in timeline.tracks.items() if key not in keys}
    taken = {key: source.tracks[key] for key in keys if key in source.tracks}
    fields = {name: getattr(source, name) for key in keys for name in FIELDS.get(key, ())}
    return replace(timeline, tracks=kept | taken, **fields)


def without_tracks(timeline: Timeline, keys: Collection[str]) -> Timeline:
    """What was coded from them goes too."""
    keys = {*keys, *CODED}
    placed = [replace(own, tracks=[key for key in own.tracks if key not in keys]) for own in timeline.recordings]
    return with_tracks_of(replace(timeline, recordings=placed), Timeline(None, timeline.duration_ms), keys)


def pictures_of(timeline: Timeline) -> set[str]:
    """The names of the pictures that it refers to."""
    of_spans = {span.picture for spans in timeline.tracks.values() for span in spans if span.picture}
    return of_spans | {state.picture for state in timeline.board_states}
