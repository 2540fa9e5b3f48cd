"""The report's sections for two observation protocols, with their rules."""

from collections.abc import Iterator

from app.findings import copus, st_analysis
from app.findings.st_analysis import STSamples
from app.reports.blocks import Block, Cell, Gallery, Section, Table, Text, heads
from app.reports.st_charts import mode_names, rt_ch_chart, st_graph
from app.reports.tick_grids import TickRow, tick_grids
from app.timeline.model import Timeline
from app.translation import _, pgettext
from app.wording import annotated, commas, percent, sentences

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
    rows = [TickRow(Cell(_(code.name)), ticks) for code, ticks in ticked.items() if any(ticks)]
    return [Text(intro, is_small=True), *tick_grids(starts_ms, rows), _rules(ticked), _not_assessed(ticked)]


def _rules(ticked: Ticks) -> Table:
    rows = []
    for code, ticks in ticked.items():
        share = percent(sum(ticks) / len(ticks)) if any(ticks) else _("not found")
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
