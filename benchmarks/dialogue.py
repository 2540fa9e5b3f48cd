"""Reads the captions of real lectures, which come as tables with a sentence and its speaker's role in each row."""

import csv
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from app.captions import Cue
from app.captions.sounds import spoken_words
from app.timeline.labels import SPEAKER, TRANSCRIPT
from app.timeline.model import Timeline
from worker.stages.speech.captions import silences_between, utterances_of, with_named_turns
from worker.stages.speech.transcript import caption_words, sentences_of


def read_cues(path: Path) -> list[Cue]:
    """One for each row, without the captioner's notes."""
    return [replace(cue, text=spoken_words(cue.text)) for cue in read_rows(path)]


def read_rows(path: Path) -> list[Cue]:
    """A table of captions as it is written."""
    with path.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    return [Cue(_ms(row["start"]), _ms(row["end"]), row["text"], row["role"]) for row in rows]


def _ms(seconds: str) -> int:
    return round(1000 * float(seconds))


def caption_timeline(cues: Sequence[Cue]) -> Timeline:
    """What the speech stage makes of English captions that name their speakers."""
    duration_ms = cues[-1].end_ms
    sentences = sentences_of(caption_words(cues), duration_ms, True)
    utterances = utterances_of(sentences, cues)
    speakers = with_named_turns(silences_between(utterances, duration_ms), utterances)
    return Timeline(None, duration_ms, tracks={SPEAKER.key: speakers, TRANSCRIPT.key: sentences}, language="en")
