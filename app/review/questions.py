"""The lists of questions beside the player."""

from dataclasses import dataclass

from app.findings.hands import hands_by_question
from app.findings.talk import (
    Question,
    find_checks,
    find_questions,
    find_rhetorical_questions,
    find_student_questions,
)
from app.timeline.model import Span, Timeline
from app.translation import _


@dataclass(frozen=True)
class QuestionList:
    name: str
    questions: list[Question]
    is_open: bool  # when the page is opened
    hands: dict[int, Span]  # that followed a question, by its start


def list_questions(timeline: Timeline) -> list[QuestionList]:
    """Only the lists that have any."""
    hands = {start_ms: raising.hands for start_ms, raising in hands_by_question(timeline).items()}
    lists = [
        QuestionList(_("To the class"), find_questions(timeline), is_open=True, hands=hands),
        QuestionList(_("From students"), find_student_questions(timeline), is_open=True, hands=hands),
        QuestionList(_("Checks of understanding"), find_checks(timeline), is_open=False, hands=hands),
        QuestionList(_("Rhetorical questions"), find_rhetorical_questions(timeline), is_open=False, hands=hands),
    ]
    return [each for each in lists if each.questions]
