"""The FD report's content: a first page that stands alone, then the detail."""

import datetime
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from app import wording
from app.findings.digest import Digest
from app.findings.editing import Edit
from app.findings.summary import reflections
from app.findings.talk import knows_questions
from app.notes.threads import Note
from app.reports.blocks import Block, Cell, Lanes, Section, Table, Text, time_cell
from app.reports.comparison import Compared, beside_earlier
from app.reports.first_page import FirstPage, first_page
from app.reports.protocol_sections import protocol_sections
from app.reports.room_sections import room_sections
from app.reports.strips import strips
from app.reports.talk_sections import talk_sections
from app.timeline.labels import BEHAVIOUR, SITUATION, SPEAKER
from app.timeline.lecture_time import counted_ms
from app.timeline.model import Learning, Timeline
from app.wording import counted, length, listed, percent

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


@dataclass(frozen=True)
class Report:
    title: str
    details: list[str]
    first: FirstPage
    sections: list[Section]  # for the instructor
    appendix: list[Section]


def build_report(timeline: Timeline, about: About) -> Report:
    details = [about.course, about.date and wording.day(about.date), length(timeline.duration_ms)]
    lanes = strips(timeline)
    appendix = [
        *([Section("Timeline", [Lanes(lanes)])] if lanes else []),
        *talk_sections(timeline),
        *room_sections(timeline),
        *protocol_sections(timeline),
        Section("Method, and what was not assessed", _method(timeline)),
    ]
    return Report(
        title=about.title,
        details=[str(part) for part in details if part],
        first=first_page(timeline, about.edits, about.strengths, about.goal),
        sections=[_shortened(section) for section in _instructor_sections(timeline, about)],
        appendix=[_shortened(section) for section in appendix],
    )


def _shortened(section: Section) -> Section:
    return Section(section.title, list(_with_long_tables_cut(section.blocks)))


def _with_long_tables_cut(blocks: Sequence[Block]) -> Iterator[Block]:
    for block in blocks:
        if isinstance(block, Table) and len(block.rows) > MAX_ROWS:
            yield replace(block, rows=block.rows[:MAX_ROWS])
            yield Text(
                f"And {len(block.rows) - MAX_ROWS:,} more, which the lecture’s page and downloads hold.", is_small=True
            )
        else:
            yield block


def _instructor_sections(timeline: Timeline, about: About) -> Iterator[Section]:
    if about.earlier_goal:
        yield Section("Your next steps after the lecture before", [Text(about.earlier_goal)])
    if prompts := reflections(timeline):
        yield Section("Questions for reflection", [Text(prompt) for prompt in prompts])
    if about.earlier:
        this = Compared(Cell("This lecture", is_strong=True), Digest.of(timeline))
        yield Section("Beside your earlier lectures", beside_earlier(this, about.earlier))
    if about.notes:
        rows = []
        for note in about.notes:
            rows.append([time_cell(note.start_ms, note.end_ms), Cell(note.text, note.author)])
            rows += [[Cell(), Cell(reply.text, reply.author)] for reply in note.replies]
        yield Section("Notes", [Table([], rows, widths=[1, 9])])


def _method(timeline: Timeline) -> list[Block]:
    sentences = ["Lectern names what the recording shows and what is said in it."]
    if SITUATION.key in timeline.tracks:
        sentences.append(
            "A posture says nothing of what a student thinks or feels: a lowered head may be reading or writing."
        )
    if timeline.has_sound and SPEAKER.key in timeline.tracks:
        sentences.append(
            "The voice that speaks most is taken for yours. Short answers far from the microphone can be missed."
        )
    if knows_questions(timeline):
        sentences.append(
            "Counts of questions are of those that Lectern found. Where a student is not heard, an answer or a "
            "question is inferred from the pause and your next words."
        )
    if counted_ms(timeline) < timeline.duration_ms:
        sentences.append("Breaks, and the time before and after the lesson, count in no share.")
    if BEHAVIOUR.key in timeline.tracks:
        sentences.append("The behaviours and links are those of Li and Chai (2021).")
    sentences.append(
        "The labels are automatic and some will be wrong, so watch a moment before you draw a conclusion from it."
    )
    if count := sum(bool(span.corrected) for spans in timeline.tracks.values() for span in spans):
        sentences.append(f"People have corrected {counted(count, 'span')}, and every figure here follows them.")
    sentences.append("Nothing here grades a lecture or reports on one student.")
    paragraphs = [" ".join(sentences)]
    if timeline.learning:
        paragraphs.append(learning_note(timeline.learning))
    paragraphs += timeline.unassessed
    return [Text(paragraph, is_small=True) for paragraph in paragraphs]


def learning_note(learning: Learning) -> str:
    source = f"{counted(learning.examples, 'coded passage')} in {counted(learning.lectures, 'lecture')} of yours"
    if learning.accuracy is None or learning.default_accuracy is None:
        return f"Lectern has {source} to learn from: too few so far. Its default labels stand."
    default = percent(learning.default_accuracy)
    if not learning.trusted:
        return (
            f"Lectern tried to learn from {source}. "
            f"Its default labels, right on {default} there, were not beaten, so they stand."
        )
    names = listed([BEHAVIOUR[key].name.lower() for key in learning.trusted])
    return (
        f"Lectern learned from {source}. Tested on parts that it had not seen, it was right on "
        f"{percent(learning.accuracy)}, against {default} by default. It is used for {names}, "
        f"and changed {counted(learning.changed, 'label')} here."
    )
