"""Applies strokes to topics and exchanges, whose spans are single things with words of their own."""

from collections.abc import Sequence
from dataclasses import replace

from app.timeline.corrections.editing import DRIFT_MS, TrackEditor, is_mostly_under
from app.timeline.corrections.strokes import Stroke
from app.timeline.labels import CHECK, TO_THE_CLASS
from app.timeline.model import Span
from app.timeline.sentences import joined
from app.timeline.spans import longest_within, span_at, touching

TOPIC_DRIFT_MS = 20_000  # by which a recoding may move a topic's edge; so short a rest would be no chapter
MAX_SENTENCES = 8  # in the words of one question
AWAITED = {label.key for label in (*TO_THE_CLASS, CHECK)}  # the labels after which a pause is a wait


class TopicEditor(TrackEditor):
    """An assigned stretch has the stroke's text for its title, or none."""

    def _assign(self, stroke: Stroke) -> None:
        super()._assign(_over_its_span(stroke, self.spans, TOPIC_DRIFT_MS) if stroke.label else stroke)


class ExchangeEditor(TrackEditor):
    """A question keeps its words. Its evidence goes with a change of label, and its wait with a change of its end."""

    def __init__(self, spans: Sequence[Span], sentences: Sequence[Span]) -> None:
        super().__init__(spans)
        self._sentences = sentences

    def _assign(self, stroke: Stroke) -> None:
        super()._assign(_over_its_span(stroke, self.spans, DRIFT_MS) if stroke.label else stroke)

    def _assigned_model(self, stroke: Stroke) -> Span:
        label = stroke.label or ""
        question = longest_within(self.spans, stroke.start_ms, stroke.end_ms)
        if question is None or not is_mostly_under(question, stroke):
            return Span(0, 0, label, text=_said(self._sentences, stroke.start_ms, stroke.end_ms))
        if question.label == label:
            return question
        return replace(question, label=label, evidence=None, wait_ms=question.wait_ms if label in AWAITED else None)

    def _split(self, time_ms: int) -> None:
        """Each part is a question of its own. What followed the whole followed only the second."""
        whole = span_at(self.spans, time_ms)
        if whole is None or whole.start_ms == time_ms:
            return
        first, second = replace(whole, end_ms=time_ms, evidence=None), replace(whole, start_ms=time_ms)
        for part in (first, second):
            text = _said(self._sentences, part.start_ms, part.end_ms) or whole.text
            self._put(part.start_ms, part.end_ms, replace(part, text=text, why=None, confidence=None, corrected=True))

    def _replace(self, where: slice, spans: list[Span]) -> None:
        waits = {(span.end_ms, span.wait_ms) for span in self.spans[where]}
        kept = [span if (span.end_ms, span.wait_ms) in waits else replace(span, wait_ms=None) for span in spans]
        super()._replace(where, kept)


def requoted(questions: Sequence[Span], heard: Sequence[Span], fixed: Sequence[Span]) -> list[Span]:
    """The questions, with the `fixed` words wherever people have changed those that were `heard`."""
    spans = []
    for question in questions:
        before, after = (_said(sentences, question.start_ms, question.end_ms) for sentences in (heard, fixed))
        spans.append(question if before == after else replace(question, text=after))
    return spans


def _said(sentences: Sequence[Span], start_ms: int, end_ms: int) -> str | None:
    """The sentences whose middle lies in a stretch, the first few if it is long."""
    near = touching(sentences, start_ms, end_ms)
    first_few = sentences[near.start : min(near.stop, near.start + MAX_SENTENCES)]
    return joined(span.text or "" for span in first_few if start_ms <= span.middle_ms < end_ms) or None


def _over_its_span(stroke: Stroke, spans: Sequence[Span], drift_ms: int) -> Stroke:
    """Widened over the span that it was made for, which a later analysis may have timed a little otherwise."""
    span = longest_within(spans, stroke.start_ms, stroke.end_ms)
    if span is None or not is_mostly_under(span, stroke):
        return stroke
    start_ms = span.start_ms if 0 < stroke.start_ms - span.start_ms <= drift_ms else stroke.start_ms
    end_ms = span.end_ms if 0 < span.end_ms - stroke.end_ms <= drift_ms else stroke.end_ms
    return stroke.over(start_ms, end_ms)
