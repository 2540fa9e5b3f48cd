"""One statement on a report's first page, with what plays as its evidence."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from app.timeline.label_types import Label
from app.timeline.model import Span

MOMENT = "moment"  # the kind of every moment, so that an edit holds when a new analysis finds another reason for it


class Heading(StrEnum):
    """In the page's order. The values are stored."""

    STRUCTURE = "structure"
    STUDENTS = "students"
    QUESTIONS = "questions"
    ROOM = "room"
    MOMENTS = "moments"


@dataclass(frozen=True)
class Finding:
    """A sentence about the whole lecture or, with a time, one part, question or moment.

    Its words hold no time of day or of the clock, so that they change only when its figures do.
    """

    heading: Heading
    kind: str  # with the time, this identifies it from one analysis to the next; edits store it
    text: str
    evidence: Sequence[Span]
    time_ms: int | None = None
    title: str = ""
    quotation: str = ""
    label: Label | None = None
    is_spare: bool = False  # there is no room for it on the page, unless the instructor pins it
    in_english: tuple[str, str] | None = None  # its title and text, for a reader of another language
