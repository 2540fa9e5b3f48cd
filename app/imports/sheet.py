"""Reads a CSV file as spreadsheets and coding tools save it: its header, its rows and its times."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

import chardet

from app.imports.coding import MAX_ROWS, Coded, NotACoding, TooManyRows
from app.timeline.clocks import FirstRecordingMs
from app.translation import _
from app.wording import folded, listed, one_line, shortened

TITLE_ROWS = 30  # that may stand above the header
MAX_COLUMNS = 200  # that are read; BORIS writes about 30
MAX_LINES = 2 * MAX_ROWS  # with something in them, which leaves room for notes, totals and point events
MAX_TIME_LETTERS = 24
MAX_HEADING_LETTERS = 200
NAMED_OBSERVATIONS = 3  # in a refusal
HEADINGS = {  # how each column's heading begins
    "start": r"(start|begin|from|onset)\b|開始|开始",
    "end": r"(end|stop|to|offset|finish)\b|終了|结束",
    "value": r"(label|code|annotation|value|category|behaviou?r)\b|ラベル|コード|编码",
    "tier": r"(track|tier)\b",
    "observation": r"observation id$",
}
NEEDED = {"start", "end", "value"}
MILLISECONDS = {"ms", "msec", "milliseconds"}
SECONDS = {"s", "sec", "seconds"}
MINUTES = {"min", "minutes"}
TIME = re.compile(r"(?:(?:(\d+):)?(\d+):)?(\d+(?:[.,]\d+)?(?:e[+-]?0?\d)?)\s*(am)?")
GROUPED = re.compile(r"\d{1,3}([,.' ])\d{3}(?:\1\d{3})*((?!\1)[.,]\d+)?")  # digits in threes, and a fraction


@dataclass(frozen=True)
class Row:
    line: int
    cells: list[str]

    def cell(self, column: int | None) -> str:
        """Empty where the sheet or the row lacks the column."""
        return self.cells[column].strip() if column is not None and column < len(self.cells) else ""


@dataclass(frozen=True)
class Sheet:
    header: list[str]
    columns: dict[str, int]  # by their role in HEADINGS
    rows: list[Row]

    def named_columns(self) -> dict[str, int]:
        """By heading, in the form start_ms."""
        return {"_".join(_words(heading)): column for column, heading in enumerate(self.header)}

    def time(self, row: Row, column: int) -> int:
        """A cell's time in milliseconds."""
        cell, heading = row.cell(column), self.header[column]
        time_ms = _time(folded(cell), set(_words(heading))) if len(cell) <= MAX_TIME_LETTERS else None
        if time_ms is None:
            raise NotACoding(
                _(
                    "Line {line} has “{cell}” under “{heading}”, which is not a time. Write 1:02:03, 2:03 or seconds.",
                    line=row.line,
                    cell=one_line(cell[:MAX_TIME_LETTERS]),
                    heading=one_line(heading),
                )
            )
        return time_ms


def read_sheet(content: bytes) -> Sheet:
    encoding = chardet.detect(content, max_bytes=len(content) + 1, prefer_superset=True)["encoding"]
    text = content.decode(encoding or "utf-8", errors="replace")
    try:
        for delimiter in ",;\t|":  # the one that yields a header is the file's
            reader = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True)
            for cells in islice(reader, TITLE_ROWS):
                header = [cell[:MAX_HEADING_LETTERS] for cell in cells[:MAX_COLUMNS]]
                if (columns := _columns(header)).keys() >= NEEDED:
                    filled = (Row(reader.line_num, cells[:MAX_COLUMNS]) for cells in filter(any, reader))
                    rows = list(islice(filled, MAX_LINES + 1))
                    if len(rows) > MAX_LINES:
                        raise TooManyRows
                    return Sheet(header, columns, [row for row in rows if row.cells != header])
    except csv.Error as error:
        raise NotACoding(_("It cannot be read as CSV: {error}.", error=error)) from None
    raise NotACoding(_("It is neither an ELAN file nor a CSV file with columns named start, end and label."))


def coded_rows(sheet: Sheet) -> Iterator[Coded]:
    """The spans of a sheet that a person or another tool wrote."""
    start, end, value = (sheet.columns[role] for role in ("start", "end", "value"))
    rows = [row for row in sheet.rows if row.cell(value) and (row.cell(start) or row.cell(end))]
    _require_one_observation(rows, sheet.columns.get("observation"))
    default_tier = one_line(sheet.header[value])
    for row in rows:
        start_ms, end_ms = sheet.time(row, start), sheet.time(row, end)
        if end_ms < start_ms:
            raise NotACoding(_("Line {line} ends before it starts.", line=row.line))
        if end_ms > start_ms:
            tier = one_line(row.cell(sheet.columns.get("tier"))) or default_tier
            yield Coded(tier, FirstRecordingMs(start_ms), FirstRecordingMs(end_ms), one_line(row.cell(value)))


def _require_one_observation(rows: list[Row], column: int | None) -> None:
    """BORIS exports several into one file. Each is another recording or another coder, on a clock of its own."""
    observations = list(dict.fromkeys(filter(None, (row.cell(column) for row in rows))))
    if len(observations) > 1:
        names = [_("“{text}”", text=shortened(one_line(name), 40)) for name in observations[:NAMED_OBSERVATIONS]]
        raise NotACoding(
            _(
                "It holds {count} observations, including {names}. Export the observation of this lecture by itself.",
                count=len(observations),
                names=listed(names),
            )
        )


def _columns(header: list[str]) -> dict[str, int]:
    headings = [" ".join(_words(heading)) for heading in header]
    columns = {}
    for role, pattern in HEADINGS.items():
        if found := [column for column, heading in enumerate(headings) if re.match(pattern, heading)]:
            columns[role] = max(found, key=lambda column: _exactness(header[column]))
    return columns


def _exactness(heading: str) -> tuple[bool, bool]:
    """Of several columns for one time, that with the finest unit counts. One without a unit may be a time of day."""
    words = set(_words(heading))
    return bool(words & MILLISECONDS), bool(words & SECONDS)


@lru_cache(maxsize=MAX_COLUMNS)
def _words(heading: str) -> tuple[str, ...]:
    return tuple(re.findall(r"[^\W_]+", folded(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading))))


def _time(cell: str, heading_words: set[str]) -> int | None:
    is_in_ms = bool(heading_words & MILLISECONDS)
    # In seconds, "1,234" alone is read as a decimal.
    if (grouped := GROUPED.fullmatch(cell)) and (is_in_ms or grouped[2] or grouped[1] in "' "):
        cell = cell.replace(grouped[1], "")
    if not (found := TIME.fullmatch(cell)):
        return None
    hours, minutes, rest = int(found[1] or 0), int(found[2] or 0), float(found[3].replace(",", "."))
    if found[2] is None:
        unit_ms = 1 if is_in_ms else 60_000 if heading_words & MINUTES else 1000
        return round(rest * unit_ms)
    if found[4]:  # Excel shows 0:05 as 12:05 AM
        hours %= 12
    return round(1000 * (3600 * hours + 60 * minutes + rest))
