"""The report's sections for two observation protocols, with their rules."""

from collections.abc import Iterator

from app.findings import copus, st_analysis
from app.findings.charts import svg
from app.findings.st_analysis import DIALOGUE_CH, LECTURE_RT, PRACTICE_RT, STSamples
from app.reports.blocks import SHADES, Block, Cell, Gallery, Section, Table, Text, between, heads
from app.timeline.labels import TEACHING
from app.timeline.model import Timeline
from app.wording import listed, percent

INTERVALS_ABREAST = 32
SIDE, LEFT, TOP = 150, 60, 8  # of a chart's plot
GREY = "#7b8494"  # reads on white and on dark


def protocol_sections(timeline: Timeline) -> Iterator[Section]:
    ticked = {code: ticks for code in copus.CODES if (ticks := code.ticks(timeline)) is not None}
    if len(copus.intervals(timeline)) > 1 and any(any(ticks) for ticks in ticked.values()):
        yield Section("COPUS", _copus(copus.intervals(timeline), ticked))
    if samples := st_analysis.sample(timeline):
        figures = f"Rt = {samples.rt:.2f} and Ch = {samples.ch:.2f} over {len(samples.is_teachers)} samples"
        charts = [
            Cell(
                "S-T graph",
                "The line runs right for each sample that is yours, and up for each that is not.",
                svg=_st_graph(samples),
            ),
            Cell("Rt-Ch chart", "The dot is this lecture.", svg=_rt_ch_chart(samples)),
        ]
        blocks: list[Block] = [Text(f"{figures}, which S-T analysis calls the {samples.mode} mode."), Gallery(charts)]
        yield Section("S-T analysis", [*blocks, Text(f"{st_analysis.RULE} No mode is better than another.", True)])


def _copus(starts: range, ticked: dict[copus.Code, list[bool]]) -> list[Block]:
    intro = (
        "A code is ticked for each two minutes in which it is seen. Its figure is a share of intervals, not of time."
    )
    blocks: list[Block] = [Text(intro, True)]
    grids = -(-len(starts) // INTERVALS_ABREAST)
    abreast = -(-len(starts) // grids)
    for first in range(0, len(starts), abreast):
        shown = range(first, min(first + abreast, len(starts)))
        rows = [
            [
                Cell(f"{code.who}: {code.name.lower()}"),
                *(
                    Cell("●", plays=between(starts[i], starts[i] + copus.INTERVAL_MS), shade=SHADES // 2)
                    if ticks[i]
                    else Cell()
                    for i in shown
                ),
            ]
            for code, ticks in ticked.items()
            if any(ticks)
        ]
        head = heads("From minute", *(str(starts[i] // 60_000) if len(shown) < 20 or i % 5 == 0 else "" for i in shown))
        blocks.append(Table(head, rows, [max(2, round(len(shown) / 2.6)), *[1] * len(shown)], is_grid=True))
    rules = [
        [
            Cell(code.key, is_strong=True),
            Cell(f"{code.who}: {code.name.lower()}"),
            Cell(note=code.rule),
            Cell(percent(sum(ticks) / len(ticks)) if any(ticks) else "absent"),
        ]
        for code, ticks in ticked.items()
    ]
    blocks.append(Table(heads("Code", "", "Ticked for", "Intervals"), rules, [2, 5, 8, 2]))
    sides = [
        f"{who.lower()} {listed(names)}"
        for who in (copus.STUDENTS, copus.INSTRUCTOR)
        if (names := [f"{c.key} ({c.name.lower()})" for c in copus.CODES if c.who == who and c not in ticked])
    ]
    return [*blocks, Text(f"Not assessed, because this recording cannot establish them: {'; '.join(sides)}.", True)]


def _st_graph(samples: STSamples) -> str:
    teachers = sum(samples.is_teachers)
    most = max(teachers, len(samples.is_teachers) - teachers)
    steps = "".join(
        f"h{SIDE / most:.2f}" if is_teachers else f"v-{SIDE / most:.2f}" for is_teachers in samples.is_teachers
    )
    line = f'<path d="M{LEFT} {TOP + SIDE}{steps}" fill="none" stroke="{TEACHING.colour}" stroke-width="2.2"/>'
    return _chart("T, minutes", "S", f"{most * st_analysis.STEP_MS / 60_000:g}", [line])


def _rt_ch_chart(samples: STSamples) -> str:
    def at(rt: float, ch: float) -> str:
        return f"{LEFT + SIDE * rt:.1f} {TOP + SIDE * (1 - ch):.1f}"

    borders = f"M{at(0, 0)}L{at(0.5, 1)}L{at(1, 0)}M{at(PRACTICE_RT, DIALOGUE_CH)}L{at(LECTURE_RT, DIALOGUE_CH)}"
    borders += "".join(f"M{at(rt, 0)}L{at(rt, 2 * min(rt, 1 - rt))}" for rt in (PRACTICE_RT, LECTURE_RT))
    names = {"practice": (0.17, 0.09), "mixed": (0.5, 0.18), "lecture": (0.83, 0.09), "dialogue": (0.5, 0.52)}
    x, y = at(samples.rt, samples.ch).split()
    shapes = [
        f'<path d="{borders}" fill="none" stroke="{GREY}" stroke-width=".6"/>',
        *(_text(LEFT + SIDE * rt, TOP + SIDE * (1 - ch), name) for name, (rt, ch) in names.items()),
        f'<circle cx="{x}" cy="{y}" r="4" fill="{TEACHING.colour}"/>',
    ]
    return _chart("Rt", "Ch", "1", shapes)


def _chart(across: str, up: str, end: str, shapes: list[str]) -> str:
    bottom = TOP + SIDE
    axes = f'<path d="M{LEFT} {TOP}V{bottom}h{SIDE}" fill="none" stroke="{GREY}" stroke-width=".8"/>'
    names = [
        _text(LEFT + SIDE / 2, bottom + 13, across),
        _text(LEFT - 12, TOP + SIDE / 2, up),
        _text(LEFT - 7, bottom + 13, "0"),
    ]
    ends = [_text(LEFT + SIDE, bottom + 13, end), _text(LEFT - 12, TOP + 5, end)]
    return svg(2 * LEFT + SIDE, bottom + 19, 'font-size="8"', [axes, *names, *ends, *shapes])


def _text(x: float, y: float, text: str) -> str:
    style = f'text-anchor="middle" font-family="Noto Sans CJK JP, sans-serif" fill="{GREY}"'
    return f'<text x="{x:g}" y="{y:g}" {style}>{text}</text>'
