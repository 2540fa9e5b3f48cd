"""Joins coded moves into spans, each with the reasons for its label in plain words."""

from collections.abc import Mapping, Sequence
from itertools import groupby

import numpy as np

from app.timeline import labels
from app.timeline.labels import BY_STUDENT, BY_TEACHER, RESPONSES
from app.timeline.model import Span
from app.timeline.sentences import QUESTION, ending
from app.wording import counted, length, shortened
from worker.stages.coding.behaviours import CODES, SIGHT_ODDS, Verdicts
from worker.stages.coding.sentence_acts import QUESTIONS
from worker.stages.coding.visual_cues import SIGHTS

QUOTED_LETTERS = 90
READS_AS = {
    labels.ASKING.key: "a question",
    labels.THINKING.key: "an open question",
    labels.PEER_REVIEW.key: "an invitation to judge someone’s work",
    labels.PRAISE.key: "praise",
    labels.EXPLANATION.key: "presenting content",
    labels.COACHING.key: "help with a task in hand",
    labels.INSTRUCTION.key: "something for the class to do or note",
    labels.DEMONSTRATION.key: "a commentary on something done live",
    labels.PLAYING_VIDEO.key: "part of a video, or its announcement",
    labels.EMPHASIS.key: "marking a point as important",
    labels.CHATTING.key: "talk off the subject",
    labels.CORRECTING.key: "a correction",
    labels.ANSWER.key: "an answer",
    labels.INITIATIVE.key: "the student’s own question or remark",
    labels.SPEECH.key: "the student’s own view",
    labels.PRESENTATION.key: "a presentation",
    labels.RECAP.key: "a summary",
    labels.VERDICT.key: "a judgement of someone’s work",
}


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
            Span(moves[own[0]].start_ms, moves[own[-1]].end_ms, code, confidence=confidence, why=" ".join(reasons))
        )
    return spans


def _heard(code: str, moves: list[Span], sure: np.ndarray, before: tuple[Span, str] | None) -> list[str]:
    if code not in READS_AS:
        return [f"{moves[0].why or ''} It lasts {length(moves[-1].end_ms - moves[0].start_ms)}.".strip()]
    reasons = []
    students = [move for move in moves if move.label == BY_STUDENT.key]
    replies = [move for move in moves if move.label == BY_TEACHER.key]
    if code in (label.key for label in RESPONSES):
        if not students:
            return ["You go on with your reply to a student."]
        prompt = "after your question" if before and before[1] in QUESTIONS else "with no question of yours just before"
        replied = f", and you reply in {counted(len(replies), 'sentence')}" if replies else ""
        reasons.append(f"A student speaks {prompt}{replied}.")
        moves, sure = students, sure[: len(students)]
    elif before and before[0].label == BY_STUDENT.key and code in (labels.PRAISE.key, labels.CORRECTING.key):
        reasons.append("It follows a student’s turn.")
    if not (worded := [(probability, move.text) for move, probability in zip(moves, sure, strict=True) if move.text]):
        return [*reasons, "No words could be made out."]
    text = max(worded)[1]
    marked = ", and ends in a question mark" * (code in QUESTIONS and ending(text) == QUESTION)
    return [*reasons, f"“{shortened(text, QUOTED_LETTERS)}” reads as {READS_AS[code]}{marked}."]


def _supports(sight: str, code: str) -> bool:
    return any(odds.get(code, 0) > 0 for odds in SIGHT_ODDS[sight])
