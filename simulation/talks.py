"""Timelines of talk with known answers."""

from dataclasses import replace

from app.timeline.links import KEYS, STEP_MS, with_links
from app.timeline.model import LinkCues, Placement, Result, Span, Timeline
from app.timeline.spans import stretches_by_label

# Seconds, speaker, behaviour and words.
LESSON = [
    (100, "teacher", "explanation", "Light bends when it enters glass."),
    (100, "teacher", "explanation", "レンズは光を集めます。"),
    (4, "teacher", "asking_questions", "Which way does it bend?"),
    (6, "silence", "silence", None),
    (10, "student", "responding_passive", "Towards the normal."),
    (10, "teacher", "responding_passive", "Towards it, yes."),
    (5, "teacher", "triggering_thinking", "Why would that be?"),
    (5, "teacher", "explanation", "Because it slows down."),
    (10, "student", "responding_active", "Does colour matter?"),
    (20, "teacher", "responding_active", "It does, a little."),
    (10, "teacher", "instruction", "Talk it over with your neighbour."),
    (200, "group", "confusion", None),
    (120, "teacher", "explanation", "So the angle depends on the speed."),
]
EXCHANGES = {  # by the words of the question
    "Which way does it bend?": {"label": "answered", "evidence": "heard", "wait_ms": 6000, "confidence": 0.95},
    "Why would that be?": {"label": "rhetorical", "confidence": 0.9},
    "Does colour matter?": {"label": "student_question", "evidence": "heard", "confidence": 0.95},
}


def talk(lines=LESSON):
    tracks, now = {"speaker": [], "behavior": [], "transcript": []}, 0
    for seconds, speaker, behaviour, words in lines:
        span = Span(now, now := now + 1000 * seconds, speaker)
        tracks["speaker"].append(span)
        tracks["behavior"].append(replace(span, label=behaviour))
        tracks["transcript"] += [replace(span, text=words)] * bool(words)
    tracks |= {key: stretches_by_label(tracks[key]) for key in ("speaker", "behavior")}
    tracks["exchange"] = [replace(s, **EXCHANGES[s.text]) for s in tracks["transcript"] if s.text in EXCHANGES]
    placed = [Placement(0, now, 16 / 9, tracks=["speaker", "transcript"])]
    return Result(_linked(Timeline(None, now, tracks=tracks, recordings=placed, language="en", has_sound=True)))


def everything(lesson):
    """A simulated class with every other track beside it."""
    timeline = lesson.timeline
    thirds = range(0, timeline.duration_ms, timeline.duration_ms // 3)
    tracks = talk().timeline.tracks | timeline.tracks
    tracks["slide"] = [Span(start, start + thirds.step, "slide", text=f"Refraction {start}") for start in thirds]
    tracks["teacher"] = [
        Span(start, start + thirds.step, ("explaining", "writing")[start == thirds[1]]) for start in thirds
    ]
    return _linked(replace(timeline, tracks=tracks, language="en", has_sound=True))


def _linked(timeline):
    steps = -(-timeline.duration_ms // STEP_MS)
    return with_links(
        replace(timeline, link_cues=LinkCues([[1 / len(KEYS)] * len(KEYS)] * steps, [[0] * len(KEYS)] * steps))
    )


def spans(timeline, track):
    """From analysis.json, in seconds."""
    return [(span["start_ms"] // 1000, span["end_ms"] // 1000, span["label"]) for span in timeline["tracks"][track]]
