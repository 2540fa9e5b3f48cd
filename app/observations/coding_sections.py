"""An observation's tags interval by interval, beside Lectern's COPUS and beside other people's codings."""

from collections.abc import Iterator, Sequence

from app.forms.shipped import COPUS_ID
from app.observations.access import form_of
from app.observations.codings import (
    Coding,
    Comparison,
    TagAgreement,
    coding_of,
    compare_people,
    compare_with_lectern,
    interval_start_ms,
)
from app.observations.standing import name_of
from app.reports.blocks import SHADES, Block, Cell, Section, Table, Text, heads
from app.reports.tick_grids import TickRow, tick_grids
from app.store.tables import OPEN_PHASES, Observation, Party, User
from app.timeline.model import Timeline
from app.translation import _, ngettext
from app.wording import commas, percent, sentences


def coding_sections(observation: Observation, reader: User, timeline: Timeline) -> Iterator[Section]:
    """A draft is compared with nothing, so that its coder cannot adjust it."""
    form, coding = form_of(observation), _coding(observation, timeline)
    if not coding.intervals:
        return
    peers = [other for other in observation.lecture.observations if other.form_id == observation.form_id]
    if withholds_tags(observation, reader):
        yield Section(_("Tags"), [Text(_("These tags show once you have released your own coding on this form."))])
        return
    if form.has_intervals:
        yield Section(_("Tags in each two minutes"), _own_grid(form.tag_names, coding, timeline))
    if not observation.is_released:
        return
    name = name_of(observation, Party.OBSERVER)
    if observation.form_id == COPUS_ID:
        yield Section(_("Beside Lectern’s COPUS"), _beside_lectern(name, coding, timeline))
    for other in sorted(peers, key=lambda other: other.created_at):
        if other is not observation and other.is_released and (theirs := _coding(other, timeline)).intervals:
            comparison = compare_people(form, coding, form_of(other), theirs)
            title = _("Beside the coding by {name}", name=name_of(other, Party.OBSERVER))
            yield Section(title, _beside_person(observation, other, comparison, timeline))


def withholds_tags(observation: Observation, reader: User) -> bool:
    """While the reader's own coding on the same form is a draft, they see nobody else's."""
    own = (other for other in observation.lecture.observations if other.observer_id == reader.id)
    is_coding = any(other.form_id == observation.form_id and other.phase in OPEN_PHASES for other in own)
    return observation.is_released and is_coding


def _coding(observation: Observation, timeline: Timeline) -> Coding:
    return coding_of(
        form_of(observation), ((mark.tag, mark.start_ms) for mark in observation.marks if mark.tag), timeline
    )


def _own_grid(names: dict[str, str], coding: Coding, timeline: Timeline) -> list[Block]:
    intervals = sorted(coding.intervals)
    used = {names[key]: ticked for key, ticked in coding.ticked.items() if ticked}
    rows = [TickRow(Cell(name), [number in ticked for number in intervals]) for name, ticked in used.items()]
    shares = [[Cell(name), Cell(percent(len(ticked) / len(intervals)))] for name, ticked in used.items()]
    intro = ngettext(
        "{count} interval was coded. A tag’s figure is a share of intervals, not of time.",
        "{count} intervals were coded. A tag’s figure is a share of intervals, not of time.",
        len(intervals),
    )
    grids = tick_grids([interval_start_ms(timeline, number) for number in intervals], rows)
    return [Text(intro, is_small=True), *grids, Table(heads(_("Tag"), _("Intervals")), shares, widths=[5, 1])]


def _beside_lectern(name: str, coding: Coding, timeline: Timeline) -> list[Block]:
    comparison = compare_with_lectern(coding, timeline)
    notes = [
        _(
            "Lectern’s ticks follow the timeline as it is now, with any corrections. They use the observer’s "
            "intervals, so they can differ from the report’s. Breaks are left out."
        )
    ]
    if comparison.left_out:
        codes = commas(comparison.left_out)
        notes.append(_("This recording cannot establish these codes, so they are not assessed. {codes}.", codes=codes))
    return [*_side_by_side(comparison, name, "Lectern", timeline), Text(sentences(notes), is_small=True)]


def _beside_person(own: Observation, other: Observation, comparison: Comparison, timeline: Timeline) -> list[Block]:
    names = (name_of(own, Party.OBSERVER), name_of(other, Party.OBSERVER))
    blocks = _side_by_side(comparison, *names, timeline)
    for later, earlier in ((own, other), (other, own)):
        if later.is_self_observation and later.created_at > (earlier.released_at or 0):
            blocks.append(
                Text(_("The instructor could read the other coding before beginning their own."), is_small=True)
            )
    if comparison.left_out:
        changed = _(
            "The form was changed between the two, so these tags are left out: {tags}.",
            tags=commas(comparison.left_out),
        )
        blocks.append(Text(changed, is_small=True))
    return blocks


def _side_by_side(comparison: Comparison, first: str, second: str, timeline: Timeline) -> list[Block]:
    used = [tag for tag in comparison.tags if tag.is_used]
    if not used:
        return [Text(_("The two codings have no interval or tag in common, so there is nothing to compare."))]
    rows = []
    for tag in used:
        rows += [TickRow(Cell(tag.name), tag.first), TickRow(Cell(note=second), tag.second, "○", SHADES // 4)]
    grids = tick_grids([interval_start_ms(timeline, number) for number in comparison.intervals], rows)
    key = _("● is a tick by {first}, and ○ below it a tick by {second}.", first=first, second=second)
    meaning = _(
        "Agreement is the share of intervals in which both ticked a tag or neither did. Cohen’s kappa allows for "
        "chance: 1 is full agreement, and 0 no more than chance gives. Both describe the codings, not the teaching."
    )
    table = _agreement_table(used, first, second)
    return [Text(_overall(comparison)), table, Text(meaning, is_small=True), Text(key, is_small=True), *grids]


def _overall(comparison: Comparison) -> str:
    pooled = comparison.pooled
    return ngettext(
        "Over {count} interval, and the tags that either used, agreement is {share} and kappa is {kappa}.",
        "Over {count} intervals, and the tags that either used, agreement is {share} and kappa is {kappa}.",
        len(comparison.intervals),
        share=percent(pooled.observed),
        kappa=_kappa(pooled),
    )


def _agreement_table(tags: Sequence[TagAgreement], first: str, second: str) -> Table:
    rows = []
    for tag in tags:
        shares = [percent(sum(ticks) / len(ticks)) for ticks in (tag.first, tag.second)]
        rows.append(heads(tag.name, *shares, percent(tag.observed), _kappa(tag)))
    return Table(
        heads(_("Share of intervals"), first, second, _("Agreement"), _("Kappa")), rows, widths=[6, 2, 2, 2, 2]
    )


def _kappa(tag: TagAgreement) -> str:
    return _("undefined") if tag.kappa is None else f"{tag.kappa:z.2f}"
