"""The timeline for ELAN: a tier for each track, with its labels as a controlled vocabulary."""

import mimetypes
import re
from urllib.parse import quote

from pympi.Elan import Eaf, to_string

from app.timeline.labels import LANES, SLIDES, TRANSCRIPT
from app.timeline.model import Timeline
from app.timeline.spans import shifted

NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def as_elan(timeline: Timeline, recording: str) -> bytes:
    """On the clock of the first recording, which ELAN looks for beside the file."""
    document = Eaf(author="Lectern")
    document.remove_tier("default")
    document.add_language("eng")
    name = quote(recording)
    document.add_linked_file(f"file:///{name}", f"./{name}", mimetypes.guess_type(recording)[0] or "unknown")
    for track in LANES:  # empty tiers too, for coding by hand
        document.add_controlled_vocabulary(track.key)
        for label in track.labels:
            document.add_cv_entry(
                track.key, f"{track.key}-{label.key}", [(label.key, "eng", f"{label.name}. {label.meaning}")]
            )
        kind = {"LINGUISTIC_TYPE_ID": track.key, "TIME_ALIGNABLE": "true", "CONTROLLED_VOCABULARY_REF": track.key}
        document.add_linguistic_type(track.key, param_dict=kind)
    tiers = [(track.key, track.key, track, "label") for track in LANES]
    for tier, kind_id, track, field in [
        *tiers,
        (TRANSCRIPT.key, "default-lt", TRANSCRIPT, "text"),
        ("slide text", "default-lt", SLIDES, "text"),
    ]:
        document.add_tier(tier, kind_id)
        for span in shifted(timeline.tracks.get(track.key, []), -timeline.first_ms):
            if span.end_ms > 0 and (value := getattr(span, field)):
                document.add_annotation(tier, max(0, span.start_ms), span.end_ms, NOT_XML.sub("", value))
    return to_string(document, encoding="UTF-8")
