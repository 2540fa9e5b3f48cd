"""What an export records of each span, so that an import can tell a person's edits from what was left alone.

The record travels in the file. It therefore holds whatever happens to the lecture meanwhile, and for files that the
command line wrote.
"""

import re
import zlib
from dataclasses import dataclass
from typing import Self

from app.timeline.clocks import ExportClock, ExportMs
from app.timeline.labels import TRACKS
from app.timeline.model import Span
from app.wording import one_line

ORIGIN_COLUMN = "exported"  # in timeline.csv
ORIGIN_PROPERTY = "lectern.exported"  # in the header of timeline.eaf
CHECKSUM = r"(\w+\.\w+\.\d{1,9}|)"
RECORD = re.compile(rf"(\w+)/(\d{{1,9}})/(\d{{1,9}})/(\w+)/(\d{{1,9}})/{CHECKSUM}/{CHECKSUM}")
NUMBER = "n"  # the outline of a text with digits and no letters
DATE_LETTERS = 3  # as in 4-Mar, which a spreadsheet makes of 3/4


@dataclass(frozen=True)
class Origin:
    """A span as it was exported, with its times on the file's clock."""

    track: str
    start_ms: ExportMs
    end_ms: ExportMs
    label: str
    first_ms: ExportMs  # when the first recording began
    name_checksum: str
    text_checksum: str

    @property
    def clock(self) -> ExportClock:
        return ExportClock(self.first_ms)

    @classmethod
    def of(cls, track: str, span: Span, clock: ExportClock, name: str = "") -> Self:
        """`span` is on the file's clock, and `name` is what the file calls it."""
        times = ExportMs(span.start_ms), ExportMs(span.end_ms)
        return cls(track, *times, span.label, clock.first_ms, checksum(name), checksum(span.text or ""))

    @classmethod
    def parse(cls, record: str) -> Self:
        """The reverse of `str`. Raises ValueError for anything else."""
        found = RECORD.fullmatch(record)
        if found is None or found[1] not in TRACKS:
            raise ValueError(record)
        track, start_ms, end_ms, label, first_ms, name, text = found.groups()
        if label not in (known.key for known in TRACKS[track].labels):
            raise ValueError(record)
        return cls(track, ExportMs(int(start_ms)), ExportMs(int(end_ms)), label, ExportMs(int(first_ms)), name, text)

    def __str__(self) -> str:
        """One word, which no spreadsheet takes for a number, a date or a formula."""
        return "/".join(map(str, vars(self).values()))


def checksum(text: str) -> str:
    """Three figures: of the text, of its ASCII outline, and its number of question marks. See `is_unedited`."""
    plain = _plain(text)
    if not plain:
        return ""
    outline = NUMBER if _is_number(plain, max_letters=0) else _outline(plain)
    return f"{zlib.crc32(plain.encode()):x}.{outline}.{plain.count('?')}"


def is_unedited(cell: str, exported_checksum: str) -> bool:
    """Whether a cell holds the exported text, or what a spreadsheet makes of it by itself.

    A spreadsheet rewrites what looks like a number or a date, and saves ? for each letter that its encoding lacks.
    """
    saved_checksum = checksum(cell)
    if not saved_checksum or not exported_checksum or saved_checksum == exported_checksum:
        return saved_checksum == exported_checksum
    _, outline, question_marks = exported_checksum.split(".")
    if outline == NUMBER:
        return _is_number(cell, DATE_LETTERS)
    return _outline(_plain(cell)) == outline and cell.count("?") > int(question_marks)


def _plain(text: str) -> str:
    """Without what saving may change: spacing, line ends, and the apostrophe before a formula."""
    return " ".join(one_line(text).lstrip("'").split())


def _outline(text: str) -> str:
    return f"{zlib.crc32(text.encode('ascii', errors='replace')):x}"


def _is_number(text: str, max_letters: int) -> bool:
    return any(map(str.isdigit, text)) and sum(map(str.isalpha, text)) <= max_letters
