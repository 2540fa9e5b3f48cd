"""The report's sections for two observation protocols, with their rules."""

from collections.abc import Iterator
from math import ceil

from app.findings import copus, st_analysis
from app.findings.st_analysis import STSamples
from app.reports.blocks import SHADES, Block, Cell, Gallery, Section, Table, Text, between, heads
from app.reports.st_charts import mode_names, rt_ch_chart, st_graph
from app.timeline.model import Timeline
from app.translation import _, pgettext
from app.wording import annotated, commas, percent, sentences

MAX_GRID_COLUMNS = 32  # intervals that fit across a page
CROWDED_COLUMNS = 20  # from this many, only some have room for a heading
HEADED_EVERY = 5  # intervals, in a crowded grid
COLUMNS_PER_NAME_WIDTH = 2.6  # so that the codes' names get over a quarter of a grid's width
Ticks = dict[copus.Code, list[bool]]  # for each interval, of the codes that are assessed


def protocol_sections(timeline: Timeline) -> Iterator[Section]:
    ticked = {code: ticks for code in copus.CODES if (ticks := code.ticks(timeline)) is not None}
    starts_ms = copus.intervals(timeline)
    if len(starts_ms) > 1 and any(any(ticks) for ticks in ticked.values()):
        yield Section("COPUS", _copus(starts_ms, ticked))
    if samples := st_analysis.sample(timeline):
        yield Section(_("S-T analysis"), _st_analysis(samples))


def _st_analysis(samples: STSamples) -> list[Block]:
    figures = {"rt": f"{samples.rt:.2f}", "ch": f"{samples.ch:.2f}", "count": len(samples.is_teachers)}
    graph_caption = _("The line runs right for each sample that is yours, and up for each that is not.")
    charts = [
        Cell(_("S-T graph"), graph_caption, svg=st_graph(samples)),
        Cell(_("Rt-Ch chart"), _("The dot is this lecture."), svg=rt_ch_chart(samples)),
    ]
    result = _(
        "Rt = {rt} and Ch = {ch} over {count} samples, which S-T analysis calls the {mode} mode.",
        mode=mode_names()[samples.mode],
        **figures,
    )
    rule = sentences([st_analysis.rule(), _("No mode is better than another.")])
    return [Text(result), Gallery(charts), Text(rule, is_small=True)]


def _copus(starts_ms: list[int], ticked: Ticks) -> list[Block]:
    intro = _(
        "COPUS is a widely used observation protocol. A code is ticked for each two minutes in which it is seen. "
        "Its figure is a share of intervals, not of time. "
        "Breaks, and the time before and after the lesson, have no intervals."
    )
    grid_count = ceil(len(starts_ms) / MAX_GRID_COLUMNS)
    columns = ceil(len(starts_ms) / grid_count)  # the same for each grid, so that the last is no stub
    indices = range(len(starts_ms))
    grids = [_grid(starts_ms, indices[first : first + columns], ticked) for first in indices[::columns]]
    return [Text(intro, is_small=True), *grids, _rules(ticked), _not_assessed(ticked)]


def _grid(starts_ms: list[int], shown: range, ticked: Ticks) -> Table:
    """A row for each code that is ever ticked, and a column for each interval whose index is in `shown`."""

    def heading(index: int) -> str:
        has_room = len(shown) < CROWDED_COLUMNS or index % HEADED_EVERY == 0
        return str(starts_ms[index] // 60_000) if has_room else ""

    def tick(index: int) -> Cell:
        return Cell("●", plays=between(starts_ms[index], starts_ms[index] + copus.INTERVAL_MS), shade=SHADES // 2)

    rows = []
    for code, ticks in ticked.items():
        if any(ticks):
            cells = [tick(index) if ticks[index] else Cell() for index in shown]
            rows.append([Cell(_(code.name)), *cells])
    name_width = max(2, round(len(shown) / COLUMNS_PER_NAME_WIDTH))
    return Table(
        heads(_("From minute"), *map(heading, shown)), rows, widths=[name_width, *[1] * len(shown)], is_grid=True
    )


def _rules(ticked: Ticks) -> Table:
    rows = []
    for code, ticks in ticked.items():
        share = percent(sum(ticks) / len(ticks)) if any(ticks) else _("never seen")
        rows.append([Cell(code.key, is_strong=True), Cell(_(code.name)), Cell(note=_(code.rule)), Cell(share)])
    return Table(
        heads(pgettext("COPUS", "Code"), "", _("Ticked for"), _("Intervals")),
        rows,
        widths=[2, 5, 8, 2],
        folding="codes",
    )


def _not_assessed(ticked: Ticks) -> Text:
    codes = commas(annotated(_(code.name), code.key) for code in copus.CODES if code not in ticked)
    return Text(
        _("This recording cannot establish these codes, so they are not assessed. {codes}.", codes=codes), is_small=True
    )
