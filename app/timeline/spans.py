"""Operations on a track's spans, which are in order and do not overlap."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from app.timeline.model import Span


def touching(spans: Sequence[Span], start_ms: int, end_ms: int) -> slice:
    first = bisect_right(spans, start_ms, key=lambda span: span.end_ms)
    return slice(first, bisect_left(spans, end_ms, first, key=lambda span: span.start_ms))


def clipped(spans: Sequence[Span], start_ms: int, end_ms: int) -> list[Span]:
    """What lies between two times."""
    return [
        replace(span, start_ms=max(span.start_ms, start_ms), end_ms=min(span.end_ms, end_ms))
        for span in (spans[touching(spans, start_ms, end_ms)] if start_ms < end_ms else ())
    ]


def span_at(spans: Sequence[Span], time_ms: int) -> Span | None:
    return next(iter(spans[touching(spans, time_ms, time_ms + 1)]), None)


def shifted(spans: Sequence[Span], by_ms: int) -> list[Span]:
    return [replace(span, start_ms=span.start_ms + by_ms, end_ms=span.end_ms + by_ms) for span in spans]


def paint(spans: list[Span], start_ms: int, end_ms: int, over: Span | None) -> None:
    """Clears the time between two moments, and puts `over` there."""
    where = touching(spans, start_ms, end_ms)
    under = spans[where]
    spans[where] = [*clipped(under, 0, start_ms), *filter(None, [over]), *clipped(under, end_ms, 2**62)]


def time_until(spans: Sequence[Span], keys: Sequence[str], times_ms: np.ndarray) -> np.ndarray:
    """How long each label has held by each time: (times, keys). Differences give its time within any stretch."""
    edges = [0, *(time for span in spans for time in (span.start_ms, span.end_ms))]
    gained = np.zeros((len(edges), len(keys)))
    gained[2::2] = np.array([span.label for span in spans], str)[:, None] == np.array(keys)
    totals = np.cumsum(gained * np.diff(edges, prepend=0)[:, None], 0)
    return np.column_stack([np.interp(times_ms, edges, column) for column in totals.T])


def time_within(spans: Sequence[Span], keys: Sequence[str], stretches: Sequence[Span]) -> np.ndarray:
    """Each label's time in each stretch: (stretches, keys)."""
    starts, ends = np.array([(stretch.start_ms, stretch.end_ms) for stretch in stretches]).reshape(-1, 2).T
    return time_until(spans, keys, ends) - time_until(spans, keys, starts)
