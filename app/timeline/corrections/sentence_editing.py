"""Applies strokes to the transcript, whose sentences may be timed otherwise than when they were fixed."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from app.timeline.corrections.editing import TrackEditor, is_mostly_under
from app.timeline.corrections.rewording import words_around
from app.timeline.corrections.strokes import Stroke
from app.timeline.labels import BY_TEACHER
from app.timeline.model import Span
from app.timeline.spans import longest_within, paint, span_at, touching


class SentenceEditor(TrackEditor):
    def __init__(self, spans: Sequence[Span]) -> None:
        super().__init__(spans)
        # Speakers wait here until a sentence is needed, so that a long stroke need not visit all that it covers.
        self._latest_speaker: list[Span] = []
        self._ever_given: defaultdict[str, list[Span]] = defaultdict(list)

    def give(self, start_ms: int, end_ms: int, speaker: str) -> None:
        """Gives a speaker the sentences whose middle lies in the stretch."""
        if start_ms >= end_ms:
            return
        for layer in (self._latest_speaker, self._ever_given[speaker]):
            paint(layer, start_ms, end_ms, Span(start_ms, end_ms, speaker))

    def apply(self, stroke: Stroke) -> None:
        if stroke.action == "assign" and stroke.label and not stroke.text:
            self.give(stroke.start_ms, stroke.end_ms, stroke.label)
            return
        self._settle_speakers(stroke.start_ms - 1, max(stroke.start_ms, stroke.end_ms) + 1)
        super().apply(stroke)

    def finish(self) -> list[Span]:
        return [self._with_speaker(sentence) for sentence in self.spans]

    def _assign(self, stroke: Stroke) -> None:
        model = self._painted_model(stroke) if stroke.text else None
        where = touching(self.spans, stroke.start_ms, stroke.end_ms)
        self._replace(where, words_around(self.spans[where], stroke.start_ms, stroke.end_ms, stroke.text or ""))
        self._draw(stroke, model)

    def _paint(self, stroke: Stroke) -> None:
        model = self._painted_model(stroke) if stroke.label or stroke.text else None
        where = touching(self.spans, stroke.start_ms, stroke.end_ms)
        self._replace(where, [each for each in self.spans[where] if not is_mostly_under(each, stroke)])
        self._draw(stroke, model)

    def _painted_model(self, stroke: Stroke) -> Span:
        sentence = longest_within(self.spans, stroke.start_ms, stroke.end_ms) or Span(0, 0, BY_TEACHER.key, text="")
        return replace(sentence, label=stroke.label or sentence.label)

    def _settle_speakers(self, start_ms: int, end_ms: int) -> None:
        if not self._latest_speaker:
            return
        where = touching(self.spans, start_ms, end_ms)
        if sentences := [self._with_speaker(sentence) for sentence in self.spans[where]]:
            self._replace(where, sentences)
            start_ms, end_ms = min(start_ms, sentences[0].start_ms), max(end_ms, sentences[-1].end_ms)
        for layer in (self._latest_speaker, *self._ever_given.values()):
            paint(layer, start_ms, end_ms, None)

    def _with_speaker(self, sentence: Span) -> Span:
        latest = span_at(self._latest_speaker, sentence.middle_ms)
        others = (layer for speaker, layer in self._ever_given.items() if speaker != sentence.label)
        if latest and any(span_at(layer, sentence.middle_ms) for layer in others):
            return replace(sentence, label=latest.label, corrected=True)
        return sentence
