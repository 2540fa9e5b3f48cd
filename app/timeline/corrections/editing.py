"""Applies strokes to one track. A stroke costs a search, and a step for each span that it replaces."""

from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from app.timeline.corrections.strokes import Stroke
from app.timeline.messages import Message
from app.timeline.model import WHOLE_PICTURE, Span
from app.timeline.spans import longest_within, nearest_start, overlap_ms, repainted, span_at, touching

DRIFT_MS = 2000  # by which another analysis may move an edge, and still mean the same edge


class TrackEditor:
    """For tracks whose spans are nothing but a label. Strokes lie within the lecture's length."""

    def __init__(self, spans: Sequence[Span]) -> None:
        self.spans = list(spans)

    def apply(self, stroke: Stroke) -> None:
        if stroke.action == "split":
            self._split(stroke.start_ms)
        elif stroke.start_ms >= stroke.end_ms:
            return
        elif stroke.action == "assign":
            self._assign(stroke)
        elif stroke.action == "carry":
            self._carry(stroke)
        elif stroke.action == "grow":
            self._grow(stroke)
        elif stroke.action == "extend":
            self._paint(self._over_alike_neighbours(stroke))
        else:
            self._paint(stroke)

    def finish(self) -> list[Span]:
        return self.spans

    def _assign(self, stroke: Stroke) -> None:
        self._draw(stroke, self._assigned_model(stroke) if stroke.label else None)

    def _assigned_model(self, stroke: Stroke) -> Span:
        """The span whose details an assigned one takes."""
        return Span(0, 0, stroke.label or "")

    def _carry(self, stroke: Stroke) -> None:
        """It changes a reading, so there must be one: its recording may have been removed."""
        if stroke.label and self._under(stroke):
            span = Span(stroke.start_ms, stroke.end_ms, stroke.label, why=Message("carried"))
            self._put(stroke.start_ms, stroke.end_ms, span)

    def _grow(self, stroke: Stroke) -> None:
        """Where the span that was pointed at is gone, the stretch alone takes its label."""
        owner = None if stroke.anchor_ms is None else span_at(self.spans, stroke.anchor_ms)
        if owner is None or owner.label != stroke.label or _gap_ms(owner, stroke) > DRIFT_MS:
            self._assign(stroke)
        elif stroke.anchor_ms is not None and stroke.anchor_ms < stroke.start_ms:
            self._draw(stroke.over(owner.start_ms, stroke.end_ms), owner)
        else:
            self._draw(stroke.over(stroke.start_ms, max(owner.end_ms, stroke.end_ms)), owner)

    def _split(self, time_ms: int) -> None:
        if (span := span_at(self.spans, time_ms)) and span.start_ms < time_ms:
            self._put(span.start_ms, time_ms, replace(span, end_ms=time_ms, corrected=True))
            self._put(time_ms, span.end_ms, replace(span, start_ms=time_ms, corrected=True))

    def _paint(self, stroke: Stroke) -> None:
        self._draw(stroke, self._painted_model(stroke) if stroke.label or stroke.text else None)

    def _painted_model(self, stroke: Stroke) -> Span:
        """The span whose details a painted one takes."""
        alike = [span for span in self._under(stroke) if span.label == stroke.label]
        return longest_within(alike, stroke.start_ms, stroke.end_ms) or Span(0, 0, stroke.label or "")

    def _over_alike_neighbours(self, stroke: Stroke) -> Stroke:
        near = self.spans[touching(self.spans, stroke.start_ms - 1, stroke.end_ms + 1)]
        if not (alike := [span for span in near if span.label == stroke.label]):
            return stroke
        start_ms, end_ms = min(stroke.start_ms, alike[0].start_ms), max(stroke.end_ms, alike[-1].end_ms)
        return stroke.over(start_ms, end_ms)

    def _under(self, stroke: Stroke) -> list[Span]:
        return self.spans[touching(self.spans, stroke.start_ms, stroke.end_ms)]

    def _draw(self, stroke: Stroke, model: Span | None) -> None:
        """Makes the stroke's stretch one corrected span like `model`, or clears it."""
        span = model and replace(
            model,
            start_ms=stroke.start_ms,
            end_ms=stroke.end_ms,
            text=stroke.text or model.text,
            confidence=None,
            why=None,
            corrected=True,
        )
        self._put(stroke.start_ms, stroke.end_ms, span)

    def _put(self, start_ms: int, end_ms: int, span: Span | None) -> None:
        where = touching(self.spans, start_ms, end_ms)
        self._replace(where, repainted(self.spans[where], start_ms, end_ms, span))

    def _replace(self, where: slice, spans: list[Span]) -> None:
        self.spans[where] = spans


class DetailEditor(TrackEditor):
    """For spans that hold more than a label, such as a slide's text. A stretch gets that back with its label."""

    def __init__(self, spans: Sequence[Span]) -> None:
        super().__init__(spans)
        self._last_with: defaultdict[str, TrackEditor] = defaultdict(lambda: TrackEditor([]))  # by label
        for span in spans:
            self._last_with[span.label].spans.append(span)

    def _assign(self, stroke: Stroke) -> None:
        """A text without a label changes the text of what is there."""
        if stroke.text and not stroke.label:
            if under := longest_within(self.spans, stroke.start_ms, stroke.end_ms):
                self._draw(stroke, under)
        else:
            super()._assign(stroke)

    def _assigned_model(self, stroke: Stroke) -> Span:
        earlier = longest_within(self._last_with[stroke.label or ""].spans, stroke.start_ms, stroke.end_ms)
        return earlier or super()._assigned_model(stroke)

    def _put(self, start_ms: int, end_ms: int, span: Span | None) -> None:
        super()._put(start_ms, end_ms, span)
        if span:
            self._last_with[span.label]._put(start_ms, end_ms, span)


class ShotEditor(DetailEditor):
    """For the camera. An assigned shot that needs a new frame is left without one, for `with_frames` to give."""

    def __init__(self, spans: Sequence[Span]) -> None:
        super().__init__(spans)
        self._starts: defaultdict[str, list[int]] = defaultdict(list)  # by label, in order
        self._index(spans)

    def _assigned_model(self, stroke: Stroke) -> Span:
        """An earlier frame is known to hold its subject only for the time that it had."""
        earlier = super()._assigned_model(stroke)
        fits = earlier.start_ms - DRIFT_MS <= stroke.start_ms and stroke.end_ms <= earlier.end_ms + DRIFT_MS
        return earlier if fits else replace(earlier, box=None)

    def _painted_model(self, stroke: Stroke) -> Span:
        start_ms = nearest_start(self._starts[stroke.label or ""], stroke.start_ms)
        nearest = None if start_ms is None else span_at(self.spans, start_ms)
        return nearest or Span(0, 0, stroke.label or "", box=WHOLE_PICTURE)

    def _replace(self, where: slice, spans: list[Span]) -> None:
        for gone in self.spans[where]:
            starts = self._starts[gone.label]
            del starts[bisect_left(starts, gone.start_ms)]
        self._index(spans)
        super()._replace(where, spans)

    def _index(self, spans: Iterable[Span]) -> None:
        for span in spans:
            insort(self._starts[span.label], span.start_ms)


def is_mostly_under(span: Span, stroke: Stroke) -> bool:
    return 2 * overlap_ms(span, stroke.start_ms, stroke.end_ms) > span.length_ms


def _gap_ms(span: Span, stroke: Stroke) -> int:
    return max(stroke.start_ms - span.end_ms, span.start_ms - stroke.end_ms)
