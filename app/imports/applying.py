"""Turns the edits of an export into corrections that touch only what the person changed."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from app.imports.coding import Coded, Edit
from app.imports.mapping import Targets, target_of
from app.timeline.clocks import FirstRecordingMs
from app.timeline.corrections.applying import Correction
from app.timeline.labels import SLIDES, TRANSCRIPT
from app.timeline.model import Span, Timeline
from app.timeline.spans import clipped, on_clock, span_at
from app.wording import one_line

Stretch = tuple[FirstRecordingMs, FirstRecordingMs]  # start and end


@dataclass(frozen=True)
class MappedEdit:
    """An edit that leaves a span, with the track and label that its value was mapped to."""

    before: Coded | None  # None also if it was on another track
    after: Coded
    track: str
    label: str

    @property
    def kept(self) -> Stretch:
        """The time that the span had before as well. It may be empty."""
        if self.before is None:
            return FirstRecordingMs(0), FirstRecordingMs(0)
        return max(self.before.start_ms, self.after.start_ms), min(self.before.end_ms, self.after.end_ms)

    @property
    def keeps_label(self) -> bool:
        return self.before is not None and self.before.value == self.label

    @property
    def is_moved(self) -> bool:
        return self.before is not None and _stretch(self.before) != _stretch(self.after)


def edit_corrections(
    rows: Sequence[Coded], edits: Sequence[Edit], targets: Targets, now: Timeline
) -> Iterator[Correction]:
    """`rows` are all of the file's spans, and `now` is the timeline that the corrections will be laid over."""
    current = defaultdict(list, {key: on_clock(spans, now.first_clock) for key, spans in now.tracks.items()})
    mapped, applied = [], []
    for edit in edits:
        if edit.after is None:
            applied.append(edit)
        elif target := target_of(edit.after, targets):
            track, label = target
            before = edit.before if edit.before and edit.before.tier == track else None
            mapped.append(MappedEdit(before, edit.after, track, label))
            applied.append(edit)

    mapped = list(_with_copies_as_new(mapped))
    gained = _joined((each.track, part) for each in mapped for part in _without(_stretch(each.after), [each.kept]))
    for each in sorted(mapped, key=lambda each: (each.after.start_ms, -each.after.end_ms)):
        if each.track == TRANSCRIPT.key:
            yield from _sentence(each, current[each.track])
        else:
            yield from _strokes(each, current[each.track], gained[each.track])

    covered = _joined((row.tier, _stretch(row)) for row in rows)
    befores = (edit.before for edit in applied if edit.before)
    for key, spans in _joined((f"{each.tier}:{each.value}", _stretch(each)) for each in befores).items():
        track, _, label = key.partition(":")
        for span in spans:
            yield from _clearings(Coded(track, *_stretch(span), label), current[track], covered[track])


def _with_copies_as_new(edits: list[MappedEdit]) -> Iterator[MappedEdit]:
    """Where copies of a row keep the same time, the first and longest is the span, and the others are laid over it."""
    kept_until: dict[str, int] = {}  # by track
    for edit in sorted(edits, key=lambda edit: (edit.kept[0], -edit.kept[1])):
        start_ms, end_ms = edit.kept
        if start_ms >= end_ms or edit.track == TRANSCRIPT.key:
            yield edit
        elif start_ms < kept_until.get(edit.track, start_ms):
            yield replace(edit, before=None)
        else:
            kept_until[edit.track] = end_ms
            yield edit


def _strokes(edit: MappedEdit, current: list[Span], gained: list[Span]) -> Iterator[Correction]:
    """Time that another edit gains is that edit's. A span that was only moved leaves later work inside it alone."""
    spared = [_stretch(span) for span in clipped(gained, *edit.kept)]
    text = edit.after.text
    if edit.keeps_label:
        intact = [span for span in clipped(current, *edit.kept) if span.label == edit.label]
        spared += _without(edit.kept, map(_stretch, intact))
        text = text or next((span.text for span in intact if span.text), "")
    for start_ms, end_ms in _without(_stretch(edit.after), spared):
        words = text if edit.track == SLIDES.key else one_line(text)
        yield Correction(edit.track, start_ms, end_ms, edit.label, words or None)


def _sentence(edit: MappedEdit, current: list[Span]) -> Iterator[Correction]:
    """Speaker and words stay as they are today, unless the edit changes them."""
    label = None if edit.keeps_label else edit.label or None
    text = one_line(edit.after.text) or None
    today = span_at(current, edit.before.middle_ms) if edit.before else None
    if today and edit.is_moved:
        label, text = label or today.label, text or today.text
    if text or (today and label):
        yield Correction(edit.track, edit.after.start_ms, edit.after.end_ms, label, text)


def _clearings(before: Coded, current: list[Span], covered: list[Span]) -> Iterator[Correction]:
    """Time that a span gave up and no row took loses its label, unless someone has given it another since."""
    taken = map(_stretch, clipped(covered, *_stretch(before)))
    for start_ms, end_ms in _without(_stretch(before), taken):
        for span in clipped(current, start_ms, end_ms):
            if span.label == before.value or before.tier == TRANSCRIPT.key:
                yield Correction(before.tier, *_stretch(span), None)


def _stretch(span: Coded | Span) -> Stretch:
    """Every span in this module is on the first recording's clock."""
    return FirstRecordingMs(span.start_ms), FirstRecordingMs(span.end_ms)


def _without(stretch: Stretch, holes: Iterable[Stretch]) -> list[Stretch]:
    """The parts of a stretch that lie between the holes in it."""
    start_ms, end_ms = stretch
    parts = []
    for hole_start_ms, hole_end_ms in sorted(hole for hole in holes if hole[0] < hole[1]):
        parts.append((start_ms, hole_start_ms))
        start_ms = max(start_ms, hole_end_ms)
    parts.append((start_ms, end_ms))
    return [part for part in parts if part[0] < part[1]]


def _joined(stretches: Iterable[tuple[str, Stretch]]) -> defaultdict[str, list[Span]]:
    """For each key, such as a track, the time that any of its stretches covers, as spans in order."""
    joined: defaultdict[str, list[Span]] = defaultdict(list)
    for key, (start_ms, end_ms) in sorted(stretches):
        spans = joined[key]
        if spans and start_ms <= spans[-1].end_ms:
            spans[-1] = Span(spans[-1].start_ms, max(spans[-1].end_ms, end_ms), "")
        else:
            spans.append(Span(start_ms, end_ms, ""))
    return joined
