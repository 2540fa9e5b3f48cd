"""Applies strokes to raised hands. A stroke's text is how many were up at once."""

from dataclasses import replace

from app.timeline.corrections.editing import TrackEditor, is_mostly_under
from app.timeline.corrections.strokes import Stroke
from app.timeline.model import Span
from app.timeline.spans import span_at

MAX_HANDS = 999


def parse_count(text: str) -> int | None:
    """None unless the text is a whole number from 1 to MAX_HANDS."""
    digits = text.strip()
    if not digits.isdecimal() or len(digits) > len(str(MAX_HANDS)):
        return None
    return int(digits) or None


class HandsEditor(TrackEditor):
    """A count is the most at once within its span, so it is kept only while it is still known to be that."""

    def _draw(self, stroke: Stroke, model: Span | None) -> None:
        if model is None:
            return super()._draw(stroke, None)
        covered = [span.count for span in self._under(stroke) if span.count and is_mostly_under(span, stroke)]
        count = parse_count(stroke.text) if stroke.text else max(covered, default=None)
        return super()._draw(replace(stroke, text=None), replace(model, count=count))

    def _split(self, time_ms: int) -> None:
        """Which part had the most hands is not known, unless there was only one."""
        whole = span_at(self.spans, time_ms)
        if whole and whole.start_ms < time_ms and whole.count != 1:
            self._put(whole.start_ms, whole.end_ms, replace(whole, count=None))
        super()._split(time_ms)
