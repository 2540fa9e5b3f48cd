"""The two sides of the room, side by side. These are descriptions of what coincided, never of causes."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from app.timeline.labels import BEHAVIOUR, NOT_VISIBLE, SITUATION, TEACHER, Label, Track
from app.timeline.model import Span, Timeline
from app.timeline.spans import clipped, stretches_by_label, time_by_label

BEFORE_MS = 10_000


@dataclass(frozen=True)
class During:
    """What one track shows during some stretches of another."""

    stretches: int  # in which it shows anything
    times: Counter[str]

    def share(self, key: str) -> float:
        return self.times[key] / self.times.total()


@dataclass(frozen=True)
class Change:
    to: Label
    scenes: list[Span]  # that it began
    before: Counter[Label]  # how often the teacher was mostly doing each thing


def during(spans: Sequence[Span], stretches: Sequence[Span]) -> During:
    shown = [
        [s for s in clipped(spans, each.start_ms, each.end_ms) if s.label != NOT_VISIBLE.key] for each in stretches
    ]
    return During(sum(map(bool, shown)), time_by_label([span for own in shown for span in own]))


def during_each(timeline: Timeline, shown: Track, by: Track) -> dict[Label, During]:
    """For each label of `by`, the longest first."""
    stretches = defaultdict(list)
    for span in stretches_by_label(timeline.tracks.get(by.key, [])):
        stretches[by[span.label]].append(span)
    found = {label: during(timeline.tracks.get(shown.key, []), own) for label, own in stretches.items()}
    return dict(
        sorted(((label, own) for label, own in found.items() if own.times), key=lambda item: -item[1].times.total())
    )


def class_changes(timeline: Timeline) -> list[Change]:
    """The commonest first."""
    changes: dict[str, Change] = {}
    for earlier, scene in pairwise(stretches_by_label(timeline.tracks.get(SITUATION.key, []))):
        is_seen = earlier.end_ms == scene.start_ms and NOT_VISIBLE.key not in (earlier.label, scene.label)
        if is_seen and (doing := _doing_before(timeline, scene.start_ms)):
            change = changes.setdefault(scene.label, Change(SITUATION[scene.label], [], Counter()))
            change.scenes.append(scene)
            change.before[doing] += 1
    return sorted(changes.values(), key=lambda change: -len(change.scenes))


def _doing_before(timeline: Timeline, time_ms: int) -> Label | None:
    for track in (BEHAVIOUR, TEACHER):
        totals = time_by_label(clipped(timeline.tracks.get(track.key, []), time_ms - BEFORE_MS, time_ms))
        if 2 * totals.total() >= min(BEFORE_MS, time_ms):
            return track[totals.most_common(1)[0][0]]
    return None
