"""Remembers the vectors of recent sentences, since several stages read the same transcript in turn."""

import hashlib
import threading
from collections.abc import Sequence
from itertools import islice

import numpy as np

from worker.models.interfaces import SentenceEmbedder

MAX_TEXTS = 8000  # 13 MB: the sentences of a lecture of many hours
KEPT_S = 120  # enough for one lecture's stages. A vector hints at its words, so it must not outlast a removed lecture


class RecentVectors:
    """A sentence embedder that encodes a text once. It keeps digests, not texts, and nothing for over `kept_s`."""

    def __init__(self, encode: SentenceEmbedder, max_texts: int = MAX_TEXTS, kept_s: float = KEPT_S) -> None:
        self._encode, self._max_texts, self._kept_s = encode, max_texts, kept_s
        self._vectors: dict[bytes, np.ndarray] = {}  # the oldest first
        self._lock = threading.Lock()

    def __call__(self, texts: Sequence[str]) -> np.ndarray:
        """(texts, width), as `encode` gives them."""
        if not texts:
            return self._encode(texts)
        digests = [hashlib.sha256(text.encode(errors="surrogatepass")).digest() for text in texts]
        with self._lock:
            vectors = {digest: self._vectors[digest] for digest in digests if digest in self._vectors}
        missing = {digest: text for digest, text in zip(digests, texts, strict=True) if digest not in vectors}
        if missing:
            rows = self._encode(list(missing.values()))
            new = {digest: row.copy() for digest, row in zip(missing, rows, strict=True)}  # a view would hold all rows
            self._remember(new)
            vectors |= new
        return np.stack([vectors[digest] for digest in digests])

    def _remember(self, new: dict[bytes, np.ndarray]) -> None:
        with self._lock:
            if not self._vectors:  # a timer, since an idle worker makes no further call
                timer = threading.Timer(self._kept_s, self._forget)
                timer.daemon = True
                timer.start()
            self._vectors |= new
            for digest in list(islice(self._vectors, max(0, len(self._vectors) - self._max_texts))):
                del self._vectors[digest]

    def _forget(self) -> None:
        with self._lock:
            self._vectors.clear()
