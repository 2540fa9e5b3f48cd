"""COPUS (Smith, Jones, Gilbert and Wieman, 2013): which codes were seen in each two minutes."""

from collections.abc import Callable
from dataclasses import dataclass

from app.findings.talk import find_questions
from app.timeline import labels
from app.timeline.labels import BEHAVIOUR, Label, Track
from app.timeline.model import Span, Timeline
from app.timeline.sound_quality import misses_students
from app.timeline.spans import clipped

INTERVAL_MS = 120_000  # the protocol's
MIN_LAST_INTERVAL_MS = 10_000  # a last few seconds make no interval of their own
Evidence = Callable[[Timeline], list[Span] | None]  # None where the lecture cannot show it


@dataclass(frozen=True)
class Code:
    who: str
    key: str
    name: str
    rule: str
    evidence: tuple[Evidence, ...] = ()
    min_ms: int = 1000  # of one kind of evidence in an interval, for a tick

    def ticks(self, timeline: Timeline) -> list[bool] | None:
        """For each interval; None where the code is not assessed."""
        sources = [spans for find in self.evidence if (spans := find(timeline)) is not None]
        if not sources:
            return None
        return [any(self._is_enough(spans, start_ms) for spans in sources) for start_ms in intervals(timeline)]

    def _is_enough(self, spans: list[Span], interval_start_ms: int) -> bool:
        within = clipped(spans, interval_start_ms, interval_start_ms + INTERVAL_MS)
        return sum(span.length_ms for span in within) >= self.min_ms


def intervals(timeline: Timeline) -> range:
    """Their starts in milliseconds. There is always one."""
    return range(0, max(1, timeline.duration_ms - MIN_LAST_INTERVAL_MS), INTERVAL_MS)


def _labelled(track: Track, *wanted: Label) -> Evidence:
    def evidence(timeline: Timeline) -> list[Span] | None:
        keys = {label.key for label in wanted}
        spans = [span for span in timeline.tracks.get(track.key, []) if span.label in keys]
        is_unassessed_behaviour = track is BEHAVIOUR and wanted[0].key in timeline.unassessed_behaviours
        is_inaudible = not spans and wanted[0] in labels.RESPONSES and misses_students(timeline)
        is_assessed = track.key in timeline.tracks and not (is_unassessed_behaviour or is_inaudible)
        return spans if is_assessed or any(span.corrected for span in spans) else None

    return evidence


def _coded(*wanted: Label) -> Evidence:
    """The first label decides whether they are assessed."""
    return _labelled(BEHAVIOUR, *wanted)


def _real_questions(timeline: Timeline) -> list[Span] | None:
    """The last millisecond of each question that was left open, so that it falls in one interval."""
    if _coded(*labels.QUESTIONS)(timeline) is None:
        return None
    left_open = [question for question in find_questions(timeline) if question.is_left_open]
    return [Span(question.end_ms - 1, question.end_ms, question.label.key) for question in left_open]


def _quiet_practice(timeline: Timeline) -> list[Span] | None:
    silences, practice = _coded(labels.SILENCE)(timeline), _labelled(labels.LINK, labels.TRAINING)(timeline)
    if silences is None or practice is None:
        return None
    return [span for link in practice for span in clipped(silences, link.start_ms, link.end_ms)]


_LECTURING = (labels.EMPHASIS, labels.EXPLANATION)
_SHOWING = (labels.DEMONSTRATION, labels.PLAYING_VIDEO)
_GROUPS = (_coded(labels.CONFUSION), _labelled(labels.SITUATION, labels.GROUP_WORK))
_VIEWS = (labels.SPEECH, labels.VERDICT, labels.RECAP)
UNSEEN = "Picture and sound cannot establish it."
STUDENTS, INSTRUCTOR = "Students", "Instructor"
CODES = (
    Code(
        STUDENTS,
        "L",
        "Listening",
        "10 s of explanation, emphasis, demonstration or video.",
        (_coded(*_LECTURING, *_SHOWING),),
        min_ms=10_000,
    ),
    Code(STUDENTS, "AnQ", "Answering", "A student answers your question.", (_coded(labels.ANSWER),)),
    Code(STUDENTS, "SQ", "Asking", "A student asks or remarks unprompted.", (_coded(labels.INITIATIVE),)),
    Code(STUDENTS, "WC", "Class discussion", "A student gives a view, a judgement or a summary.", (_coded(*_VIEWS),)),
    Code(STUDENTS, "SP", "Presenting", "A student presents.", (_coded(labels.PRESENTATION),)),
    Code(STUDENTS, "Ind", "Individual work", "20 s of silence during practice.", (_quiet_practice,), min_ms=20_000),
    Code(
        STUDENTS,
        "CG/WG/OG",
        "Group work",
        "15 s of many voices, or of students turned to one another. The three kinds look alike.",
        _GROUPS,
        min_ms=15_000,
    ),
    Code(STUDENTS, "Prd", "Predicting", UNSEEN),
    Code(STUDENTS, "TQ", "Test", UNSEEN),
    Code(STUDENTS, "W", "Waiting", UNSEEN),
    Code(STUDENTS, "O", "Other", UNSEEN),
    Code(INSTRUCTOR, "Lec", "Lecturing", "10 s of explanation or emphasis.", (_coded(*_LECTURING),), min_ms=10_000),
    Code(
        INSTRUCTOR,
        "RtW",
        "Writing live",
        "2 s of writing on a board.",
        (_labelled(labels.TEACHER, labels.WRITING),),
        min_ms=2000,
    ),
    Code(INSTRUCTOR, "D/V", "Demo or video", "10 s of demonstration or video.", (_coded(*_SHOWING),), min_ms=10_000),
    Code(
        INSTRUCTOR,
        "PQ",
        "Posing a question",
        "A question that is answered, or followed by a wait of 2 s.",
        (_real_questions,),
        min_ms=1,
    ),
    Code(
        INSTRUCTOR, "AnQ", "Answering", "You reply to a student’s own question or remark.", (_coded(labels.INITIATIVE),)
    ),
    Code(
        INSTRUCTOR,
        "MG/1o1",
        "Guiding",
        "5 s of coaching. Guiding a group and one student sound alike.",
        (_coded(labels.COACHING),),
        min_ms=5000,
    ),
    Code(INSTRUCTOR, "FUp", "Follow-up", UNSEEN),
    Code(INSTRUCTOR, "CQ", "Clicker question", UNSEEN),
    Code(INSTRUCTOR, "Adm", "Administration", UNSEEN),
    Code(INSTRUCTOR, "W", "Waiting", UNSEEN),
    Code(INSTRUCTOR, "O", "Other", UNSEEN),
)
