"""The rows of a timeline.csv that comes back, each with the span that it was exported from."""

from dataclasses import dataclass

from app.exports.origin import ORIGIN_COLUMN, Origin
from app.imports.coding import NotACoding
from app.imports.mapping import find_track
from app.imports.sheet import Row, Sheet
from app.timeline.clocks import ExportMs
from app.translation import _
from app.wording import one_line

TWOFOLD_TIMES = {"track", "start", "end", "start_ms", "end_ms"}  # the headings by which a file of 0.2 is known
SOURCES = {"lectern": False, "person": True}  # whether the span was corrected


@dataclass(frozen=True)
class Edge:
    """A start or an end in its two columns, either of which may be empty."""

    shown_ms: ExportMs | None  # exported in whole seconds
    exact_ms: ExportMs | None

    @property
    def time_ms(self) -> ExportMs:
        return self.exact_ms if self.exact_ms is not None else self.shown_ms or ExportMs(0)

    def still_holds(self, exported_ms: ExportMs) -> bool:
        """In either column."""
        return self.exact_ms == exported_ms or self.shown_ms == whole_seconds(exported_ms)


@dataclass(frozen=True)
class ExportedRow:
    line: int
    track: str
    start: Edge
    end: Edge
    label: str
    name: str
    text: str
    confidence: str
    is_corrected: bool | None  # None where the source is empty, as in a row that a person added
    origin: Origin | None


def whole_seconds(time_ms: int) -> int:
    return time_ms - time_ms % 1000


def is_exported(sheet: Sheet) -> bool:
    headings = sheet.named_columns().keys()
    return headings >= TWOFOLD_TIMES or headings >= {"track", ORIGIN_COLUMN}


def exported_rows(sheet: Sheet) -> list[ExportedRow]:
    columns = sheet.named_columns()
    return [found for row in sheet.rows if (found := _read_row(sheet, columns, row))]


def _read_row(sheet: Sheet, columns: dict[str, int], row: Row) -> ExportedRow | None:
    """None for a row without times, such as a remark."""

    def cell(heading: str) -> str:
        return row.cell(columns.get(heading))

    def time(heading: str) -> ExportMs | None:
        return ExportMs(sheet.time(row, columns[heading])) if cell(heading) else None

    start, end = Edge(time("start"), time("start_ms")), Edge(time("end"), time("end_ms"))
    empty = Edge(None, None)
    if start == end == empty:
        return None
    if empty in (start, end):
        raise NotACoding(_("Line {line} needs both a start and an end.", line=row.line))
    try:
        origin = Origin.parse(cell(ORIGIN_COLUMN).lower()) if cell(ORIGIN_COLUMN) else None
    except ValueError:
        raise NotACoding(
            _(
                "Line {line} has been changed under “{column}”. Leave that cell as it was, or empty it.",
                line=row.line,
                column=ORIGIN_COLUMN,
            )
        ) from None
    track = find_track(cell("track"))
    return ExportedRow(
        line=row.line,
        track=track.key if track else one_line(cell("track")) or (origin.track if origin else ""),
        start=start,
        end=end,
        label=one_line(cell("label")),
        name=one_line(cell("name")),
        text=cell("text"),
        confidence=cell("confidence"),
        is_corrected=SOURCES.get(cell("source").lower()),
        origin=origin,
    )
