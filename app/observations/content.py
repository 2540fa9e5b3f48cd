"""An observation as a document. Its page and its PDF draw the same sections, with the report's blocks."""

import datetime
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from app import wording
from app.forms.definition import FormSection, ObservationForm
from app.observations.access import form_of
from app.observations.coding_sections import coding_sections, withholds_tags
from app.observations.standing import name_of
from app.reports.blocks import Block, Cell, Section, Table, Text, link_clock, time_cell
from app.store.tables import Mark, Observation, Party, Phase, User
from app.timeline.model import Timeline
from app.translation import _


@dataclass(frozen=True)
class Document:
    title: str
    details: list[str]
    sections: list[Section]  # what was asked, and what the observer wrote and tagged
    replies: list[Section]
    next_step: list[Section]
    link_clock: str


@dataclass(frozen=True)
class _Moment:
    row: list[Cell]
    prompt: int | None


def build_document(observation: Observation, reader: User, timeline: Timeline) -> Document:
    """The caller makes sure that the reader may see it: a draft is for its observer only."""
    lecture, form = observation.lecture, form_of(observation)
    moments = list(_moments(observation.marks, form, timeline, withholds_tags(observation, reader)))
    sections = [_opening(observation, form)]
    for section in form.sections:
        if blocks := list(_answers(observation, form, section, moments)):
            sections.append(Section(section.title, blocks))
    if others := [moment.row for moment in moments if moment.prompt is None]:
        sections.append(Section(_("Notes and tagged moments"), [_timed(others)]))
    return Document(
        title=lecture.title,
        details=[part for part in (lecture.course, wording.day(lecture.date)) if part],
        sections=[*sections, *coding_sections(observation, reader, timeline)],
        replies=list(_replies(observation)),
        next_step=list(_next_step(observation)),
        link_clock=link_clock(timeline.first_ms),
    )


def day_of(time: float) -> datetime.date:
    return datetime.datetime.fromtimestamp(time).astimezone().date()


def next_step_credit(observation: Observation) -> str:
    """Who stands behind a finished observation's next step."""
    date = wording.day(day_of(observation.finished_at or 0))
    if observation.is_agreed:
        return _("Agreed with {name} on {date}.", name=name_of(observation, Party.OBSERVER), date=date)
    return _("Set by the instructor alone on {date}.", date=date)


def _opening(observation: Observation, form: ObservationForm) -> Section:
    facts = {
        _("Instructor"): Cell(name_of(observation, Party.INSTRUCTOR)),
        _("Observer"): Cell(name_of(observation, Party.OBSERVER), _labels_note(observation)),
        _("Form"): Cell(form.name, form.description),
    }
    if observation.released_at:
        facts[_("Released")] = Cell(wording.day(day_of(observation.released_at)))
    if observation.focus:
        facts[_("What to look at")] = Cell(observation.focus)
    rows = [[Cell(name, is_strong=True), value] for name, value in facts.items()]
    return Section(_("About this observation"), [Table([], rows, widths=[1, 4])])


def _labels_note(observation: Observation) -> str:
    if observation.has_shown_labels:
        return _("Lectern’s labels were shown on the observer’s page.")
    return _("The observer’s page showed none of Lectern’s labels. Whether they saw them elsewhere is not recorded.")


def _moments(marks: Sequence[Mark], form: ObservationForm, timeline: Timeline, hides_tags: bool) -> Iterator[_Moment]:
    for mark in marks:
        is_tick = mark.tag is not None and form.has_intervals
        if is_tick or (hides_tags and mark.tag and not mark.text and mark.prompt is None):
            continue
        tag = form.tag_names[mark.tag] if mark.tag and not hides_tags else ""
        words = Cell(mark.text, tag) if mark.text else Cell(tag)
        yield _Moment([time_cell(timeline.first_clock.to_page(mark.start_ms)), words], mark.prompt)


def _answers(
    observation: Observation, form: ObservationForm, section: FormSection, moments: Sequence[_Moment]
) -> Iterator[Block]:
    for number, prompt in form.numbered_prompts(section):
        answer = observation.answers.get(str(number))
        evidence = [moment.row for moment in moments if moment.prompt == number]
        if answer or evidence:
            yield Text(prompt, is_strong=True)
        if answer:
            yield Text(answer)
        if evidence:
            yield _timed(evidence)


def _timed(rows: list[list[Cell]]) -> Table:
    return Table([], rows, widths=[1, 9])


def _replies(observation: Observation) -> Iterator[Section]:
    blocks: list[Block] = []
    for reply in observation.replies:
        byline = f"{name_of(observation, reply.party)} · {wording.day(day_of(reply.created_at))}"
        blocks += [Text(byline, is_small=True), Text(reply.text)]
    if blocks:
        yield Section(_("Replies"), blocks)


def _next_step(observation: Observation) -> Iterator[Section]:
    if observation.phase == Phase.FINISHED:
        yield Section(_("Next step"), [Text(observation.next_step), Text(next_step_credit(observation), is_small=True)])
    elif observation.proposer:
        proposed = _("Proposed by {name}, and not yet agreed.", name=name_of(observation, observation.proposer))
        yield Section(_("Next step"), [Text(observation.next_step), Text(proposed, is_small=True)])
