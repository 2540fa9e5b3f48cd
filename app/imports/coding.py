"""A person's coding as it is read and stored. Its times are on the clock of the lecture's first recording."""

from dataclasses import dataclass
from typing import Self

from pydantic import TypeAdapter

from app.exports.origin import Origin
from app.timeline.clocks import FirstRecordingMs
from app.translation import _

MAX_ROWS = 30_000


class NotACoding(Exception):
    """The message names the file and the cause."""


class TooManyRows(NotACoding):
    def __init__(self) -> None:
        super().__init__(_("It has more than {limit} spans.", limit=format(MAX_ROWS, ",")))


@dataclass(frozen=True)
class Coded:
    tier: str
    start_ms: FirstRecordingMs
    end_ms: FirstRecordingMs
    value: str
    text: str = ""  # the words of a sentence or another span, where the person wrote them

    @property
    def middle_ms(self) -> FirstRecordingMs:
        return FirstRecordingMs((self.start_ms + self.end_ms) // 2)

    @classmethod
    def as_exported(cls, origin: Origin) -> Self:
        clock = origin.clock
        return cls(origin.track, clock.to_first(origin.start_ms), clock.to_first(origin.end_ms), origin.label)


@dataclass(frozen=True)
class Edit:
    """What a person did to one span of an export."""

    before: Coded | None  # None for a new span
    after: Coded | None  # None for a span that was removed


@dataclass(frozen=True)
class Coding:
    rows: list[Coded]
    edits: list[Edit] | None = None  # None unless the file began as one of Lectern's exports


CODED = TypeAdapter(list[Coded])
EDITS: TypeAdapter[list[Edit] | None] = TypeAdapter(list[Edit] | None)
