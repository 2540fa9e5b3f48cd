"""COPUS (Smith, Jones, Gilbert and Wieman, 2013): which codes were seen in each two minutes."""

from collections.abc import Callable
from dataclasses import dataclass

from app.findings.questions import are_students_heard
from app.findings.talk import Question, find_exchanges, find_questions, knows_questions
from app.timeline import labels
from app.timeline.label_types import Label, Track
from app.timeline.labels import BEHAVIOUR, EPISODE, SPEAKER
from app.timeline.lecture_time import counted_parts, counted_stretches
from app.timeline.model import Span, Timeline
from app.timeline.sound_quality import misses_students
from app.timeline.spans import clipped, span_at, with_label
from app.translation import N_

INTERVAL_MS = 120_000  # the protocol's
MIN_LAST_INTERVAL_MS = 10_000  # a last few seconds before a break or the end make no interval of their own
Evidence = Callable[[Timeline], list[Span] | None]  # None where the lecture cannot show it


@dataclass(frozen=True)
class Code:
    who: str
    key: str
    name: str  # in English, as is the rule
    rule: str
    evidence: tuple[Evidence, ...] = ()
    min_ms: int = 1000  # of one kind of evidence in an interval, for a tick

    def ticks(self, timeline: Timeline, starts_ms: list[int] | None = None) -> list[bool] | None:
        """For each interval, or for those that begin at `starts_ms`; None where the code is not assessed."""
        sources = [counted_parts(timeline, spans) for find in self.evidence if (spans := find(timeline)) is not None]
        if not sources:
            return None
        starts_ms = intervals(timeline) if starts_ms is None else starts_ms
        return [any(self._is_enough(spans, start_ms) for spans in sources) for start_ms in starts_ms]

    def _is_enough(self, spans: list[Span], interval_start_ms: int) -> bool:
        within = clipped(spans, interval_start_ms, interval_start_ms + INTERVAL_MS)
        return sum(span.length_ms for span in within) >= self.min_ms


def intervals(timeline: Timeline) -> list[int]:
    """Their starts in milliseconds. They begin with the lesson, and anew after each break."""
    starts_ms: list[int] = []
    for start_ms, end_ms in counted_stretches(timeline):
        free_from_ms = max(start_ms, starts_ms[-1] + INTERVAL_MS) if starts_ms else start_ms
        starts_ms += range(free_from_ms, max(start_ms + 1, end_ms - MIN_LAST_INTERVAL_MS), INTERVAL_MS)
    return starts_ms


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


def _ends_of(questions: list[Question]) -> list[Span]:
    """The last millisecond of each, so that it falls in one interval."""
    return [Span(question.end_ms - 1, question.end_ms, question.label.key) for question in questions]


def _posed_questions(timeline: Timeline) -> list[Span] | None:
    """The protocol counts a clicker question apart."""
    if not knows_questions(timeline):
        return None
    polls = with_label(timeline.tracks.get(EPISODE.key, []), labels.POLL.key)
    return [end for end in _ends_of(find_questions(timeline)) if not span_at(polls, end.start_ms)]


def _students_part(label: Label) -> Evidence:
    """Where students are not heard and nothing could be inferred, it is not assessed."""

    def evidence(timeline: Timeline) -> list[Span] | None:
        found = _ends_of(find_exchanges(timeline, label))
        return found if found or (knows_questions(timeline) and are_students_heard(timeline)) else None

    return evidence


def _teachers_part(timeline: Timeline, *exchanges: Label) -> list[Span]:
    """Of the behaviours that teacher and student share, the time in which the teacher speaks."""
    keys = {label.key for label in exchanges}
    voice = with_label(timeline.tracks.get(SPEAKER.key, []), labels.BY_TEACHER.key)
    shared = [span for span in timeline.tracks.get(BEHAVIOUR.key, []) if span.label in keys]
    return [part for span in shared for part in clipped(voice, span.start_ms, span.end_ms)]


def _listening(timeline: Timeline) -> list[Span] | None:
    presenting = _coded(*_LECTURING, *_SHOWING, labels.CORRECTING)(timeline)
    if presenting is None:
        return None
    return sorted([*presenting, *_teachers_part(timeline, *labels.RESPONSES)], key=lambda span: span.start_ms)


def _answering(timeline: Timeline) -> list[Span] | None:
    """An answer that runs on into the next interval is ticked there too."""
    if _students_part(labels.STUDENT_QUESTION)(timeline) is None:
        return None
    asked = find_exchanges(timeline, labels.STUDENT_QUESTION)
    coded = with_label(timeline.tracks.get(BEHAVIOUR.key, []), labels.INITIATIVE.key)
    replies = (span_at(coded, question.reply.start_ms) for question in asked if question.reply)
    return list({reply.start_ms: reply for reply in replies if reply}.values())


