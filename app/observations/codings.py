"""Which tags were seen in each two minutes, by a person or by Lectern, and how far two such codings agree.

Intervals are numbered from the first recording's start. They take no account of Lectern's labels, as the report's do,
so that they give none away and stay in place when a label is corrected.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from app.findings import copus
from app.findings.copus import INTERVAL_MS
from app.forms.definition import ObservationForm
from app.forms.shipped import copus_keys
from app.imports.agreement import cohens_kappa
from app.timeline.lecture_time import counted_stretches
from app.timeline.model import Timeline
from app.translation import _
from app.wording import annotated


@dataclass(frozen=True)
class Coding:
    ticked: Mapping[str, set[int]]  # for each tag's key, the intervals that hold it
    intervals: set[int]  # that were coded


@dataclass(frozen=True)
class TagAgreement:
    """Two codings of one tag, over the intervals that both coded."""

    name: str
    first: Sequence[bool]
    second: Sequence[bool]

    def count(self, first: bool, second: bool) -> int:
        return sum(pair == (first, second) for pair in zip(self.first, self.second, strict=True))

    @property
    def is_used(self) -> bool:
        return any(self.first) or any(self.second)

    @property
    def observed(self) -> float:
        return (self.count(True, True) + self.count(False, False)) / len(self.first)

    @property
    def kappa(self) -> float | None:
        return cohens_kappa([[self.count(first, second) for second in (True, False)] for first in (True, False)])


@dataclass(frozen=True)
class Comparison:
    intervals: list[int]
    tags: list[TagAgreement]
    left_out: list[str]  # names of the tags that only one side has

    @property
    def pooled(self) -> TagAgreement:
        """Every tag that either used, in every interval. Tags that neither used would only inflate the agreement."""
        used = [tag for tag in self.tags if tag.is_used]
        return TagAgreement(
            "", [tick for tag in used for tick in tag.first], [tick for tag in used for tick in tag.second]
        )


def interval_start_ms(timeline: Timeline, number: int) -> int:
    """On the lecture's clock. Negative for an interval that begins before the lecture."""
    return timeline.first_ms + number * INTERVAL_MS


def all_intervals(timeline: Timeline) -> range:
    return range(-timeline.first_ms // INTERVAL_MS, (timeline.duration_ms - 1 - timeline.first_ms) // INTERVAL_MS + 1)


def coding_of(form: ObservationForm, marks: Iterable[tuple[str, int]], timeline: Timeline) -> Coding:
    """`marks` are tags' keys with times on the first recording's clock.

    A form that ticks intervals has a code for everything, so an interval without a tick was not coded. On any other
    form, it holds none of the tags.
    """
    lecture = set(all_intervals(timeline))
    ticked: dict[str, set[int]] = {key: set() for key in form.tag_names}
    for key, time_ms in marks:
        ticked[key] |= {time_ms // INTERVAL_MS} & lecture
    used = set().union(*ticked.values())
    return Coding(ticked, used if form.has_intervals or not used else lecture)


def compare_people(
    first_form: ObservationForm, first: Coding, second_form: ObservationForm, second: Coding
) -> Comparison:
    """Tags are matched by name, since the form may have been changed between the two requests."""
    intervals = sorted(first.intervals & second.intervals)
    first_keys, second_keys = (
        {name: key for key, name in form.tag_names.items()} for form in (first_form, second_form)
    )
    tags = [
        TagAgreement(name, _ticks(first, [key], intervals), _ticks(second, [second_keys[name]], intervals))
        for name, key in first_keys.items()
        if name in second_keys
    ]
    return Comparison(intervals, tags, sorted(first_keys.keys() ^ second_keys.keys()))


def compare_with_lectern(person: Coding, timeline: Timeline) -> Comparison:
    """A person's COPUS, then Lectern's. Lectern codes no break, and nothing before or after the lesson."""
    intervals = [number for number in sorted(person.intervals) if _is_in_lesson(timeline, number)]
    starts_ms = [interval_start_ms(timeline, number) for number in intervals]
    tags, left_out = [], []
    for code in copus.CODES:
        name = annotated(_(code.name), code.key)
        if (lecterns := code.ticks(timeline, starts_ms)) is None:
            left_out.append(name)
        else:
            tags.append(TagAgreement(name, _ticks(person, copus_keys(code), intervals), lecterns))
    return Comparison(intervals, tags, left_out)


def _ticks(coding: Coding, keys: Sequence[str], intervals: Sequence[int]) -> list[bool]:
    return [any(number in coding.ticked[key] for key in keys) for number in intervals]


def _is_in_lesson(timeline: Timeline, number: int) -> bool:
    begins_ms = interval_start_ms(timeline, number)
    return any(
        start_ms < begins_ms + INTERVAL_MS and begins_ms < end_ms for start_ms, end_ms in counted_stretches(timeline)
    )
