"""Gathers the teacher's sentences into questions, each with its rephrasings and the call on a student."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from app.timeline.sentences import joined
from worker.stages.exchanges import phrases
from worker.stages.exchanges.utterances import Pause, Utterance

SAME_BREATH_MS = 1500  # a question that follows another sooner belongs to it
REPHRASED_WITHIN_MS = 15_000  # and so does a later one, unless it takes up an answer or moves on
REPEATED_SHARE = 0.6  # of a sentence's terms, for it to repeat another
FLOOR_MS = 2000  # the pause that makes a bare "Yes." a call on a student
MAX_ASIDES, ASIDE_MS = 2, 10_000  # statements between a question and its rephrasing or answer, and their whole time
MAX_PHRASINGS = 6  # more in a row are a list of questions
ECHO_WORDS = 4  # at most, in an answer that the teacher repeats for the room
MIN_WORDS = 3  # of a question without a question word
LOOK_AHEAD = 3  # utterances after a question


@dataclass(frozen=True)
class Asking:
    """One question of the teacher's, and what came after it."""

    utterances: Sequence[Utterance]  # from its first phrasing to the last, or to the call on a student
    following: Sequence[Utterance]

    @property
    def phrasings(self) -> list[Utterance]:
        return [self.utterances[0], *filter(is_question, self.utterances[1:])]

    @property
    def text(self) -> str:
        return joined(phrasing.text for phrasing in self.phrasings)

    @property
    def pause(self) -> Pause:
        return self.utterances[-1].pause

    @property
    def is_check(self) -> bool:
        return self.utterances[0].has(phrases.CHECK)

    @property
    def is_invitation(self) -> bool:
        cues = (phrases.INVITATION, phrases.REQUEST, phrases.NUDGE, phrases.NOBODY)
        return any(utterance.has(*cues) for utterance in self.utterances)

    @property
    def is_show_of_hands(self) -> bool:
        return any(utterance.has(phrases.SHOW_OF_HANDS) for utterance in self.utterances)

    @property
    def saying_nobody(self) -> Utterance | None:
        """The teacher's remark that no answer has come."""
        return next((utterance for utterance in self.utterances[1:] if utterance.has(phrases.NOBODY)), None)

    @property
    def calls_on_student(self) -> bool:
        return len(self.utterances) > 1 and is_call(self.utterances[-1])

    @property
    def longest_pause(self) -> Pause:
        """The class's time to think. What follows a call on a student is no longer that."""
        before_call = self.utterances[:-1] if self.calls_on_student else self.utterances
        return max((utterance.pause for utterance in before_call), key=lambda pause: pause.length_ms)


def is_question(utterance: Utterance) -> bool:
    """Whether it is the teacher's, and asks something: no tag, filler, call or "Sorry?"."""
    if utterance.is_students or not (utterance.is_interrogative or utterance.has(phrases.REQUEST)):
        return False
    return not utterance.has(phrases.FILLER, phrases.CALL, phrases.CALL_FOR_QUESTION, phrases.PARDON)


def _stands_alone(question: Utterance) -> bool:
    """A word or two with a question mark are mostly a name, or a student's answer said again."""
    return question.words >= MIN_WORDS or question.has(phrases.OPEN_QUESTION, phrases.CHECK, phrases.INVITATION)


def may_be_echo(question: Utterance) -> bool:
    """Whether it could be a student's answer, said again with a rising voice."""
    asks_in_words = question.has(phrases.OPEN_QUESTION, phrases.INTERROGATIVE, phrases.INVITATION, phrases.CHECK)
    return question.words <= ECHO_WORDS and not asks_in_words


def is_call(utterance: Utterance) -> bool:
    """Whether the teacher gives a student the floor."""
    if utterance.is_students:
        return False
    gives_floor = utterance.pause.ends_with_student or utterance.pause.room_ms >= FLOOR_MS
    return utterance.has(phrases.CALL) or (utterance.has(phrases.BARE_YES) and gives_floor)


def find_askings(utterances: Sequence[Utterance]) -> Iterator[Asking]:
    first = 0
    while first < len(utterances):
        last = first
        if is_question(utterances[first]) and _stands_alone(utterances[first]):
            last = _last_of_question(utterances, first)
            yield asking_of(utterances, first, last)
        first = last + 1


def asking_of(utterances: Sequence[Utterance], first: int, last: int) -> Asking:
    return Asking(utterances[first : last + 1], utterances[last + 1 : last + 1 + LOOK_AHEAD])


def _last_of_question(utterances: Sequence[Utterance], first: int) -> int:
    last = first
    for _ in range(MAX_PHRASINGS):
        steps = _steps_to_continuation(asking_of(utterances, first, last))
        last += steps
        if not steps or is_call(utterances[last]):
            break
    return last


def _steps_to_continuation(asking: Asking) -> int:
    """How many of the following utterances it takes to reach one that belongs to the question; 0 if none does."""
    last = before = asking.utterances[-1]
    for steps, utterance in enumerate(asking.following[: MAX_ASIDES + 1], 1):
        if utterance.is_students:
            return steps - 1 if _was_left_open(asking) else 0
        if utterance.start_ms - before.end_ms > REPHRASED_WITHIN_MS:
            return 0
        if _continues(asking, utterance, is_next=steps == 1):
            return steps
        is_aside = utterance.end_ms - last.end_ms <= ASIDE_MS and not utterance.is_interrogative
        if not is_aside or asking.is_check or utterance.has(phrases.VERDICT, phrases.ASSENT, phrases.OWN_ANSWER):
            return 0
        before = utterance
    return 0


def _was_left_open(asking: Asking) -> bool:
    return asking.is_invitation or asking.pause.length_ms >= SAME_BREATH_MS


def _continues(asking: Asking, utterance: Utterance, is_next: bool) -> bool:
    if is_call(utterance):
        return is_next or _was_left_open(asking)
    if utterance.has(phrases.NUDGE, phrases.NOBODY):
        return True
    if not is_question(utterance) or utterance.has(phrases.CHECK) != asking.is_check:
        return False
    if not is_next:
        is_repeated = any(utterance.share_repeated_from(each) >= REPEATED_SHARE for each in asking.phrasings)
        return is_repeated and _was_left_open(asking)
    if asking.pause.length_ms < SAME_BREATH_MS or asking.is_check:
        return True
    return not may_be_echo(utterance) and not utterance.has(phrases.NEXT_ITEM, phrases.VERDICT, phrases.ASSENT)
