"""Which moves speak of the lecture's own subject. Pizza is small talk in most lectures, and the example in some."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from app.timeline.model import Span
from app.timeline.sentences import tokens

MIN_LETTERS = 5  # shorter words are mostly those of any talk. It leaves out Japanese and Chinese, a character a token
MIN_MOVES, MIN_SHARE = 8, 0.015  # of the lecture's moves that have a word, for it to be of the subject
OF_ANY_TALK = {
    *("going", "gonna", "right", "really", "actually", "basically", "think", "thing", "things", "little", "today"),
    *("thats", "youre", "theres", "theyre", "whats", "heres", "doesnt", "didnt", "youve", "youll", "doing", "maybe"),
    *("great", "sorry", "thank", "thanks", "guess", "question", "questions", "class", "people", "exactly", "start"),
}


def is_on_subject(moves: Sequence[Span]) -> np.ndarray:
    """(moves,) whether each has a word that keeps coming back in this lecture."""
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS  # importing it takes half a second

    common = OF_ANY_TALK | ENGLISH_STOP_WORDS
    vocabularies = [{word for word in tokens(move.text or "") if len(word) >= MIN_LETTERS} - common for move in moves]
    counts = Counter(word for words in vocabularies for word in words)
    min_count = max(MIN_MOVES, MIN_SHARE * len(moves))
    return np.array([any(counts[word] >= min_count for word in words) for words in vocabularies], bool)
