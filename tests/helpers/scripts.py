"""Lectures written as scripts: a text is a sentence of four seconds, and a number is that many seconds of no words."""

from app.timeline.model import Span, Timeline

SENTENCE_MS = 4000


def lecturing(seconds, text="The ray bends where the glass begins."):
    return [text] * (1000 * seconds // SENTENCE_MS)


def scripted(*script, language="en", **tracks):
    """Other tracks are given as (start, end, label), in seconds."""
    sentences, time_ms = [], 0
    for line in script:
        if isinstance(line, str):
            speaker = "student" if line.startswith("S: ") else "teacher"
            sentences.append(Span(time_ms, time_ms + SENTENCE_MS, speaker, text=line.removeprefix("S: ")))
        time_ms += SENTENCE_MS if isinstance(line, str) else 1000 * line
    others = {
        key: [Span(1000 * start, 1000 * end, label, text=next(iter(text), None)) for start, end, label, *text in rows]
        for key, rows in tracks.items()
    }
    return Timeline(None, time_ms, tracks={"transcript": sentences} | others, language=language)


def in_seconds(spans, part="label"):
    return [(span.start_ms // 1000, span.end_ms // 1000, getattr(span, part)) for span in spans]
