"""A lesson with every track that a first page reads."""

from dataclasses import replace

from app.timeline.model import Placement, Span
from simulation.talks import talk

SURE = {"confidence": 0.95}
# Seconds, speaker, behaviour, words, and the exchange that they are.
LINES = [
    (120, "teacher", "chatting", "Testing the microphone before everyone arrives.", None),
    (180, "teacher", "explanation", "Light changes direction when it enters glass.", None),
    (5, "teacher", "asking_questions", "Which colour travels slowest through glass?", ("answered", "heard", 6000)),
    (6, "silence", "silence", None, None),
    (4, "student", "responding_passive", "Violet, I would guess.", None),
    (165, "teacher", "explanation", "Violet is slowed the most.", None),
    (5, "teacher", "asking_questions", "Where else would refraction matter?", ("unanswered", "heard", 9000)),
    (9, "silence", "silence", None, None),
    (106, "teacher", "explanation", "Think of a swimming pool.", None),
    (10, "teacher", "instruction", "Please sketch the second lens with your neighbour.", None),
    (230, "group", "confusion", None, None),
    (300, "silence", "silence", None, None),
    (60, "teacher", "explanation", "Mirrors follow a simpler rule.", None),
    (6, "student", "responding_active", "Would curved mirrors split colours too?", ("student_question", "heard", None)),
    (234, "teacher", "responding_active", "They do not, and telescopes rely on that.", None),
    (5, "teacher", "asking_questions", "Which mirror gathers parallel light?", ("answered", "inferred", None)),
    (5, "silence", "silence", None, None),
    (230, "teacher", "explanation", "Exactly, the concave one.", None),
    (5, "teacher", "asking_questions", "Please vote: which image appears larger?", ("answer_unknown", None, None)),
    (55, "silence", "silence", None, None),
    (60, "teacher", "instruction", "The homework is due on Friday.", None),
]
EPISODES = [
    (0, 120, "outside_lecture"),
    (600, 840, "exercise"),
    (840, 1140, "break"),
    (1680, 1740, "poll"),
    (1740, 1800, "arrangements"),
]
POSTURES = [(0, 120, "looking_away"), (120, 600, "looking_ahead"), (600, 840, "heads_down")]
POSTURES += [(840, 1140, "looking_away"), (1140, 1800, "not_visible")]


def built_lesson():
    """Half an hour, of which 23 minutes count."""
    timeline = talk([line[:4] for line in LINES]).timeline
    kinds = {words: exchange for _, _, _, words, exchange in LINES if exchange}
    exchanges = []
    for sentence in timeline.tracks["transcript"]:
        if sentence.text in kinds:
            label, evidence, wait_ms = kinds[sentence.text]
            exchanges.append(replace(sentence, label=label, evidence=evidence, wait_ms=wait_ms, **SURE))
    tracks = {
        "exchange": exchanges,
        "episode": _spans(EPISODES),
        "situation": _spans(POSTURES),
        "topic": [Span(120_000, 840_000, "topic", text="Lenses"), Span(1_140_000, 1_800_000, "topic", text="Mirrors")],
    }
    return replace(timeline, tracks=timeline.tracks | tracks)


def with_track(timeline, key, spans):
    return replace(timeline, tracks=timeline.tracks | {key: list(spans)})


def delayed(timeline, by_ms):
    """As when an earlier recording has been added."""
    tracks = {
        key: [replace(span, start_ms=span.start_ms + by_ms, end_ms=span.end_ms + by_ms) for span in spans]
        for key, spans in timeline.tracks.items()
    }
    placed = [Placement(by_ms, timeline.duration_ms, 16 / 9, tracks=["speaker", "transcript"])]
    return replace(timeline, tracks=tracks, recordings=placed, duration_ms=timeline.duration_ms + by_ms, link_cues=None)


def _spans(rows):
    return [Span(1000 * start, 1000 * end, label) for start, end, label in rows]
