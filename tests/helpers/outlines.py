"""A lecture with topics, an episode and questions."""

from app.timeline.model import Placement, Span, Timeline

QUESTION = Span(10_000, 18_000, "answered", text="Which way? And why?", evidence="inferred", wait_ms=2500)
OUTLINED = Timeline(
    None,
    600_000,
    tracks={
        "topic": [Span(0, 300_000, "topic", text="Lenses"), Span(300_000, 600_000, "topic")],
        "episode": [Span(100_000, 160_000, "exercise")],
        "exchange": [QUESTION],
        "link": [Span(0, 200_000, "knowledge_teaching"), Span(200_000, 600_000, "summary")],
        "transcript": [
            Span(10_000, 14_000, "teacher", text="Which way?"),
            Span(14_000, 18_000, "teacher", text="And why?"),
            Span(50_000, 54_000, "teacher", text="Is it real?"),
        ],
    },
    recordings=[Placement(0, 600_000, 1.5)],
    language="en",
)
