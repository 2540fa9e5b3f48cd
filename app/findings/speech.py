"""What was said in a lecture, in sentences, moments and questions for reflection."""

from app.findings.moments import Moment, moment_before
from app.findings.talk import Question, find_questions, knows_voices, long_runs, longest_monologue, usual_wait_ms
from app.timeline.labels import (
    BEHAVIOUR,
    BY_GROUP,
    BY_STUDENT,
    BY_TEACHER,
    INITIATIVE,
    LINK,
    SILENCE,
    SPEAKER,
    TEACHING,
)
from app.timeline.model import Span, Timeline
from app.timeline.spans import clipped, time_by_label
from app.wording import clock, counted, length, listed, percent, seconds, shortened

NOTABLE_MONOLOGUE_MS = 120_000
QUOTED_LETTERS = 70
TALK = {BY_TEACHER.key: "you spoke", BY_STUDENT.key: "students", BY_GROUP.key: "many at once"}


def talk_findings(timeline: Timeline) -> list[str]:
    findings = []
    if totals := time_by_label(timeline.tracks.get(LINK.key, [])).most_common():
        shares = [f"{LINK[key].name.lower()} ({percent(ms / timeline.duration_ms)})" for key, ms in totals[:3]]
        rest = f", then {listed(shares[1:])}" if shares[1:] else ""
        whole = f"From start to end this was {LINK[totals[0][0]].name.lower()}."
        findings.append(f"The most time went to {shares[0]}{rest}." if rest else whole)
    if knows_voices(timeline):
        talk = time_by_label(timeline.tracks[SPEAKER.key])
        share = {key: percent(talk[key] / timeline.duration_ms) for key in TALK}
        others = [f"{TALK[key]} for {share[key]}" for key in (BY_STUDENT.key, BY_GROUP.key) if talk[key]]
        rest = f", {listed(others)}" if others else "; no other voice was heard"
        findings.append(f"You spoke for {share[BY_TEACHER.key]} of the time{rest}.")
    return findings + list(filter(None, [question_note(timeline, find_questions(timeline))]))


def question_note(timeline: Timeline, questions: list[Question]) -> str | None:
    if BEHAVIOUR.key not in timeline.tracks or (INITIATIVE.key in timeline.unassessed_behaviours and not questions):
        return None
    asked = f"You asked {counted(len(questions), 'question') if questions else 'no questions'}"
    if (wait_ms := usual_wait_ms(questions)) is not None:
        asked += f" and {'typically ' * (len(questions) > 1)}waited {seconds(wait_ms)}"
    if questions and questions[0].is_answered is not None:
        answered = sum(bool(question.is_answered) for question in questions)
        asked += f"; {answered} got an answer" if answered else "; no answer was heard"
    if own := len(_initiatives(timeline)):
        return f"{asked}. Students spoke up unprompted {('once', 'twice', f'{own} times')[min(own, 3) - 1]}."
    return f"{asked}."


def talk_moments(timeline: Timeline) -> list[Moment]:
    moments = []
    if waited := _longest_wait(timeline):
        outcome = {True: "and a student answered", False: "then went on yourself", None: "before the talk went on"}
        reason = f"{_quoted(waited)}You waited {seconds(waited.wait_ms or 0)}, {outcome[waited.is_answered]}."
        moments.append(Moment(waited.start_ms, waited.label, "Your longest wait", reason))
    if asked := max(_initiatives(timeline), key=lambda span: span.length_ms, default=None):
        reason = f"The longest exchange that a student began: {length(asked.length_ms)}. What had prompted it?"
        moments.append(moment_before(BEHAVIOUR, asked, "A student speaks up", reason))
    links = timeline.tracks.get(LINK.key, [])
    if turn := max(
        (span for span in links[1:] if span.label != TEACHING.key), key=lambda span: span.length_ms, default=None
    ):
        name = LINK[turn.label].name
        moments.append(
            moment_before(
                LINK, turn, f"{name} begins", f"It lasted {length(turn.length_ms)}. How did you lead into it?"
            )
        )
    if (monologue := longest_monologue(timeline)) and monologue.length_ms >= NOTABLE_MONOLOGUE_MS:
        reason = f"Halfway through your longest stretch with no other voice: {length(monologue.length_ms)}."
        moments.append(
            Moment((monologue.start_ms + monologue.end_ms) // 2, BY_TEACHER, "Your longest monologue", reason)
        )
    if pause := next((run for run in long_runs(timeline) if run.label == SILENCE.key), None):
        reason = f"Nobody spoke for {length(pause.length_ms)}. What was going on?"
        moments.append(moment_before(BEHAVIOUR, pause, "The longest silence", reason))
    return moments


def talk_reflections(timeline: Timeline) -> list[str]:
    reflections = []
    questions = find_questions(timeline)
    if hurried := [question for question in questions if not question.is_left_open and question.wait_ms is not None]:
        which = f"{len(hurried)} of your {len(questions)} questions" if len(questions) > 1 else "your one question"
        reflections.append(f"After {which} you went on within two seconds. Where would you have liked an answer?")
    elif answered := [question for question in questions if question.is_answered]:
        first = clock(answered[0].start_ms)
        reflections.append(f"Your question at {first} drew an answer. What did the answer change in what you did next?")
    if (monologue := longest_monologue(timeline)) and monologue.length_ms >= NOTABLE_MONOLOGUE_MS:
        reflections.append(
            f"From {clock(monologue.start_ms)}, yours was the only voice for {length(monologue.length_ms)}. "
            "What did you want the students to be doing meanwhile?"
        )
    if totals := time_by_label(timeline.tracks.get(LINK.key, [])).most_common()[1:2]:
        [(key, total_ms)] = totals
        reflections.append(
            f"{LINK[key].name} took {length(total_ms)} of {length(timeline.duration_ms)}. "
            "How does that compare with your plan?"
        )
    if asked := _initiatives(timeline):
        reflections.append(
            f"A student spoke up at {clock(asked[0].start_ms)}. Would that change how you teach this part?"
        )
    return reflections


def _initiatives(timeline: Timeline) -> list[Span]:
    """A reply that goes on after a sentence of another code is not a new exchange."""
    speakers = timeline.tracks.get(SPEAKER.key, [])
    return [
        span
        for span in timeline.tracks.get(BEHAVIOUR.key, [])
        if span.label == INITIATIVE.key
        and (
            span.corrected
            or any(
                s.label == BY_STUDENT.key and s.length_ms > 500 for s in clipped(speakers, span.start_ms, span.end_ms)
            )
        )
    ]


def _longest_wait(timeline: Timeline) -> Question | None:
    left_open = [question for question in find_questions(timeline) if question.is_left_open and question.wait_ms]
    return max(left_open, key=lambda question: question.wait_ms or 0, default=None)


def _quoted(question: Question) -> str:
    return f"“{shortened(question.text, QUOTED_LETTERS)}” " if question.text else ""
