"""From a timeline's words, speakers and timing to its exchange track."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from app.timeline.labels import ANSWERED, CHECK, EPISODE, EXERCISE
from app.timeline.model import Span, Timeline
from app.timeline.spans import paint, span_at, touching, with_label
from worker.stages.exchanges import phrases
from worker.stages.exchanges.outcomes import PLAIN_POINTS, find_answer, judge_askings
from worker.stages.exchanges.questions import asking_of, find_askings, may_be_echo
from worker.stages.exchanges.student_questions import heard_questions, inferred_questions, repeats_student
from worker.stages.exchanges.uptake import AMPLE_MS
from worker.stages.exchanges.utterances import Utterance, find_utterances

NEXT_ITEM_MS = 15_000  # after an answered question, within which "And this one." is a question too
NEXT_ITEM_WORDS = 10  # at most
EXERCISE_EDGE_MS = 45_000  # in which a task is set, or its answers are gathered


def find_exchanges(timeline: Timeline) -> list[Span]:
    """The spans in order. None overlaps another."""
    utterances = find_utterances(timeline)
    teachers = judge_askings(list(find_askings(utterances)), utterances)
    teachers = _in_order(teachers, _further_items(utterances, teachers))
    teachers = _without_echoes(teachers, utterances)
    answered = with_label(teachers, ANSWERED.key)
    heard = list(heard_questions(utterances, answered))
    inferred = list(inferred_questions(utterances, _in_order(answered, heard)))
    exchanges = _in_order([span for span in teachers if not _is_one_to_one(span, timeline)], heard)
    for question in inferred:
        _lay_over(exchanges, question)
    return exchanges


def _in_order(spans: Sequence[Span], others: Sequence[Span] | Iterator[Span]) -> list[Span]:
    return sorted([*spans, *others], key=lambda span: span.start_ms)


def _further_items(utterances: Sequence[Utterance], questions: Sequence[Span]) -> Iterator[Span]:
    """In a round of questions, the later ones shrink to "And the second one.", and only their answers show them."""
    answered_at_ms = -NEXT_ITEM_MS
    for index, utterance in enumerate(utterances):
        if question := span_at(questions, utterance.start_ms):
            answered_at_ms = question.end_ms if question.label == ANSWERED.key else -NEXT_ITEM_MS
        elif utterance.start_ms - answered_at_ms < NEXT_ITEM_MS and _may_be_next_item(utterance):
            asking = asking_of(utterances, index, index)
            is_confirmed = any(not each.is_students and each.has(phrases.VERDICT) for each in asking.following[:2])
            if is_confirmed and (answer := find_answer(asking, PLAIN_POINTS)):
                answered_at_ms = answer.end_ms
                yield answer


def _may_be_next_item(utterance: Utterance) -> bool:
    is_short = utterance.words <= NEXT_ITEM_WORDS
    is_left_open = utterance.pause.room_ms >= AMPLE_MS
    return not utterance.is_students and is_short and is_left_open and utterance.has(phrases.NEXT_ITEM)


def _without_echoes(questions: Sequence[Span], utterances: Sequence[Utterance]) -> list[Span]:
    """A student's words that the teacher says again are no question of the teacher's."""
    answered = with_label(questions, ANSWERED.key)
    echo_starts = set()
    for before, said, after in zip([None, *utterances], utterances, utterances[1:], strict=False):
        is_answered = span_at(answered, after.start_ms) is not None
        if said.is_students:
            # After an answer, a question in the student's terms that is answered in turn is a real one.
            follows_answer = before is not None and span_at(answered, before.end_ms - 1) is not None
            is_echo = repeats_student(after, said) and not (follows_answer and is_answered)
        else:
            is_echo = span_at(answered, said.end_ms - 1) is not None and may_be_echo(after) and not is_answered
        if is_echo:
            echo_starts.add(after.start_ms)
    return [span for span in questions if span.start_ms not in echo_starts or span.label == CHECK.key]


def _is_one_to_one(question: Span, timeline: Timeline) -> bool:
    """While the class works, the teacher's questions are to one student or group. Those at either end are to all."""
    episode = span_at(timeline.tracks.get(EPISODE.key, []), question.start_ms)
    if episode is None or episode.label != EXERCISE.key:
        return False
    return episode.start_ms + EXERCISE_EDGE_MS < question.start_ms < episode.end_ms - EXERCISE_EDGE_MS


def _lay_over(exchanges: list[Span], question: Span) -> None:
    """A student's question takes the place of the teacher's sentence that restates it. A check keeps its first part."""
    where = touching(exchanges, question.start_ms, question.end_ms)
    under = exchanges[where]
    if under and under[0].label in (CHECK.key, ANSWERED.key):
        paint(exchanges, question.start_ms, question.end_ms, question)
    elif under:
        exchanges[where] = [replace(question, end_ms=max(question.end_ms, under[-1].end_ms))]
    else:
        exchanges[where] = [question]
