"""What was said in a lecture, in sentences, moments and questions for reflection."""

from app.findings.moments import Moment, moment_before
from app.findings.talk import (
    Question,
    count_answered,
    find_questions,
    knows_voices,
    long_runs,
    longest_monologue,
    usual_wait_ms,
)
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
from app.timeline.sound_quality import misses_students, misses_words
from app.timeline.spans import clipped, longest, time_by_label, with_label
from app.wording import clock, counted, length, listed, percent, seconds, shortened

NOTABLE_MONOLOGUE_MS = 120_000  # a shorter one is not worth a remark
MIN_STUDENT_TURN_MS = 500  # a student's turn must be longer to make an exchange
QUOTED_LETTERS = 70
NAMED_LINKS = 3
OTHER_VOICES = {BY_STUDENT.key: "students", BY_GROUP.key: "many at once"}
AFTER_THE_WAIT = {  # by whether the question was answered
    True: "and a student answered",
    False: "then went on yourself",
    None: "before the talk went on",
}


def talk_findings(timeline: Timeline) -> list[str]:
    """Sentences on the links, the voices and the questions, for those that are known."""
    notes = (_link_note(timeline), _voice_note(timeline), question_note(timeline, find_questions(timeline)))
    return [note for note in notes if note]


def _link_note(timeline: Timeline) -> str | None:
    totals = time_by_label(timeline.tracks.get(LINK.key, [])).most_common(NAMED_LINKS)
    if not totals:
        return None
    if len(totals) == 1:
        [(key, total_ms)] = totals
        when = "From start to end" if total_ms >= timeline.duration_ms else f"For {length(total_ms)}"
        return f"{when} this was {LINK[key].name.lower()}."
    first, *others = (f"{LINK[key].name.lower()} ({percent(ms / timeline.duration_ms)})" for key, ms in totals)
    return f"The most time went to {first}, then {listed(others)}."


def _voice_note(timeline: Timeline) -> str | None:
    if not knows_voices(timeline):
        return None
    totals_ms = time_by_label(timeline.tracks[SPEAKER.key])

    def share(key: str) -> str:
        return percent(totals_ms[key] / timeline.duration_ms)

    if misses_students(timeline):
        return f"You spoke for {share(BY_TEACHER.key)} of the time; the sound does not show how much students spoke."
    others = [f"{who} for {share(key)}" for key, who in OTHER_VOICES.items() if totals_ms[key]]
    rest = f", {listed(others)}" if others else "; no other voice was heard"
    return f"You spoke for {share(BY_TEACHER.key)} of the time{rest}."


def question_note(timeline: Timeline, questions: list[Question]) -> str | None:
    """The teacher's questions, their waits and answers, and how often students spoke up. None if not assessed."""
    if BEHAVIOUR.key not in timeline.tracks or (INITIATIVE.key in timeline.unassessed_behaviours and not questions):
        return None
    note = f"You asked {counted(len(questions), 'question')}" if questions else "You asked no questions"
    if misses_words(timeline):
        note = f"Where the words could be made out, y{note[1:]}"
    are_answers_known = all(question.is_answered is not None for question in questions)
    if not misses_students(timeline) and (wait_ms := usual_wait_ms(questions)) is not None:
        waited = "typically waited" if len(questions) > 1 else "waited"
        note += f" and {waited} {seconds(wait_ms)}"
    if answered := count_answered(questions):
        note += f"; {'' if are_answers_known else 'at least '}{answered} got an answer"
    elif questions and are_answers_known and not misses_students(timeline):
        note += "; no answer was heard"
    if count := len(_initiatives(timeline)):
        how_often = {1: "once", 2: "twice"}.get(count, f"{count} times")
        return f"{note}. Students spoke up unprompted {how_often}."
    return f"{note}."


def talk_moments(timeline: Timeline) -> list[Moment]:
    """The one most worth watching first."""
    finders = (_wait_moment, _initiative_moment, _link_moment, _monologue_moment, _silence_moment)
    return [moment for find in finders if (moment := find(timeline))]


