"""The edits of an export in words, for the person to check before applying them."""

from collections.abc import Sequence
from dataclasses import dataclass

from app.imports.coding import Coded, Edit
from app.imports.mapping import Targets, target_of
from app.timeline.clocks import FirstRecordingClock
from app.timeline.labels import TRACKS
from app.translation import _
from app.wording import clock, shortened

MAX_LISTED = 200
QUOTED_LETTERS = 120


@dataclass(frozen=True)
class Wording:
    label: str
    times: str
    text: str = ""


@dataclass(frozen=True)
class ListedEdit:
    track: str
    before: Wording | None
    after: Wording | None
    is_left_out: bool


def list_edits(edits: Sequence[Edit], targets: Targets, first_clock: FirstRecordingClock) -> list[ListedEdit]:
    """The first few, with times on the page's clock."""
    listed = []
    for edit in edits[:MAX_LISTED]:
        tier = next(span.tier for span in (edit.after, edit.before) if span)
        before = after = target = None
        if edit.before:
            before = _wording(edit.before, (edit.before.tier, edit.before.value), first_clock)
        if edit.after:
            target = target_of(edit.after, targets)
            after = _wording(edit.after, target, first_clock)
        track = TRACKS.get(target[0] if target else tier)
        listed.append(ListedEdit(track.name if track else tier, before, after, bool(edit.after and not target)))
    return listed


def _wording(span: Coded, target: tuple[str, str] | None, first_clock: FirstRecordingClock) -> Wording:
    name = _("“{text}”", text=shortened(span.value, QUOTED_LETTERS))
    if target:
        track, label = target
        name = TRACKS[track][label].name if label else _("Sentence")
    times = " – ".join(clock(first_clock.to_page(time_ms)) for time_ms in (span.start_ms, span.end_ms))
    return Wording(name, times, shortened(span.text, QUOTED_LETTERS))
