"""The two sides of the room, side by side. These are descriptions of what coincided, never of causes."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from app.findings.statistics import counted_spans
from app.timeline.label_types import Label, Track
from app.timeline.labels import BEHAVIOUR, NOT_VISIBLE, SITUATION, TEACHER
from app.timeline.model import Span, Timeline
from app.timeline.spans import clipped, overlap_ms, stretches_by_label, time_by_label, touching

BEFORE_MS = 10_000  # before a change of the class, in which the teacher's activity is looked up


@dataclass(frozen=True)
class During:
    """What one track shows during some stretches of another."""

    stretches: int  # in which it shows anything
    times: Counter[str]  # milliseconds, by label

    def share(self, key: str) -> float:
        return self.times[key] / self.times.total()


@dataclass(frozen=True)
class Change:
    to: Label
    scenes: list[Span]  # that it began
    before: Counter[Label]  # how often the teacher was mostly doing each thing


def during(spans: Sequence[Span], stretches: Sequence[Span]) -> During:
    """What `spans` show within the stretches, without the time in which the class is not visible."""
    stretch_count = 0
    times: Counter[str] = Counter()
    for stretch in stretches:
        near = spans[touching(spans, stretch.start_ms, stretch.end_ms)]
        visible = [span for span in near if span.label != NOT_VISIBLE.key]
        stretch_count += bool(visible)
        for span in visible:
            times[span.label] += overlap_ms(span, stretch.start_ms, stretch.end_ms)
    return During(stretch_count, times)


def during_each(timeline: Timeline, shown: Track, by: Track) -> dict[Label, During]:
    """For each label of `by`, the longest first."""
    stretches_by_kind = defaultdict(list)
    for span in stretches_by_label(counted_spans(timeline, by)):
        stretches_by_kind[by[span.label]].append(span)
    spans = timeline.tracks.get(shown.key, [])
    found = {label: during(spans, stretches) for label, stretches in stretches_by_kind.items()}
    longest_first = sorted(found, key=lambda label: -found[label].times.total())
    return {label: found[label] for label in longest_first if found[label].times}


def class_changes(timeline: Timeline) -> list[Change]:
    """The commonest first."""
    changes: dict[str, Change] = {}
    for earlier, scene in pairwise(stretches_by_label(counted_spans(timeline, SITUATION))):
        is_seen = earlier.end_ms == scene.start_ms and NOT_VISIBLE.key not in (earlier.label, scene.label)
        if is_seen and (doing := _doing_before(timeline, scene.start_ms)):
            change = changes.setdefault(scene.label, Change(SITUATION[scene.label], [], Counter()))
            change.scenes.append(scene)
            change.before[doing] += 1
    return sorted(changes.values(), key=lambda change: -len(change.scenes))


def _doing_before(timeline: Timeline, time_ms: int) -> Label | None:
    """The main label of the first track that covers at least half of the time just before a moment."""
    for track in (BEHAVIOUR, TEACHER):
        totals = time_by_label(clipped(timeline.tracks.get(track.key, []), time_ms - BEFORE_MS, time_ms))
        if 2 * totals.total() >= min(BEFORE_MS, time_ms):
            [(key, _)] = totals.most_common(1)
            return track[key]
    return None
