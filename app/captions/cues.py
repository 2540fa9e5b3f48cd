"""A caption as a file shows it, and the cue that Lectern keeps of it."""

from dataclasses import dataclass

from pydantic import TypeAdapter


class NotCaptions(Exception):
    """A file cannot be read as captions. The message gives the cause."""


@dataclass(slots=True)
class Line:
    """A line of a caption, without markup. A speaker's name is first part of `text`, and then moves to `speaker`."""

    text: str
    speaker: str | None = None  # as the file names them on this very line
    is_new_speaker: bool = False  # marked by ">>" or a dash, which do not say who


@dataclass(slots=True)
class Caption:
    """What a file shows between two times."""

    start_ms: int
    end_ms: int
    lines: list[Line]
    source: str  # the lines as they were written, with their markup


@dataclass(frozen=True, slots=True)
class Cue:
    """What one speaker says between two times."""

    start_ms: int
    end_ms: int
    text: str  # empty where the speaker has the turn but no words, as for "[INAUDIBLE]"
    speaker: str | None = None


CUES = TypeAdapter(list[Cue])
