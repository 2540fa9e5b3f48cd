"""Signs, in the pause after a question and the teacher's next words, that a student answered unheard.

Each sign has points, set by reading real lectures. A pause alone never suffices: teachers pause to write and to think.
"""

from dataclasses import dataclass

from app.timeline.messages import Message
from app.timeline.sentences import STATEMENT, ending, is_tag
from app.wording import shortened
from worker.stages.exchanges import phrases
from worker.stages.exchanges.questions import ECHO_WORDS, REPEATED_SHARE, Asking
from worker.stages.exchanges.utterances import MAX_WAIT_MS, Utterance

ONE_WORD_MS = 650  # the shortest pause that holds a word called out at once
ANSWER_MS = 1000  # one that holds a short answer
AMPLE_MS = 1600  # and one that is longer than a speaker's usual pause between sentences
LONG_MS = 15_000  # a longer one is more often spent at the board
QUOTED_LETTERS = 60


@dataclass(frozen=True)
class Sign:
    points: int  # for an answer, or against one
    reason: Message | None = None  # given for signs in the teacher's words
    is_to_student: bool = False  # the words make sense only as said to someone who spoke


def signs_of_answer(asking: Asking) -> list[Sign]:
    if not asking.following or asking.following[0].is_students or _comes_after_interlude(asking):
        return []
    signs = [_sign_in_pause(asking), _sign_in_next_words(asking)]
    if asking.calls_on_student and asking.pause.room_ms >= AMPLE_MS:
        signs.append(Sign(3, quoting("uptake_call", asking.utterances[-1]), is_to_student=True))
    if asking.is_invitation:
        signs.append(Sign(1))
    elif asking.phrasings[-1].has(phrases.REPORTED):
        signs.append(Sign(-2))
    return signs


def _comes_after_interlude(asking: Asking) -> bool:
    """A "Great." that ends an exercise, a poll or a break takes up no answer."""
    gap_ms = asking.following[0].start_ms - asking.utterances[-1].end_ms
    return gap_ms > (LONG_MS if asking.pause.is_occupied else MAX_WAIT_MS)


def quoting(key: str, utterance: Utterance) -> Message:
    return Message(key, quote=shortened(utterance.text, QUOTED_LETTERS))


def _sign_in_pause(asking: Asking) -> Sign:
    room_ms = asking.pause.room_ms
    if room_ms < ANSWER_MS:
        return Sign(-2 if room_ms < ONE_WORD_MS and not asking.pause.is_estimated else 0)
    if room_ms < AMPLE_MS or room_ms > LONG_MS or asking.pause.is_writing:
        return Sign(1)
    return Sign(2)


def _sign_in_next_words(asking: Asking) -> Sign:
    reply, *later = asking.following
    if reply.has(phrases.PARDON):
        return Sign(3, quoting("uptake_pardon", reply), is_to_student=True)
    if reply.has(phrases.ECHO_CONFIRMED) and not reply.has(phrases.GOES_ON, phrases.OWN_ANSWER):
        return Sign(5, quoting("uptake_verdict", reply), is_to_student=True)
    if reply.has(phrases.VERDICT):
        return Sign(4, quoting("uptake_verdict", reply), is_to_student=True)
    if reply.has(phrases.ASSENT):
        is_open = asking.phrasings[-1].has(phrases.OPEN_QUESTION)  # to which "Yes" is no answer of the teacher's own
        points = 3 if is_open or reply.words <= ECHO_WORDS else 2
        return Sign(points, quoting("uptake_verdict", reply), is_to_student=is_open)
    if reply.has(phrases.OWN_ANSWER, phrases.GOOD_QUESTION):
        return Sign(-1)
    is_echo = _is_echo(reply, asking)
    if reply.has(phrases.GOES_ON) or is_tag(reply.text) or (reply.is_interrogative and not is_echo):
        return Sign(0)
    if later and not later[0].is_students and later[0].has(phrases.VERDICT, phrases.ASSENT):
        return Sign(4 if is_echo else 2, quoting("uptake_echo", reply), is_to_student=later[0].has(phrases.VERDICT))
    if is_echo:
        return Sign(3, quoting("uptake_echo", reply))
    return Sign(1, quoting("uptake_statement", reply) if asking.is_invitation else None)


def _is_echo(reply: Utterance, asking: Asking) -> bool:
    """A few words by themselves, such as "Seven.", which do not just repeat the question."""
    has_tag = ending(reply.text) == STATEMENT and reply.plain.endswith("?")
    if reply.has(phrases.OPEN_QUESTION, phrases.ASKING_FOR_MORE) or has_tag:
        return False
    if reply.is_interrogative:
        return reply.words <= ECHO_WORDS and reply.share_repeated_from(asking.phrasings[-1]) < REPEATED_SHARE
    return reply.words <= ECHO_WORDS or reply.has(phrases.BARE_ANSWER)
