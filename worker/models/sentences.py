"""Sentences as vectors, from a multilingual MiniLM: what is learned in one language carries over to the others.

Its first layers are used, with Lectern's own low-rank changes (Hu et al., 2021), which turn it from what a sentence is
about to what the sentence does.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import openvino as ov
import openvino.opset13 as op
from safetensors import safe_open

from app.weights import WeightsFile
from worker.models.catalogue import SENTENCE_TOKENS, SENTENCES
from worker.models.layers import Layers, attention
from worker.models.runtime import Network

LAYERS, HEADS, WIDTH = 8, 12, 384
EPSILON = 1e-12
MAX_TOKENS = 56
CHANGES = WeightsFile(
    Path(__file__).with_name("sentences.npz"),
    1,
    f"low-rank changes to the first {LAYERS} layers of {SENTENCES.sha256}, for {MAX_TOKENS} tokens",
)
END_LETTERS = 1000  # at either end of a text: far more than its share of MAX_TOKENS takes
BATCH = 32
WORDS = "embeddings.word_embeddings.weight"


class Pretrained:
    """The maker's model. Its table of words is most of the file, and is read a row at a time."""

    def __init__(self, folder: Path) -> None:
        from tokenizers import Tokenizer

        self._tokenizer = Tokenizer.from_file(str(folder / SENTENCE_TOKENS.name))
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._file = safe_open(folder / SENTENCES.name, "np")
        used = ("embeddings.", *(f"encoder.layer.{index}." for index in range(LAYERS)))
        names = [name for name in self._file.keys() if name.startswith(used) and name != WORDS]  # noqa: SIM118
        self.weights: dict[str, np.ndarray] = {name: self._file.get_tensor(name) for name in names}

    def token_numbers(self, text: str) -> list[int]:
        """MAX_TOKENS at most. A long sentence loses its middle, since its ends say most about what it does."""
        if len(text) > 2 * END_LETTERS:
            text = f"{text[:END_LETTERS]} {text[-END_LETTERS:]}"
        numbers = self._tokenizer.encode(text).ids
        if len(numbers) > MAX_TOKENS:
            return numbers[: MAX_TOKENS // 2] + numbers[-MAX_TOKENS // 2 :]
        return numbers

    def embed(self, text: str) -> np.ndarray:
        """(tokens, WIDTH)."""
        numbers, table = self.token_numbers(text), self._file.get_slice(WORDS)
        places = self.weights["embeddings.position_embeddings.weight"][: len(numbers)]
        words = np.concatenate([table[number : number + 1] for number in numbers])
        return words + places + self.weights["embeddings.token_type_embeddings.weight"][0]


class SentenceEncoder:
    def __init__(self, folder: Path, threads: int, changes: Mapping[str, np.ndarray] | None = None) -> None:
        self._pretrained = Pretrained(folder)
        changes = changes or CHANGES.load()
        weights = dict(self._pretrained.weights)
        for name in (name.removesuffix(".up") for name in changes if name.endswith(".up")):
            change = changes[f"{name}.up"].astype(np.float32) @ changes[f"{name}.down"].astype(np.float32)
            weights[f"{name}.weight"] = weights[f"{name}.weight"] + change
        self._network = Network(_build(Layers(weights, EPSILON)), threads)

    def __call__(self, texts: Sequence[str]) -> np.ndarray:
        """(texts, WIDTH). Texts of one length run together, so that none needs padding."""
        rows = {text: row for row, text in enumerate(dict.fromkeys(texts))}
        by_length = defaultdict(list)
        for text in rows:
            by_length[len(self._pretrained.token_numbers(text))].append(text)
        vectors = np.zeros((len(rows), WIDTH), np.float32)
        for alike in by_length.values():
            for first in range(0, len(alike), BATCH):
                batch = alike[first : first + BATCH]
                # Embedded a batch at a time: a token takes 1.5 kB.
                tokens = np.stack([self._pretrained.embed(text) for text in batch])
                vectors[[rows[text] for text in batch]] = self._network(tokens)[0]
        return vectors[[rows[text] for text in texts]]


def _build(layers: Layers) -> ov.Model:
    tokens = op.parameter([-1, -1, WIDTH], np.float32)
    x = layers.normalise(tokens, "embeddings.LayerNorm")
    for name in (f"encoder.layer.{index}" for index in range(LAYERS)):
        parts = [layers.linear(x, f"{name}.attention.self.{part}") for part in ("query", "key", "value")]
        mixed = layers.linear(attention(parts, HEADS, WIDTH), f"{name}.attention.output.dense")
        x = layers.normalise(op.add(x, mixed), f"{name}.attention.output.LayerNorm")
        wide = op.gelu(layers.linear(x, f"{name}.intermediate.dense"), "erf")
        x = layers.normalise(op.add(x, layers.linear(wide, f"{name}.output.dense")), f"{name}.output.LayerNorm")
    return ov.Model([op.reduce_mean(x, 1)], [tokens])
