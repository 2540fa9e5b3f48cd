"""The report's sections on what the camera shows, and on the two sides of the room together."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from app.findings.charts import class_figure, stance_chart
from app.findings.relations import BEFORE_MS, Change, During, class_changes, during, during_each
from app.findings.situations import visibility_note
from app.findings.statistics import SituationSummary, slide_title, summarise_situations, summarise_track
from app.findings.teaching import stance_note
from app.reports.blocks import Block, Cell, Gallery, Section, Table, Text, between, heads, only, share_cell, time_cell
from app.reports.hands_section import hands_sections
from app.reports.talk_sections import in_stretches, share_table
from app.timeline.label_types import Label, Track
from app.timeline.labels import BEHAVIOUR, LINK, SITUATION, SLIDES, TEACHER
from app.timeline.lecture_time import counted_parts
from app.timeline.model import Timeline
from app.timeline.spans import longest
from app.translation import N_, _, ngettext
from app.wording import annotated, clock, commas, length, percent

STANCE = N_(
    "Your time at each place across the picture. The strips above mark the boards (green) and screens (violet)."
)
COINCIDED = N_("These figures say what happened together, and not what caused what. Few stretches say little.")
MEANWHILE_TRACKS = {N_("By lesson phase"): LINK, N_("By behaviour"): BEHAVIOUR, N_("By what you did"): TEACHER}


@dataclass(frozen=True)
class MeanwhileRow:
    """What the class did during one label of another track, or during one slide."""

    title: Cell
    query_start: str  # of a cell's query, which ends with the choice of its situation
    situations: During


def room_sections(timeline: Timeline) -> Iterator[Section]:
    if situations := _situations(timeline):
        yield Section(_("Time in each situation"), situations)
    yield from hands_sections(timeline)
    if actions := summarise_track(timeline, TEACHER):
        blocks: list[Block] = [share_table(TEACHER, actions)]
        if timeline.stance and (chart := stance_chart(timeline.stance, timeline)):
            blocks.append(Gallery([Cell(stance_note(timeline.stance), _(STANCE), svg=chart)]))
        yield Section(_("What you did"), blocks)
    if timeline.board_states:
        boards = [
            Cell(_("At {time}", time=clock(board.time_ms)), picture=board.picture, plays=between(board.time_ms))
            for board in timeline.board_states
        ]
        yield Section(_("Your boards"), [Gallery(boards)])
    if slides := timeline.tracks.get(SLIDES.key):
        # Listed and not shown, because a screen may show students.
        rows = [
            [time_cell(slide.start_ms, slide.end_ms), Cell(slide_title(slide)), Cell(length(slide.length_ms))]
            for slide in slides
        ]
        yield Section(_("Your slides"), [Table([], rows, widths=[1, 6, 3])])
    if meanwhile := _class_meanwhile(timeline):
        yield Section(_("What the class did meanwhile"), [Text(_(COINCIDED), is_small=True), *meanwhile])
    if changes := class_changes(timeline):
        rows = [_change_row(change) for change in changes]
        head = heads(
            _("The class turned to"),
            _("Times"),
            _("What you did in the {length} before", length=length(BEFORE_MS)),
            _("Example"),
        )
        yield Section(_("Just before the class changed"), [Table(head, rows, widths=[3, 1, 7, 2])])


def _situations(timeline: Timeline) -> list[Block]:
    aspect = timeline.source_of(SITUATION.key).aspect
    rows = [_situation_row(summary, aspect) for summary in summarise_situations(timeline)]
    if not rows:
        return []
    blocks: list[Block] = [Table([], rows, widths=[4, 4, 3], folding="shares")]
    if visibility := visibility_note(timeline):
        blocks.append(Text(visibility, is_small=True))
    return blocks


def _situation_row(summary: SituationSummary, aspect: float) -> list[Cell]:
    amount = in_stretches(summary.length_ms, summary.count)
    if summary.note_taking_ms:
        amount += "\n" + _("Taking notes for {length}", length=length(summary.note_taking_ms))
    return [
        Cell(summary.name, summary.label.meaning, summary.label, is_strong=True),
        Cell(svg=class_figure(summary.situation, aspect)),
        Cell(percent(summary.share), amount, plays=only((SITUATION, summary.situation.cluster))),
    ]


def _class_meanwhile(timeline: Timeline) -> list[Block]:
    """Tables with the same columns: the situations that occur in any of them."""
    tables = {_(heading): _rows_by_label(timeline, track) for heading, track in MEANWHILE_TRACKS.items()}
    tables[_("By slide")] = _rows_by_slide(timeline)
    all_rows = [row for rows in tables.values() for row in rows]
    columns = [label for label in SITUATION.labels if any(row.situations.times[label.key] for row in all_rows)]
    return [_meanwhile_table(heading, rows, columns) for heading, rows in tables.items() if rows]


def _rows_by_label(timeline: Timeline, track: Track) -> list[MeanwhileRow]:
    return [
        MeanwhileRow(Cell(label.name, label=label), f"{only((track, label))},", situations)
        for label, situations in during_each(timeline, SITUATION, track).items()
    ]


def _rows_by_slide(timeline: Timeline) -> list[MeanwhileRow]:
    rows = []
    for slide in timeline.tracks.get(SLIDES.key, []):
        situations = during(timeline.tracks.get(SITUATION.key, []), counted_parts(timeline, [slide]))
        if situations.times:
            query_start = f"{between(slide.start_ms, slide.end_ms)}&only="
            rows.append(MeanwhileRow(Cell(slide_title(slide)), query_start, situations))
    return rows


def _meanwhile_table(heading: str, rows: Sequence[MeanwhileRow], columns: list[Label]) -> Table:
    body = []
    for row in rows:
        count = row.situations.stretches
        stretches = ngettext("{count} stretch", "{count} stretches", count) if count > 1 else ""
        time_seen = Cell(length(row.situations.times.total()), stretches)
        shares = [
            share_cell(row.situations.share(label.key), plays=f"{row.query_start}{SITUATION.key}:{label.key}")
            for label in columns
        ]
        body.append([row.title, time_seen, *shares])
    head = heads(heading, _("Class seen"), *(label.name for label in columns))
    return Table(head, body, widths=[5, 2, *[2] * len(columns)], is_grid=True)


def _change_row(change: Change) -> list[Cell]:
    before = commas(annotated(label.name, count) for label, count in change.before.most_common())
    change_ms = longest(change.scenes).start_ms
    example = time_cell(max(0, change_ms - BEFORE_MS), change_ms + BEFORE_MS)
    return [Cell(change.to.name, label=change.to), Cell(str(len(change.scenes))), Cell(before), example]
