"""Signs, in the pause after a question and the teacher's next words, that a student answered unheard.

Each sign has points, set by reading real lectures. A pause alone never suffices: teachers pause to write and to think.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from app.timeline.messages import Message
from app.wording import shortened
from worker.stages.exchanges import phrases
from worker.stages.exchanges.questions import REPEATED_SHARE, Asking
from worker.stages.exchanges.utterances import Utterance

ANSWER_MS = 1000  # the shortest pause that holds a word from the class
AMPLE_MS = 2000  # and one that holds it with ease
LONG_MS = 15_000  # a longer one is more often spent at the board
ECHO_WORDS = 4  # at most, in an answer that the teacher repeats for the room
QUOTED_LETTERS = 60


@dataclass(frozen=True)
class Sign:
    points: int  # for an answer, or against one
    reason: Message | None = None  # given for signs in the teacher's words


def signs_of_answer(asking: Asking, follows_answer: bool) -> list[Sign]:
    """`follows_answer`: the question before it, a moment ago, was answered."""
    if not asking.following or asking.following[0].is_students:
        return []
    signs = [_sign_in_pause(asking), *_signs_in_next_words(asking)]
    if asking.calls_on_student and asking.pause.room_ms >= AMPLE_MS:
        signs.append(Sign(3, quoting("uptake_call", asking.utterances[-1])))
    if asking.is_invitation:
        signs.append(Sign(1))
    elif asking.phrasings[-1].has(phrases.REPORTED):
        signs.append(Sign(-2))
    if follows_answer:
        signs.append(Sign(1))
    return signs


def quoting(key: str, utterance: Utterance) -> Message:
    return Message(key, quote=shortened(utterance.text, QUOTED_LETTERS))


def _sign_in_pause(asking: Asking) -> Sign:
    room_ms = asking.pause.room_ms
    if room_ms < ANSWER_MS:
        return Sign(-1)
    if room_ms < AMPLE_MS or room_ms > LONG_MS or asking.pause.is_writing:
        return Sign(1)
    return Sign(2)


def _signs_in_next_words(asking: Asking) -> Iterator[Sign]:
    reply, *later = asking.following
    is_echo = _is_echo(reply, asking)
    if reply.has(phrases.PARDON):
        yield Sign(3, quoting("uptake_pardon", reply))
    elif reply.has(phrases.VERDICT):
        yield Sign(3, quoting("uptake_verdict", reply))
    elif reply.has(phrases.ASSENT):
        yield Sign(3 if is_echo else 2, quoting("uptake_verdict", reply))
    elif reply.has(phrases.OWN_ANSWER):
        yield Sign(-1)
    elif reply.has(phrases.GOES_ON) or (reply.is_interrogative and not is_echo):
        yield Sign(0)
    elif later and not later[0].is_students and later[0].has(phrases.VERDICT, phrases.ASSENT):
        yield Sign(3, quoting("uptake_echo", reply))
    elif is_echo:
        yield Sign(2, quoting("uptake_echo", reply))
    else:
        yield Sign(1, quoting("uptake_statement", reply))


def _is_echo(reply: Utterance, asking: Asking) -> bool:
    """A few words by themselves, such as "Seven.", which do not just repeat the question."""
    if reply.words > ECHO_WORDS or reply.has(phrases.BARE_YES, phrases.OPEN_QUESTION):
        return False
    return not reply.is_interrogative or reply.share_repeated_from(asking.phrasings[-1]) < REPEATED_SHARE
