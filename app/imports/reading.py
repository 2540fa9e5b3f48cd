"""Reads a person's coding from an ELAN file or a spreadsheet's CSV."""

import csv
import io
import re
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import charset_normalizer
from pydantic import TypeAdapter
from pympi.Elan import Eaf

from app.timeline.wording import clock, folded, one_line

MAX_BYTES = 10_000_000
MAX_ROWS = 30_000
TITLE_ROWS = 30  # that may stand above the header
LATE_MS = 60_000  # past the lecture's end
HEADINGS = {  # how each column's heading begins
    "start": r"(start|begin|from|onset)\b|開始|开始",
    "end": r"(end|stop|to|offset|finish)\b|終了|结束",
    "value": r"(label|code|annotation|value|category|behaviou?r)\b|ラベル|コード|编码",
    "tier": r"(track|tier)\b",
}
MILLISECONDS = {"ms", "msec", "milliseconds"}
TIME = re.compile(r"(?:(?:(\d+):)?(\d+):)?(\d+(?:[.,]\d+)?)\s*(am)?")
GROUPED = re.compile(r"\d{1,3}([,.' ])\d{3}(?:\1\d{3})*((?!\1)[.,]\d+)?")  # digits in threes, and a fraction


class NotACoding(Exception):
    """The message names the file and the cause."""


@dataclass(frozen=True)
class Coded:
    tier: str
    start_ms: int
    end_ms: int
    value: str


CODED = TypeAdapter(list[Coded])


def read_coding(content: bytes, name: str, duration_ms: int) -> list[Coded]:
    try:
        rows = list(
            islice(
                _read_elan(content) if b"<ANNOTATION_DOCUMENT" in content[:2000] else _read_csv(content), MAX_ROWS + 1
            )
        )
        if len(rows) > MAX_ROWS:
            raise NotACoding(f"it has more than {MAX_ROWS:,} spans.")
        if not rows:
            raise NotACoding("it holds no coded spans.")
        if (last_ms := max(row.start_ms for row in rows)) > duration_ms + LATE_MS:
            raise NotACoding(
                f"a span starts at {clock(last_ms)}, but the lecture ends at {clock(duration_ms)}. Times count from "
                "the recording’s start, as 1:02:03 or in seconds; milliseconds need “ms” in the column’s heading."
            )
    except NotACoding as error:
        raise NotACoding(f"{name}: {error}") from None
    return rows


def _read_elan(content: bytes) -> Iterator[Coded]:
    try:
        with tempfile.TemporaryDirectory() as folder:  # pympi reads only from a path
            (path := Path(folder, "coding.eaf")).write_bytes(content)
            document = Eaf(path, suppress_version_warning=True)
        origin_ms = int(next((media.get("TIME_ORIGIN") or 0 for media in document.media_descriptors), 0))
        tiers = {tier: document.get_annotation_data_for_tier(tier) for tier in document.get_tier_names()}
    except Exception as error:  # pympi raises bare exceptions, and whatever a missing attribute causes
        raise NotACoding("it is a damaged ELAN file. Open it in ELAN and save it again.") from error
    for tier, annotations in tiers.items():
        for start, end, value, *_ in annotations:
            if start is not None and end is not None and 0 <= start < end and one_line(value):
                yield Coded(one_line(tier), start + origin_ms, end + origin_ms, one_line(value))


def _read_csv(content: bytes) -> Iterator[Coded]:
    text = str(charset_normalizer.from_bytes(content).best() or "")
    try:
        for delimiter in ",;\t|":  # the one that yields a header is the file's
            rows = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True)
            for header in islice(rows, TITLE_ROWS):
                if columns := _columns(header):
                    yield from filter(None, (_row(row, rows.line_num, header, columns) for row in rows))
                    return
    except csv.Error as error:
        raise NotACoding(f"it cannot be read as CSV: {error}.") from None
    raise NotACoding("it is neither an ELAN file nor a CSV file with columns named start, end and label.")


def _columns(header: list[str]) -> dict[str, int] | None:
    """Of two columns for one time, that in milliseconds is the more exact."""
    columns = {}
    for role, names in HEADINGS.items():
        if found := [index for index, cell in enumerate(header) if re.match(names, " ".join(_words(cell)))]:
            columns[role] = max(found, key=lambda index: bool(MILLISECONDS & set(_words(header[index]))))
    return columns if {"start", "end", "value"} <= columns.keys() else None


def _words(heading: str) -> list[str]:
    return re.findall(r"[^\W_]+", folded(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading)))


def _row(row: list[str], line: int, header: list[str], columns: dict[str, int]) -> Coded | None:
    cells = {role: one_line(row[index]) if index < len(row) else "" for role, index in columns.items()}
    if not cells["value"] or not (cells["start"] or cells["end"]) or row == header:
        return None
    start_ms, end_ms = (_time(cells[role], header[columns[role]], line) for role in ("start", "end"))
    if end_ms < start_ms:
        raise NotACoding(f"line {line} ends before it starts.")
    return (
        Coded(cells.get("tier") or one_line(header[columns["value"]]), start_ms, end_ms, cells["value"])
        if end_ms > start_ms
        else None
    )


def _time(cell: str, heading: str, line: int) -> int:
    words = set(_words(heading))
    # In seconds, "1,234" alone is read as a decimal.
    if (grouped := GROUPED.fullmatch(folded(cell))) and (MILLISECONDS & words or grouped[2] or grouped[1] in "' "):
        cell = grouped[0].replace(grouped[1], "")
    if not (found := TIME.fullmatch(folded(cell))) or len(cell) > 24:
        raise NotACoding(
            f"line {line} has “{cell[:24]}” under “{one_line(heading)}”, which is no time. "
            "Write 1:02:03, 2:03 or seconds."
        )
    hours, minutes, rest = int(found[1] or 0), int(found[2] or 0), float(found[3].replace(",", "."))
    if found[2] is None:
        return round(rest * (1 if MILLISECONDS & words else 60_000 if {"min", "minutes"} & words else 1000))
    hours = hours % 12 if found[4] else hours  # Excel shows 0:05 as 12:05 AM
    return round(1000 * (3600 * hours + 60 * minutes + rest))
