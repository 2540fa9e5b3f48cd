"""Joins coded moves into spans, each with the reasons for its label in plain words."""

from collections.abc import Mapping, Sequence
from itertools import groupby

import numpy as np

from app.timeline import labels
from app.timeline.labels import BY_STUDENT, BY_TEACHER, RESPONSES
from app.timeline.messages import Message, paragraph
from app.timeline.model import Span
from app.timeline.sentences import QUESTION, ending
from app.wording import shortened
from worker.stages.coding.behaviours import CODES, SIGHT_ODDS, Verdicts
from worker.stages.coding.sentence_acts import QUESTIONS
from worker.stages.coding.visual_cues import SIGHTS

QUOTED_LETTERS = 90
WORDLESS = (labels.SILENCE.key, labels.CONFUSION.key)


def behaviour_spans(moves: Sequence[Span], verdicts: Verdicts, seen: Mapping[str, np.ndarray]) -> list[Span]:
    """A span ends where the code changes, at a gap, and where a reply gives way to the next student."""
    codes = [CODES[code] for code in verdicts.codes]
    responses = [label.key for label in RESPONSES]

    def begins(index: int) -> bool:
        move, before = moves[index], moves[index - 1]
        is_next_turn = codes[index] in responses and (before.label, move.label) == (BY_TEACHER.key, BY_STUDENT.key)
        return codes[index] != codes[index - 1] or before.end_ms < move.start_ms or is_next_turn

    numbers = np.cumsum([begins(index) for index in range(len(moves))])
    spans = []
    for _, group in groupby(range(len(moves)), numbers.__getitem__):
        own = list(group)
        code, sure = (
            codes[own[0]],
            verdicts.probabilities[own, verdicts.codes[own]].clip(0.5 * (not moves[own[0]].text), 0.99),
        )
        before = next((i for i in range(own[0] - 1, max(-1, own[0] - 3), -1) if moves[i].text), None)
        reasons = _heard(
            code, [moves[i] for i in own], sure, None if before is None else (moves[before], codes[before])
        )
        reasons += [
            SIGHTS[sight] for sight, shares in seen.items() if shares[own].mean() > 0.3 and _supports(sight, code)
        ]
        confidence = round(float(sure.mean()), 2)
        spans.append(
            Span(moves[own[0]].start_ms, moves[own[-1]].end_ms, code, confidence=confidence, why=paragraph(reasons))
        )
    return spans


def _heard(code: str, moves: list[Span], sure: np.ndarray, before: tuple[Span, str] | None) -> list[Message]:
    if code in WORDLESS:
        lasts = Message("lasts", length_ms=moves[-1].end_ms - moves[0].start_ms)
        return [moves[0].why, lasts] if moves[0].why else [lasts]
    reasons = []
    students = [move for move in moves if move.label == BY_STUDENT.key]
    replies = [move for move in moves if move.label == BY_TEACHER.key]
    if code in (label.key for label in RESPONSES):
        if not students:
            return [Message("reply_goes_on")]
        reasons.append(_student_speaks(before is not None and before[1] in QUESTIONS, len(replies)))
        moves, sure = students, sure[: len(students)]
    elif before and before[0].label == BY_STUDENT.key and code in (labels.PRAISE.key, labels.CORRECTING.key):
        reasons.append(Message("follows_student"))
    if not (worded := [(probability, move.text) for move, probability in zip(moves, sure, strict=True) if move.text]):
        return [*reasons, Message("no_words")]
    text = max(worded)[1]
    key = "reads_as_marked" if code in QUESTIONS and ending(text) == QUESTION else "reads_as"
    return [*reasons, Message(key, quote=shortened(text, QUOTED_LETTERS), reading=Message(f"reading_{code}"))]


def _student_speaks(is_prompted: bool, replies: int) -> Message:
    if replies:
        return Message("student_prompted_with_reply" if is_prompted else "student_unprompted_with_reply", count=replies)
    return Message("student_prompted" if is_prompted else "student_unprompted")


def _supports(sight: str, code: str) -> bool:
    return any(odds.get(code, 0) > 0 for odds in SIGHT_ODDS[sight])
