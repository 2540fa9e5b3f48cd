"""The timeline for ELAN: a tier for each track, with its labels as a controlled vocabulary."""

import mimetypes
import re
from dataclasses import replace

from pympi.Elan import Eaf, to_string

from app.exports.origin import ORIGIN_PROPERTY, Origin
from app.timeline.clocks import FIRST_RECORDING_EXPORT
from app.timeline.label_types import Track
from app.timeline.labels import EXCHANGE, HANDS, LANES, SLIDES, TOPIC, TRACKS, TRANSCRIPT
from app.timeline.model import Span, Timeline
from app.timeline.spans import clipped, on_clock

AUTHOR = "Lectern"
SLIDE_TEXT = "slide text"
# These hold the words of a track's spans.
TEXT_TIERS = {SLIDE_TEXT: SLIDES, "topic title": TOPIC, "question text": EXCHANGE, "hands count": HANDS}
FREE_TEXT = "default-lt"  # pympi's type of tier without a vocabulary
NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def as_elan(timeline: Timeline, recording: str) -> bytes:
    """On the clock of the first recording, which ELAN looks for beside the file."""
    document = Eaf(author=AUTHOR)
    document.remove_tier("default")
    document.add_language("eng")
    # ELAN cuts off "file:" and opens the rest as a path. It decodes nothing, so the name is not percent-encoded.
    name = NOT_XML.sub("", recording)
    document.add_linked_file(f"file:///{name}", f"./{name}", mimetypes.guess_type(name)[0] or "unknown")

    tracks = elan_tracks(timeline)
    for track in (*LANES, *timeline.further_tracks):  # empty tiers too, for coding by hand
        _add_vocabulary(document, track)
        document.add_tier(track.key, track.key)
        for span in tracks[track.key]:
            document.add_annotation(track.key, span.start_ms, span.end_ms, span.label)
    for tier, track in ((TRANSCRIPT.key, TRANSCRIPT), *TEXT_TIERS.items()):
        document.add_tier(tier, FREE_TEXT)
        for span in tracks[track.key]:
            if span.text:
                document.add_annotation(tier, span.start_ms, span.end_ms, span.text)

    document.properties = [
        ("lastUsedAnnotationId", document.maxaid),  # ELAN numbers new annotations from here
        (ORIGIN_PROPERTY, " ".join(map(str, elan_origins(tracks)))),
    ]
    return to_string(document, encoding="UTF-8")


def elan_tracks(timeline: Timeline) -> dict[str, list[Span]]:
    """Each track as the file holds it: from the first recording's start, and with only the letters that XML allows."""
    tracks = {}
    for key in dict.fromkeys([*TRACKS, *timeline.tracks]):
        spans = clipped(timeline.tracks.get(key, []), timeline.first_ms, timeline.duration_ms)
        spans = [_with_words(span) for span in on_clock(spans, timeline.first_clock)]
        tracks[key] = [span for span in spans if span.text or key != TRANSCRIPT.key]
    return tracks


def _with_words(span: Span) -> Span:
    words = str(span.count) if span.count else NOT_XML.sub("", span.text or "")
    return span if words == (span.text or "") else replace(span, text=words)


def elan_origins(tracks: dict[str, list[Span]]) -> list[Origin]:
    return [Origin.of(key, span, FIRST_RECORDING_EXPORT) for key, spans in tracks.items() for span in spans]


def _add_vocabulary(document: Eaf, track: Track) -> None:
    """And a type of tier that uses it. Both are named as the track is."""
    document.add_controlled_vocabulary(track.key)
    for label in track.labels:
        description = f"{label.term}. {label.english_meaning}"
        document.add_cv_entry(track.key, f"{track.key}-{label.key}", [(label.key, "eng", description)])
    kind = {"LINGUISTIC_TYPE_ID": track.key, "TIME_ALIGNABLE": "true", "CONTROLLED_VOCABULARY_REF": track.key}
    document.add_linguistic_type(track.key, param_dict=kind)
