"""Where each move stands in the exchange and episode tracks, and among the turns of talk."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from app.timeline.labels import BY_STUDENT, BY_TEACHER, EPISODE, EXCHANGE
from app.timeline.model import Span, Timeline
from app.timeline.sentences import QUESTION, STATEMENT, UNMARKED, ending, tokens
from app.timeline.spans import span_at
from worker.stages.coding.subject import is_on_subject

BRIEF_WORDS = 2  # so few, as in "Yes, exactly." or "Yeah?", have no content of their own
ASKING_ENDINGS = ("か。", "吗。", "嗎。")  # Japanese and Chinese questions may end in a full stop


@dataclass(frozen=True)
class Setting:
    """Each array has an entry for each move."""

    is_teacher: np.ndarray
    is_student: np.ndarray
    has_words: np.ndarray
    is_brief: np.ndarray
    is_on_subject: np.ndarray
    has_question_mark: np.ndarray
    is_marked_question: np.ndarray  # and is more than a tag
    is_marked_statement: np.ndarray  # or is a fragment amid punctuated sentences
    exchange: np.ndarray  # the key of the exchange that it is part of, or ""
    is_inferred: np.ndarray  # that exchange's student was not heard
    episode: np.ndarray  # the key of its episode, or ""
    has_exchanges: bool  # whether questions were looked for

    @classmethod
    def of(cls, moves: Sequence[Span], timeline: Timeline) -> "Setting":
        exchanges, episodes = (
            [span_at(timeline.tracks.get(track.key, []), move.start_ms) for move in moves]  # its end includes a breath
            for track in (EXCHANGE, EPISODE)
        )
        has_words = np.array([bool(move.text) for move in moves])
        endings = np.array([ending(move.text or "") for move in moves])
        asks_by_particle = np.array([(move.text or "").endswith(ASKING_ENDINGS) for move in moves])
        is_punctuated = (endings != UNMARKED).sum() > has_words.sum() / 2
        is_told = endings != QUESTION if is_punctuated else endings == STATEMENT
        return cls(
            is_teacher=np.array([move.label == BY_TEACHER.key for move in moves]),
            is_student=np.array([move.label == BY_STUDENT.key for move in moves]),
            has_words=has_words,
            is_brief=has_words & [len(tokens(move.text or "")) <= BRIEF_WORDS for move in moves],
            is_on_subject=is_on_subject(moves),
            has_question_mark=np.array([(move.text or "").endswith(("?", "？")) for move in moves]),
            is_marked_question=endings == QUESTION,
            is_marked_statement=has_words & is_told & ~asks_by_particle,
            exchange=np.array([span.label if span else "" for span in exchanges]),
            is_inferred=np.array([span is not None and span.evidence == "inferred" for span in exchanges]),
            episode=np.array([span.label if span else "" for span in episodes]),
            has_exchanges=EXCHANGE.key in timeline.tracks,
        )
