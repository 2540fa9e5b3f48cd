"""What a statement does in unscripted speech, where nearly everything is explanation.

The sentence encoder was tuned on tidy written lessons. This second reading is fitted on real teachers' talk too, and
sees the words themselves, since the encoder's vectors keep little that those lessons did not need.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy import sparse
from scipy.special import softmax

from app.timeline.labels import CHATTING, DEMONSTRATION, EMPHASIS, EXPLANATION, INSTRUCTION, PRAISE
from app.timeline.sentences import tokens
from app.weights import WeightsFile

STATEMENTS = [label.key for label in (EXPLANATION, DEMONSTRATION, INSTRUCTION, CHATTING, EMPHASIS, PRAISE)]
WORD_COLUMNS = 2**14
WORD_SCALE, VECTOR_SCALE = 2.0, 1.0  # the length of each group of columns, which sets how hard the fit's penalty bears
WEIGHTS = WeightsFile(
    Path(__file__).with_name("statements.npz"),
    1,
    f"a sentence's vector, and its words and pairs of words hashed to {WORD_COLUMNS}, to {STATEMENTS}",
)


def _hashed_words(texts: Sequence[str]) -> sparse.csr_matrix:
    from sklearn.feature_extraction.text import HashingVectorizer  # importing it takes half a second

    hasher = HashingVectorizer(
        n_features=WORD_COLUMNS,
        tokenizer=tokens,
        token_pattern=None,
        ngram_range=(1, 2),
        binary=True,
        alternate_sign=False,
    )
    return hasher.transform(texts)


def statement_features(texts: Sequence[str], vectors: np.ndarray) -> sparse.csr_matrix:
    """(sentences, features), from the sentences and their vectors (sentences, width)."""
    unit_vectors = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    return sparse.hstack([VECTOR_SCALE * unit_vectors, WORD_SCALE * _hashed_words(texts)], format="csr")


def read_statements(texts: Sequence[str], vectors: np.ndarray) -> np.ndarray:
    """Probabilities (sentences, STATEMENTS), given that each sentence is a statement."""
    table = WEIGHTS.load()["weights"].astype(np.float32)
    return softmax(statement_features(texts, vectors) @ table[:-1] + table[-1], 1)
