"""Gathers the teacher's sentences into questions, each with its rephrasings and the call on a student."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from app.timeline.sentences import joined
from worker.stages.exchanges import phrases
from worker.stages.exchanges.utterances import Pause, Utterance

SAME_BREATH_MS = 1500  # a question that follows another sooner belongs to it
REPHRASED_WITHIN_MS = 15_000  # and a later one only if it repeats its terms, or urges the class on
REPEATED_SHARE = 0.6  # of a sentence's terms, for it to repeat another
FLOOR_MS = 2000  # the pause that makes a bare "Yes." a call on a student
MAX_ASIDES, ASIDE_MS = 2, 10_000  # statements between a question and its rephrasing or answer, and their whole time
MAX_PHRASINGS = 6  # more in a row are a list of questions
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


def is_call(utterance: Utterance) -> bool:
    """Whether the teacher gives a student the floor."""
    if utterance.is_students:
        return False
    return utterance.has(phrases.CALL) or (utterance.has(phrases.BARE_YES) and utterance.pause.room_ms >= FLOOR_MS)


def find_askings(utterances: Sequence[Utterance]) -> Iterator[Asking]:
    first = 0
    while first < len(utterances):
        last = first
        if is_question(utterances[first]):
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
    is_repeated = any(utterance.share_repeated_from(phrasing) >= REPEATED_SHARE for phrasing in asking.phrasings)
    if not is_next:
        return is_repeated and _was_left_open(asking)
    if asking.pause.length_ms < SAME_BREATH_MS or asking.is_check:
        return True
    is_new = utterance.has(phrases.NEXT_ITEM, phrases.VERDICT, phrases.ASSENT)
    return not is_new and (is_repeated or utterance.has(phrases.INVITATION) or utterance.plain.startswith("or "))
