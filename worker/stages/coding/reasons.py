"""Joins coded moves into spans, each with the reasons for its label in plain words."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy as np

from app.timeline import labels
from app.timeline.labels import BY_STUDENT, BY_TEACHER, RESPONSES
from app.timeline.messages import Message, paragraph
from app.timeline.model import Span
from app.timeline.sentences import QUESTION, ending
from app.wording import shortened
from worker.stages.coding.behaviours import CODES, CUE_LOG_ODDS, MoveCodes
from worker.stages.coding.sentence_acts import QUESTIONS
from worker.stages.coding.visual_cues import CUE_REASONS

QUOTED_LETTERS = 90
WORDLESS = (labels.SILENCE.key, labels.CONFUSION.key)
RESPONSE_CODES = [label.key for label in RESPONSES]
MAX_CONFIDENCE = 0.99
MIN_WORDLESS_CONFIDENCE = 0.5  # a silence that a rule gave to a video has no probability of its own
MIN_CUE_SHARE = 0.3  # of a span's moves, for a visual cue to be named as a reason
LOOK_BACK_MOVES = 2  # for the sentence that a span follows


def behaviour_spans(moves: Sequence[Span], coded: MoveCodes, cue_shares: Mapping[str, np.ndarray]) -> list[Span]:
    """The behaviour track, with a confidence and reasons for each span."""
    codes = [CODES[code] for code in coded.codes]
    starts = [index for index in range(len(moves)) if _begins_span(moves, codes, index)]
    spans = []
    for start, end in pairwise([*starts, len(moves)]):
        code, members = codes[start], moves[start:end]
        floor = 0.0 if members[0].text else MIN_WORDLESS_CONFIDENCE
        confidences = coded.probabilities[start:end, coded.codes[start]].clip(floor, MAX_CONFIDENCE)
        reasons = _speech_reasons(code, members, confidences, _previous_sentence(moves, codes, start))
        if (
            coded.follows_unheard[start]
            and code in RESPONSE_CODES
            and all(move.label == BY_TEACHER.key for move in members)
        ):
            reasons = [Message("reply_to_unheard")]
        for cue, shares in cue_shares.items():
            if shares[start:end].mean() > MIN_CUE_SHARE and _supports(cue, code):
                reasons.append(CUE_REASONS[cue])
        confidence = round(float(confidences.mean()), 2)
        spans.append(Span(members[0].start_ms, members[-1].end_ms, code, confidence=confidence, why=paragraph(reasons)))
    return spans


def _begins_span(moves: Sequence[Span], codes: list[str], index: int) -> bool:
    """A span ends where the code changes, at a gap, and where a reply gives way to the next student."""
    if index == 0:
        return True
    previous, move = moves[index - 1], moves[index]
    is_next_student = codes[index] in RESPONSE_CODES and (previous.label, move.label) == (
        BY_TEACHER.key,
        BY_STUDENT.key,
    )
    return codes[index] != codes[index - 1] or previous.end_ms < move.start_ms or is_next_student


def _previous_sentence(moves: Sequence[Span], codes: list[str], index: int) -> tuple[Span, str] | None:
    """The last move with words shortly before this one, and its code."""
    for earlier in reversed(range(max(0, index - LOOK_BACK_MOVES), index)):
        if moves[earlier].text:
            return moves[earlier], codes[earlier]
    return None


def _speech_reasons(
    code: str, moves: Sequence[Span], confidences: np.ndarray, previous: tuple[Span, str] | None
) -> list[Message]:
    """What the sound gives as grounds for one span's code."""
    if code in WORDLESS:
        lasts = Message("lasts", length_ms=moves[-1].end_ms - moves[0].start_ms)
        return [moves[0].why, lasts] if moves[0].why else [lasts]
    if code in RESPONSE_CODES:
        by_students = [move for move in moves if move.label == BY_STUDENT.key]
        if not by_students:
            return [Message("reply_goes_on")]
        is_prompted = previous is not None and previous[1] in QUESTIONS
        replies = sum(move.label == BY_TEACHER.key for move in moves)
        return [_student_speaks(is_prompted, replies), _quotation(code, by_students, confidences[: len(by_students)])]
    quotation = _quotation(code, moves, confidences)
    follows_student = previous is not None and previous[0].label == BY_STUDENT.key
    if follows_student and code in (labels.PRAISE.key, labels.CORRECTING.key):
        return [Message("follows_student"), quotation]
    return [quotation]


def _quotation(code: str, moves: Sequence[Span], confidences: np.ndarray) -> Message:
    """Quotes the sentence that most surely has this code."""
    sentences = [(confidence, move.text) for move, confidence in zip(moves, confidences, strict=True) if move.text]
    if not sentences:
        return Message("no_words")
    _, text = max(sentences)
    key = "reads_as_marked" if code in QUESTIONS and ending(text) == QUESTION else "reads_as"
    return Message(key, quote=shortened(text, QUOTED_LETTERS), reading=Message(f"reading_{code}"))


def _student_speaks(is_prompted: bool, replies: int) -> Message:
    if replies:
        return Message("student_prompted_with_reply" if is_prompted else "student_unprompted_with_reply", count=replies)
    return Message("student_prompted" if is_prompted else "student_unprompted")


def _supports(cue: str, code: str) -> bool:
    return any(odds.get(code, 0) > 0 for odds in CUE_LOG_ODDS[cue])