def _quiet_practice(timeline: Timeline) -> list[Span] | None:
    """Where students are not heard, talk in groups would pass for silence."""
    silences = _coded(labels.SILENCE)(timeline)
    practice = _labelled(EPISODE, labels.EXERCISE)(timeline) or _labelled(labels.LINK, labels.TRAINING)(timeline)
    if silences is None or practice is None or not are_students_heard(timeline):
        return None
    return [span for stretch in practice for span in clipped(silences, stretch.start_ms, stretch.end_ms)]


_LECTURING = (labels.EMPHASIS, labels.EXPLANATION)
_SHOWING = (labels.DEMONSTRATION, labels.PLAYING_VIDEO)
_GROUPS = (_coded(labels.CONFUSION), _labelled(labels.SITUATION, labels.GROUP_WORK))
_VIEWS = (labels.SPEECH, labels.VERDICT, labels.RECAP)
_ASKED = _students_part(labels.STUDENT_QUESTION)
UNSEEN = N_("Picture and sound cannot establish it.")
STUDENTS, INSTRUCTOR = "Students", "Instructor"
CODES = (
    Code(
        STUDENTS,
        "L",
        N_("Students: listening"),
        N_("10 s of explanation, emphasis, demonstration, video, or your replies to students."),
        (_listening,),
        min_ms=10_000,
    ),
    Code(
        STUDENTS,
        "AnQ",
        N_("Students: answering"),
        N_("An answer to your question, heard or inferred."),
        (_students_part(labels.ANSWERED),),
        min_ms=1,
    ),
    Code(STUDENTS, "SQ", N_("Students: asking"), N_("A student’s question, heard or inferred."), (_ASKED,), min_ms=1),
    Code(
        STUDENTS,
        "WC",
        N_("Students: class discussion"),
        N_("A student gives a view, a judgement or a summary."),
        (_coded(*_VIEWS),),
    ),
    Code(STUDENTS, "SP", N_("Students: presenting"), N_("A student presents."), (_coded(labels.PRESENTATION),)),
    Code(
        STUDENTS,
        "Ind",
        N_("Students: individual work"),
        N_("20 s of silence during practice."),
        (_quiet_practice,),
        min_ms=20_000,
    ),
    Code(
        STUDENTS,
        "CG/WG/OG",
        N_("Students: group work"),
        N_("15 s of many voices, or of students turned to one another. The three kinds look alike."),
        _GROUPS,
        min_ms=15_000,
    ),
    Code(STUDENTS, "Prd", N_("Students: predicting"), UNSEEN),
    Code(STUDENTS, "TQ", N_("Students: test"), UNSEEN),
    Code(STUDENTS, "W", N_("Students: waiting"), UNSEEN),
    Code(STUDENTS, "O", N_("Students: other"), UNSEEN),
    Code(
        INSTRUCTOR,
        "Lec",
        N_("Instructor: lecturing"),
        N_("10 s of explanation or emphasis."),
        (_coded(*_LECTURING),),
        min_ms=10_000,
    ),
    Code(
        INSTRUCTOR,
        "RtW",
        N_("Instructor: writing live"),
        N_("2 s of writing on a board."),
        (_labelled(labels.TEACHER, labels.WRITING),),
        min_ms=2000,
    ),
    Code(
        INSTRUCTOR,
        "D/V",
        N_("Instructor: demo or video"),
        N_("10 s of demonstration or video."),
        (_coded(*_SHOWING), _labelled(EPISODE, labels.SHOWING)),
        min_ms=10_000,
    ),
    Code(
        INSTRUCTOR,
        "PQ",
        N_("Instructor: posing a question"),
        N_("A question to the class that is not rhetorical, a check or part of a poll."),
        (_posed_questions,),
        min_ms=1,
    ),
    Code(
        INSTRUCTOR,
        "AnQ",
        N_("Instructor: answering"),
        N_("You reply to a student’s question."),
        (_ASKED, _answering),
        min_ms=1,
    ),
    Code(
        INSTRUCTOR,
        "MG/1o1",
        N_("Instructor: guiding"),
        N_("5 s of helping students. Guiding a group and one student sound alike."),
        (_coded(labels.COACHING),),
        min_ms=5000,
    ),
    Code(INSTRUCTOR, "FUp", N_("Instructor: follow-up"), UNSEEN),
    Code(
        INSTRUCTOR,
        "CQ",
        N_("Instructor: clicker question"),
        N_("5 s of a poll, by clickers or hands."),
        (_labelled(EPISODE, labels.POLL),),
        min_ms=5000,
    ),
    Code(
        INSTRUCTOR,
        "Adm",
        N_("Instructor: administration"),
        N_("5 s of announcements."),
        (_labelled(EPISODE, labels.ARRANGEMENTS),),
        min_ms=5000,
    ),
    Code(INSTRUCTOR, "W", N_("Instructor: waiting"), UNSEEN),
    Code(INSTRUCTOR, "O", N_("Instructor: other"), UNSEEN),
)