def _wait_moment(timeline: Timeline) -> Moment | None:
    left_open = [question for question in find_questions(timeline) if question.is_left_open and question.wait_ms]
    if not left_open:
        return None
    question = max(left_open, key=lambda question: question.wait_ms or 0)
    quote = f"“{shortened(question.text, QUOTED_LETTERS)}” " if question.text else ""
    reason = f"{quote}You waited {seconds(question.wait_ms or 0)}, {AFTER_THE_WAIT[question.is_answered]}."
    return Moment(question.start_ms, question.label, "Your longest wait", reason)


def _initiative_moment(timeline: Timeline) -> Moment | None:
    if not (initiatives := _initiatives(timeline)):
        return None
    exchange = longest(initiatives)
    reason = f"The longest exchange that a student began: {length(exchange.length_ms)}. What had prompted it?"
    return moment_before(BEHAVIOUR, exchange, "A student speaks up", reason)


def _link_moment(timeline: Timeline) -> Moment | None:
    """The change to the longest link that is not plain teaching."""
    later_links = timeline.tracks.get(LINK.key, [])[1:]
    if not (candidates := [link for link in later_links if link.label != TEACHING.key]):
        return None
    link = longest(candidates)
    reason = f"It lasted {length(link.length_ms)}. How did you lead into it?"
    return moment_before(LINK, link, f"{LINK[link.label].name} begins", reason)


def _monologue_moment(timeline: Timeline) -> Moment | None:
    if not (monologue := _notable_monologue(timeline)):
        return None
    reason = f"Halfway through your longest stretch with no other voice: {length(monologue.length_ms)}."
    return Moment(monologue.middle_ms, BY_TEACHER, "Your longest monologue", reason)


def _silence_moment(timeline: Timeline) -> Moment | None:
    if not (silences := with_label(long_runs(timeline), SILENCE.key)):
        return None
    silence = longest(silences)
    reason = f"Nobody spoke for {length(silence.length_ms)}. What was going on?"
    return moment_before(BEHAVIOUR, silence, "The longest silence", reason)


def talk_reflections(timeline: Timeline) -> list[str]:
    """Questions for the instructor to ask themselves."""
    reflections = []
    questions = find_questions(timeline)
    if hurried := [question for question in questions if not question.is_left_open and question.wait_ms is not None]:
        which = f"{len(hurried)} of your {len(questions)} questions" if len(questions) > 1 else "your one question"
        reflections.append(f"After {which} you went on within two seconds. Where would you have liked an answer?")
    elif answered := [question for question in questions if question.is_answered]:
        first = clock(answered[0].start_ms)
        reflections.append(f"Your question at {first} drew an answer. What did the answer change in what you did next?")
    if monologue := _notable_monologue(timeline):
        reflections.append(
            f"From {clock(monologue.start_ms)}, yours was the only voice for {length(monologue.length_ms)}. "
            "What did you want the students to be doing meanwhile?"
        )
    link_totals = time_by_label(timeline.tracks.get(LINK.key, [])).most_common()
    if len(link_totals) > 1:
        second_key, total_ms = link_totals[1]
        reflections.append(
            f"{LINK[second_key].name} took {length(total_ms)} of {length(timeline.duration_ms)}. "
            "How does that compare with your plan?"
        )
    if initiatives := _initiatives(timeline):
        reflections.append(
            f"A student spoke up at {clock(initiatives[0].start_ms)}. Would that change how you teach this part?"
        )
    return reflections


def _notable_monologue(timeline: Timeline) -> Span | None:
    monologue = longest_monologue(timeline)
    return monologue if monologue and monologue.length_ms >= NOTABLE_MONOLOGUE_MS else None


def _initiatives(timeline: Timeline) -> list[Span]:
    """Exchanges that a student began. A reply that goes on after a sentence of another code is not a new one."""
    speakers = timeline.tracks.get(SPEAKER.key, [])

    def has_student_turn(span: Span) -> bool:
        turns = with_label(clipped(speakers, span.start_ms, span.end_ms), BY_STUDENT.key)
        return any(turn.length_ms > MIN_STUDENT_TURN_MS for turn in turns)

    coded = with_label(timeline.tracks.get(BEHAVIOUR.key, []), INITIATIVE.key)
    return [span for span in coded if span.corrected or has_student_turn(span)]
