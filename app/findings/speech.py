"""Who spoke in a lecture, in a sentence, and questions for reflection on its talk."""

from app.findings.examples import best_first
from app.findings.finding import Finding, Heading
from app.findings.questions import are_students_heard
from app.findings.quotations import is_from_captions
from app.findings.statistics import counted_spans, total_ms
from app.findings.talk import find_questions, find_student_questions, longest_monologue
from app.timeline.labels import BY_STUDENT, BY_TEACHER, SPEAKER
from app.timeline.lecture_time import counted_ms
from app.timeline.model import Timeline
from app.timeline.spans import with_label
from app.translation import N_, _
from app.wording import clock, length, percent

NOTABLE_MONOLOGUE_MS = 120_000  # a shorter one is not worth a remark


def voice_findings(timeline: Timeline) -> list[Finding]:
    """Nothing where the recording does not carry the students' side, or only captions time it."""
    if not are_students_heard(timeline) or is_from_captions(timeline):
        return []
    voices = counted_spans(timeline, SPEAKER)
    teachers, students = with_label(voices, BY_TEACHER.key), with_label(voices, BY_STUDENT.key)
    own_share, their_share = (percent(total_ms(spans) / counted_ms(timeline)) for spans in (teachers, students))
    text = _("You are heard for {own} of the lesson, and students for {theirs}.", own=own_share, theirs=their_share)
    return [Finding(Heading.ROOM, "voices", text, students)] if students else []


def talk_reflections(timeline: Timeline) -> list[str]:
    """Questions for the instructor to ask themselves."""
    questions = best_first(timeline, find_questions(timeline))
    prompts = (
        (
            best_first(timeline, find_student_questions(timeline)),
            N_("A student asked something at {time}. Would that change how you teach this part?"),
        ),
        (
            [question for question in questions if question.is_answered is False],
            N_("Your question at {time} drew no answer. How else could you put it?"),
        ),
        (
            [question for question in questions if question.is_answered],
            N_("Your question at {time} drew an answer. What did the answer change in what you did next?"),
        ),
    )
    reflections = []
    for found, prompt in prompts:
        if heard := [question for question in found if not question.is_inferred]:
            reflections.append(_(prompt, time=clock(heard[0].start_ms)))
    monologue = longest_monologue(timeline) if are_students_heard(timeline) else None
    if monologue and monologue.length_ms >= NOTABLE_MONOLOGUE_MS:
        reflections.append(
            _(
                "From {time}, yours is the only voice heard for {length}. "
                "What did you want the students to be doing meanwhile?",
                time=clock(monologue.start_ms),
                length=length(monologue.length_ms),
            )
        )
    return reflections
