"""Lays the instructor's changes over Lectern's findings, which a correction or a new analysis may have changed."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass, replace

from app.findings.finding import MOMENT, Finding, Heading
from app.findings.quotations import words_from
from app.timeline.model import Span, Timeline
from app.translation import _

OWN = "own"  # the kind of what the instructor added
SAME_MOMENT_MS = 20_000  # a new analysis moves a question by seconds, and a topic's start by a sentence or two
OWN_MOMENT_MS = 60_000  # played from a time that the instructor chose


@dataclass(frozen=True)
class Edit:
    id: str
    heading: Heading
    kind: str
    time_ms: int | None  # on the lecture's clock
    title: str = ""
    text: str = ""  # empty where Lectern's words stand
    basis: str = ""  # `basis_of` the finding when it was reworded
    is_pinned: bool = False
    is_dismissed: bool = False


@dataclass(frozen=True)
class Entry:
    """A finding as the page has it."""

    shown: Finding
    found: Finding | None  # Lectern's, if it makes one now
    edit: Edit | None

    @property
    def is_own(self) -> bool:
        return self.shown.kind == OWN

    @property
    def is_pinned(self) -> bool:
        return bool(self.edit and self.edit.is_pinned)

    @property
    def is_dismissed(self) -> bool:
        return bool(self.edit and self.edit.is_dismissed)

    @property
    def is_instructors(self) -> bool:
        """Whether its words are."""
        return bool(self.edit and self.edit.text)

    @property
    def is_outdated(self) -> bool:
        """Whether Lectern's finding has changed, or gone, since it was reworded."""
        return self.edit is not None and self.is_instructors and self.edit.basis != basis_of(self.found)

    @property
    def is_on_page(self) -> bool:
        return not self.is_dismissed and (self.is_pinned or self.is_instructors or not self.shown.is_spare)


def basis_of(finding: Finding | None) -> str:
    """A fingerprint of what a finding claims. It is stored, so it is the same in every language."""
    if finding is None:
        return ""
    return hashlib.sha256(json.dumps(finding.in_english or (finding.title, finding.text)).encode()).hexdigest()


def edited(findings: Sequence[Finding], edits: Sequence[Edit], timeline: Timeline) -> list[Entry]:
    """Every finding, and the instructor's own. Sentences come first, the pinned ones leading; the rest go by time."""
    edit_by_index = _matched(findings, edits)
    entries = [_entry(finding, edit_by_index.get(index)) for index, finding in enumerate(findings)]
    matched = {edit.id for edit in edit_by_index.values()}
    for edit in edits:
        if edit.id not in matched and (stand_in := _stand_in(edit, timeline)):
            entries.append(Entry(stand_in, None, edit))
    return sorted(entries, key=_place)


def _place(entry: Entry) -> tuple[bool, int, bool]:
    time_ms = entry.shown.time_ms
    return time_ms is not None, time_ms or 0, not entry.is_pinned


def _matched(findings: Sequence[Finding], edits: Sequence[Edit]) -> dict[int, Edit]:
    """By the finding's index. Each edit goes to one finding of its kind, the nearest pairs first."""
    pairs = [
        (abs((finding.time_ms or 0) - (edit.time_ms or 0)), index, edit)
        for edit in edits
        for index, finding in enumerate(findings)
        if finding.kind == edit.kind
    ]
    edit_by_index: dict[int, Edit] = {}
    taken = set()
    for distance_ms, index, edit in sorted(pairs, key=lambda pair: pair[0]):
        if distance_ms <= SAME_MOMENT_MS and index not in edit_by_index and edit.id not in taken:
            edit_by_index[index] = edit
            taken.add(edit.id)
    return edit_by_index


def _entry(finding: Finding, edit: Edit | None) -> Entry:
    shown = replace(finding, title=edit.title, text=edit.text) if edit and edit.text else finding
    return Entry(shown, finding, edit)


def _stand_in(edit: Edit, timeline: Timeline) -> Finding | None:
    """For an edit that has no finding. The instructor's words and pinned times stay; other edits wait for theirs."""
    if edit.time_ms is None:
        return Finding(edit.heading, edit.kind, edit.text, [], title=edit.title) if edit.text else None
    if not (edit.text or edit.is_pinned):
        return None
    evidence = [Span(edit.time_ms, edit.time_ms + OWN_MOMENT_MS, MOMENT)]
    heading = edit.heading if edit.text else Heading.MOMENTS
    title = edit.title if edit.text else _("A pinned moment")
    quotation = words_from(timeline, edit.time_ms) if heading is Heading.MOMENTS else ""
    return Finding(heading, edit.kind, edit.text, evidence, edit.time_ms, title, quotation)


def name_of(entry: Entry) -> str:
    """The same before and after an edit, and different for each entry of a page."""
    if entry.found:
        return f"{entry.found.kind}-{entry.found.time_ms or 0}"
    return entry.edit.id if entry.edit else ""


def state_of(entry: Entry) -> tuple[object, ...]:
    """What a form must have seen to change it: Lectern's words and the instructor's."""
    return name_of(entry), basis_of(entry.found), entry.edit
