"""Grids of ticks, with a column for each two minutes."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil

from app.findings.copus import INTERVAL_MS
from app.reports.blocks import SHADES, Cell, Table, between, heads
from app.translation import _

MAX_GRID_COLUMNS = 32  # intervals that fit across a page
CROWDED_COLUMNS = 20  # from this many, only some have room for a heading
HEADED_EVERY = 5  # intervals, in a crowded grid
COLUMNS_PER_NAME_WIDTH = 2.6  # so that the rows' names get over a quarter of a grid's width


@dataclass(frozen=True)
class TickRow:
    name: Cell
    ticks: Sequence[bool]  # for each interval
    symbol: str = "●"
    shade: int = SHADES // 2


def tick_grids(starts_ms: Sequence[int], rows: Sequence[TickRow]) -> list[Table]:
    """As many as it takes to fit the intervals across a page."""
    grid_count = ceil(len(starts_ms) / MAX_GRID_COLUMNS)
    columns = ceil(len(starts_ms) / grid_count)  # the same for each grid, so that the last is no stub
    indices = range(len(starts_ms))
    return [_grid(starts_ms, indices[first : first + columns], rows) for first in indices[::columns]]


def _grid(starts_ms: Sequence[int], shown: range, rows: Sequence[TickRow]) -> Table:
    """A column for each interval whose index is in `shown`. The first interval may begin before the lecture."""

    def heading(index: int) -> str:
        has_room = len(shown) < CROWDED_COLUMNS or index % HEADED_EVERY == 0
        return str(max(0, starts_ms[index]) // 60_000) if has_room else ""

    def tick(row: TickRow, index: int) -> Cell:
        plays = between(max(0, starts_ms[index]), starts_ms[index] + INTERVAL_MS)
        return Cell(row.symbol, plays=plays, shade=row.shade) if row.ticks[index] else Cell()

    cells = [[row.name, *(tick(row, index) for index in shown)] for row in rows]
    name_width = max(2, round(len(shown) / COLUMNS_PER_NAME_WIDTH))
    return Table(
        heads(_("From minute"), *map(heading, shown)), cells, widths=[name_width, *[1] * len(shown)], is_grid=True
    )
