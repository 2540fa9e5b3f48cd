"""The steps from a caption file's bytes to its cues."""

from itertools import groupby

import chardet

from app.captions.convention import move_names_out_of_text
from app.captions.cues import Cue, NotCaptions
from app.captions.overlaps import in_sequence
from app.captions.parsing import parse_captions
from app.captions.repeats import without_repeats
from app.captions.roles import with_roles
from app.captions.turns import cues_by_speaker
from app.translation import _

MAX_BYTES = 8_000_000  # six hours of captions that time every word
MAX_TURNS = 50_000  # more than two changes of speaker a second, for six hours


def read_captions(content: bytes, name: str) -> list[Cue]:
    """The cues of the file called `name`, in order and without overlap.

    A cue's speaker is a role, or None where the file does not tell speakers apart. Raises NotCaptions, with a message
    that names the file.
    """
    try:
        return _read(content)
    except NotCaptions as error:
        raise NotCaptions(_("{name}: {error}", name=name, error=error)) from None


def _read(content: bytes) -> list[Cue]:
    if len(content) > MAX_BYTES:
        raise NotCaptions(_("Captions are limited to {limit} MB.", limit=MAX_BYTES // 10**6))
    encoding = chardet.detect(content, max_bytes=MAX_BYTES, prefer_superset=True)["encoding"]
    captions = parse_captions(content.decode(encoding or "utf-8", "replace"))
    move_names_out_of_text(captions)
    cues = with_roles(in_sequence(cues_by_speaker(without_repeats(captions))))
    if not any(cue.text for cue in cues):
        raise NotCaptions(_("No captions were found in it. Lectern reads WebVTT (.vtt) and SubRip (.srt)."))
    if sum(1 for _turn in groupby(cue.speaker for cue in cues)) > MAX_TURNS:
        raise NotCaptions(_("Captions are limited to {limit} changes of speaker.", limit=format(MAX_TURNS, ",")))
    return cues
