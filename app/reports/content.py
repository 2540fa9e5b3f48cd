"""The FD report's content: a first page that stands alone, then the detail."""

import datetime
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from app import wording
from app.findings.digest import Digest
from app.findings.editing import Edit
from app.findings.summary import reflections
from app.notes.threads import Note
from app.reports.blocks import Block, Cell, Lanes, Section, Table, Text, time_cell
from app.reports.comparison import Compared, beside_earlier
from app.reports.first_page import FirstPage, first_page
from app.reports.method import method_notes
from app.reports.protocol_sections import protocol_sections
from app.reports.room_sections import room_sections
from app.reports.strips import strips, ticks
from app.reports.talk_sections import talk_sections
from app.timeline.model import Timeline
from app.translation import _
from app.wording import length

MAX_ROWS = 1000  # of a table: more than a real lecture gives, while an import can give 50,000


@dataclass(frozen=True)
class About:
    """What a report holds besides the timeline."""

    title: str
    course: str = ""
    date: datetime.date | None = None
    url: str | None = None  # of the lecture's page, where there is one
    edits: Sequence[Edit] = ()
    strengths: str = ""
    goal: str = ""  # the next steps
    notes: Sequence[Note] = ()
    earlier: Sequence[Compared] = ()
    earlier_goal: str = ""
    observed_steps: Sequence[Cell] = ()  # the next steps of earlier lectures' observations


@dataclass(frozen=True)
class Report:
    title: str
    details: list[str]
    first: FirstPage
    sections: list[Section]  # for the instructor
    appendix: list[Section]


def build_report(timeline: Timeline, about: About) -> Report:
    details = [about.course, about.date and wording.day(about.date), length(timeline.duration_ms)]
    appendix = [
        *_timeline_sections(timeline),
        *talk_sections(timeline),
        *room_sections(timeline),
        *protocol_sections(timeline),
        Section(_("Method, and what was not assessed"), method_notes(timeline)),
    ]
    return Report(
        title=about.title,
        details=[str(part) for part in details if part],
        first=first_page(timeline, about.edits, about.strengths, about.goal),
        sections=[_shortened(section) for section in _instructor_sections(timeline, about)],
        appendix=[_shortened(section) for section in appendix],
    )


def _timeline_sections(timeline: Timeline) -> Iterator[Section]:
    if lanes := strips(timeline):
        blocks: list[Block] = [Lanes(lanes, ticks(timeline))]
        if any(strip.is_make_up for strip in lanes):
            note = _(
                "A track that changes often is drawn in columns, each shared out by the time that its labels took."
            )
            blocks.append(Text(note, is_small=True))
        yield Section(_("Timeline"), blocks)


def _shortened(section: Section) -> Section:
    return Section(section.title, list(_with_long_tables_cut(section.blocks)))


def _with_long_tables_cut(blocks: Sequence[Block]) -> Iterator[Block]:
    for block in blocks:
        if isinstance(block, Table) and len(block.rows) > MAX_ROWS:
            yield replace(block, rows=block.rows[:MAX_ROWS])
            more = format(len(block.rows) - MAX_ROWS, ",")
            yield Text(_("And {count} more, which the lecture’s page and downloads hold.", count=more), is_small=True)
        else:
            yield block


def _instructor_sections(timeline: Timeline, about: About) -> Iterator[Section]:
    if about.observed_steps:
        steps = Table([], [[step] for step in about.observed_steps], widths=[1])
        yield Section(_("The next step from your observation"), [steps])
    if about.earlier_goal:
        yield Section(_("Your next steps after the lecture before"), [Text(about.earlier_goal)])
    if prompts := reflections(timeline):
        yield Section(_("Questions for reflection"), [Text(prompt) for prompt in prompts])
    if about.earlier:
        this = Compared(Cell(_("This lecture"), is_strong=True), Digest.of(timeline))
        yield Section(_("Beside your earlier lectures"), beside_earlier(this, about.earlier))
    if about.notes:
        rows = []
        for note in about.notes:
            rows.append([time_cell(note.start_ms, note.end_ms), Cell(note.text, note.author)])
            rows += [[Cell(), Cell(reply.text, reply.author)] for reply in note.replies]
        yield Section(_("Notes"), [Table([], rows, widths=[1, 9])])
