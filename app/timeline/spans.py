"""Operations on a track's spans, which are in order and do not overlap."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from operator import attrgetter

import numpy as np

from app.timeline.clocks import LectureMs, OwnMs, RecordingClock
from app.timeline.model import Span

_START, _END = attrgetter("start_ms"), attrgetter("end_ms")


def touching(spans: Sequence[Span], start_ms: int, end_ms: int) -> slice:
    """The indices of the spans that overlap a stretch."""
    first = bisect_right(spans, start_ms, key=_END)
    return slice(first, bisect_left(spans, end_ms, first, key=_START))


def clipped(spans: Sequence[Span], start_ms: int, end_ms: int) -> list[Span]:
    """What lies between two times."""
    within = spans[touching(spans, start_ms, end_ms)] if start_ms < end_ms else ()
    return [
        span  # copying one that needs no cut would be most of a page's time
        if start_ms <= span.start_ms and span.end_ms <= end_ms
        else replace(span, start_ms=max(span.start_ms, start_ms), end_ms=min(span.end_ms, end_ms))
        for span in within
    ]


def span_at(spans: Sequence[Span], time_ms: int) -> Span | None:
    return next(iter(spans[touching(spans, time_ms, time_ms + 1)]), None)


def shifted(spans: Sequence[Span], by_ms: int) -> list[Span]:
    if by_ms == 0:  # as for most lectures, whose exports would copy every span
        return list(spans)
    return [replace(span, start_ms=span.start_ms + by_ms, end_ms=span.end_ms + by_ms) for span in spans]


def on_clock(spans: Sequence[Span], clock: RecordingClock[OwnMs]) -> list[Span]:
    """Takes spans from the lecture's clock to a recording's."""
    return shifted(spans, clock.from_lecture(LectureMs(0)))


def overlap_ms(span: Span, start_ms: int, end_ms: int) -> int:
    return max(0, min(span.end_ms, end_ms) - max(span.start_ms, start_ms))


def longest_within(spans: Sequence[Span], start_ms: int, end_ms: int) -> Span | None:
    """The whole span that has the most time between two moments, or the first of several."""
    near = spans[touching(spans, start_ms, end_ms)]
    return max(near, key=lambda span: overlap_ms(span, start_ms, end_ms), default=None)


def nearest_start(starts_ms: Sequence[int], time_ms: int) -> int | None:
    """Of times in order, the one nearest to a moment, or the earlier of two."""
    after = bisect_left(starts_ms, time_ms)
    return min(starts_ms[max(0, after - 1) : after + 1], key=lambda start: abs(start - time_ms), default=None)


def paint(spans: list[Span], start_ms: int, end_ms: int, over: Span | None) -> None:
    """Clears the time between two moments, and puts `over` there."""
    where = touching(spans, start_ms, end_ms)
    spans[where] = repainted(spans[where], start_ms, end_ms, over)


def repainted(under: Sequence[Span], start_ms: int, end_ms: int, over: Span | None) -> list[Span]:
    """What takes the place of the spans that touch a stretch: their parts outside it, with `over` between."""
    spans = [over] if over else []
    if under and under[0].start_ms < start_ms:
        spans.insert(0, replace(under[0], end_ms=start_ms))
    if under and under[-1].end_ms > end_ms:
        spans.append(replace(under[-1], start_ms=end_ms))
    return spans


def time_until(spans: Sequence[Span], keys: Sequence[str], times_ms: np.ndarray) -> np.ndarray:
    """How long each label has held by each time: (times, keys). Differences give its time within any stretch."""
    edges = [0, *(time for span in spans for time in (span.start_ms, span.end_ms))]
    has_label = np.array([span.label for span in spans], str)[:, None] == np.array(keys)
    holds_before_edge = np.zeros((len(edges), len(keys)))
    holds_before_edge[2::2] = has_label  # the edges that end a span; the others end a gap
    totals_ms = np.cumsum(holds_before_edge * np.diff(edges, prepend=0)[:, None], 0)
    return np.column_stack([np.interp(times_ms, edges, column) for column in totals_ms.T])


def time_within(spans: Sequence[Span], keys: Sequence[str], stretches: Sequence[Span]) -> np.ndarray:
    """Each label's time in each stretch: (stretches, keys)."""
    starts, ends = np.array([(stretch.start_ms, stretch.end_ms) for stretch in stretches]).reshape(-1, 2).T
    return time_until(spans, keys, ends) - time_until(spans, keys, starts)


def time_by_label(spans: Sequence[Span]) -> Counter[str]:
    """In milliseconds."""
    totals: Counter[str] = Counter()
    for span in spans:
        totals[span.label] += span.length_ms
    return totals


def stretches_by_label(spans: list[Span]) -> list[Span]:
    """Touching spans of one label joined, whatever else tells them apart."""
    joined: list[Span] = []
    for span in spans:
        continues = bool(joined) and joined[-1].label == span.label and joined[-1].end_ms == span.start_ms
        append_or_extend(joined, span, continues)
    return joined


def append_or_extend(runs: list[Span], span: Span, continues: bool) -> None:
    """Lengthens the last run to the span's end if the span continues it, and otherwise starts a run."""
    start_ms = runs.pop().start_ms if continues else span.start_ms
    runs.append(Span(start_ms, span.end_ms, span.label))


def with_label(spans: Sequence[Span], key: str) -> list[Span]:
    return [span for span in spans if span.label == key]


def longest(spans: Sequence[Span]) -> Span:
    """The first of several. There must be a span."""
    return max(spans, key=attrgetter("length_ms"))
