"""The report's first page, as the web page and the PDF draw it."""

from collections.abc import Sequence
from dataclasses import dataclass

from app.findings.editing import Edit, Entry, edited, name_of, state_of
from app.findings.finding import Heading
from app.findings.summary import find_all
from app.reports.blocks import clips, link_clock
from app.reports.strips import Strip, outline_strips, ticks
from app.timeline.label_types import Label
from app.timeline.model import Timeline
from app.translation import N_, _
from app.wording import clock

TITLES = {
    Heading.STRUCTURE: N_("How the lesson was built"),
    Heading.STUDENTS: N_("What students asked"),
    Heading.QUESTIONS: N_("Questions to the class"),
    Heading.ROOM: N_("In the room"),
    Heading.MOMENTS: N_("Moments to watch"),
}
BY_INSTRUCTOR = N_("In the instructor’s words")


@dataclass(frozen=True)
class Line:
    """An entry, worded for a reader."""

    time: str  # empty for a sentence on the whole lecture
    title: str
    quotation: str
    text: str
    label: Label | None
    plays: str  # the query that plays its evidence, if it has any
    credit: str  # whose words these are, if not Lectern's
    caveat: str
    name: str  # for forms, as are the rest
    state: tuple[object, ...]
    is_pinned: bool
    is_dismissed: bool
    has_finding: bool


@dataclass(frozen=True)
class Group:
    key: str
    title: str
    sentences: list[Line]
    timed: list[Line]
    set_aside: list[Line]  # dismissed or spare: for the owner only


@dataclass(frozen=True)
class FirstPage:
    groups: list[Group]
    strips: list[Strip]
    ticks: list[tuple[float, str]]
    warnings: list[str]
    strengths: str
    next_steps: str
    first_ms: int
    link_clock: str  # for the end of each query
    spoken_language: str | None  # of the quotations


def first_page(timeline: Timeline, edits: Sequence[Edit] = (), strengths: str = "", next_steps: str = "") -> FirstPage:
    entries = edited(find_all(timeline), edits, timeline)
    return FirstPage(
        groups=[_group(heading, entries) for heading in Heading],
        strips=outline_strips(timeline),
        ticks=ticks(timeline),
        warnings=[str(warning) for warning in timeline.warnings],
        strengths=strengths,
        next_steps=next_steps,
        first_ms=timeline.first_ms,
        link_clock=link_clock(timeline.first_ms),
        spoken_language=timeline.language,
    )


def _group(heading: Heading, entries: Sequence[Entry]) -> Group:
    own = [entry for entry in entries if entry.shown.heading is heading]
    lines = [_line(entry) for entry in own if entry.is_on_page]
    return Group(
        key=heading.value,
        title=_(TITLES[heading]),
        sentences=[line for line in lines if not line.time],
        timed=[line for line in lines if line.time],
        set_aside=[_line(entry) for entry in own if not entry.is_on_page],
    )


def _line(entry: Entry) -> Line:
    shown = entry.shown
    return Line(
        time="" if shown.time_ms is None else clock(shown.time_ms),
        title=shown.title,
        quotation=shown.quotation,
        text=shown.text,
        label=shown.label,
        plays=clips(shown.evidence),
        credit=_(BY_INSTRUCTOR) if entry.is_instructors else "",
        caveat=_caveat(entry),
        name=name_of(entry),
        state=state_of(entry),
        is_pinned=entry.is_pinned,
        is_dismissed=entry.is_dismissed,
        has_finding=entry.found is not None,
    )


def _caveat(entry: Entry) -> str:
    if not entry.is_outdated:
        return ""
    if entry.found is None:
        return _("Written about a finding that Lectern no longer makes.")
    now = " · ".join(filter(None, (entry.found.title, entry.found.text)))
    return _("Written before Lectern’s finding changed. It now reads: {finding}", finding=now)
