"""Tunes the sentence encoder with PyTorch, which the product itself does without."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import torch
from rich.progress import track
from torch.nn import functional

from app.timeline.sentences import bare
from worker.models.sentences import EPSILON, HEADS, LAYERS, WIDTH, Pretrained
from worker.stages.coding.sentence_acts import READINGS

RANK = 8
FIRST_CHANGED_LAYER = 2
CHANGED = (
    "attention.self.query",
    "attention.self.value",
    "attention.output.dense",
    "intermediate.dense",
    "output.dense",
)
GAIN = 2
BATCH = 48
IMPORTANCE = {"teacher": 1.0, "student": 1.0, "within": 0.3, "opens": 0.7}
SMOOTHING = 0.03


@dataclass(frozen=True)
class Example:
    text: str
    allowed: dict[str, list[str]] = field(default_factory=dict)  # for some readings, the choices that would be right


class Tuner:
    def __init__(self, pretrained: Pretrained) -> None:
        torch.manual_seed(0)
        self._pretrained, self._random = pretrained, random.Random(0)
        self._fixed = {
            name: torch.from_numpy(array).bfloat16() for name, array in pretrained.weights.items() if array.ndim
        }
        self._tuned = {name: torch.zeros(WIDTH + 1, len(choices)) for name, choices in READINGS.items()}
        for name in (
            f"encoder.layer.{index}.{part}" for index in range(FIRST_CHANGED_LAYER, LAYERS) for part in CHANGED
        ):
            outputs, inputs = self._fixed[f"{name}.weight"].shape
            self._tuned[f"{name}.down"] = torch.randn(RANK, inputs) / (3 * inputs) ** 0.5
            self._tuned[f"{name}.up"] = torch.zeros(outputs, RANK)
        for tensor in self._tuned.values():
            tensor.requires_grad_()

    def train(self, rounds: Sequence[Sequence[Example]], rate: float) -> None:
        batches = [batch for examples in rounds for batch in self._batches(examples)]
        optimiser = torch.optim.AdamW(self._tuned.values(), weight_decay=0.05, fused=True)
        schedule = torch.optim.lr_scheduler.OneCycleLR(
            optimiser, rate, len(batches), pct_start=0.08, anneal_strategy="linear"
        )
        for batch in track(batches, "Tuning"):
            self._loss(batch).backward()
            torch.nn.utils.clip_grad_norm_(self._tuned.values(), 1)
            optimiser.step()
            schedule.step()
            optimiser.zero_grad()

    def arrays(self) -> tuple[dict[str, np.ndarray], dict[str, np.ndarray]]:
        """The encoder's changes, and the weights of each reading."""
        arrays = {name: tensor.detach().numpy().copy() for name, tensor in self._tuned.items()}
        readings = {name: arrays.pop(name) for name in READINGS}
        return {name: (array * GAIN**0.5).astype(np.float16) for name, array in arrays.items()}, readings

    def _batches(self, examples: Sequence[Example]) -> list[list[Example]]:
        """Each of sentences about as long as one another."""
        ordered = sorted(examples, key=lambda e: len(self._pretrained.embed(bare(e.text))) + 2 * self._random.random())
        batches = [ordered[first : first + BATCH] for first in range(0, len(ordered), BATCH)]
        return self._random.sample(batches, len(batches))

    def _loss(self, batch: list[Example]) -> torch.Tensor:
        tokens = [torch.from_numpy(self._pretrained.embed(bare(example.text))) for example in batch]
        padded = torch.nn.utils.rnn.pad_sequence(tokens, batch_first=True).bfloat16()
        is_real = torch.arange(padded.shape[1]) < torch.tensor([len(own) for own in tokens])[:, None]
        vectors = (self._encode(padded, is_real).float() * is_real[..., None]).sum(1) / is_real.sum(1, keepdim=True)
        vectors = functional.pad(functional.dropout(vectors, 0.1), (0, 1), value=1)
        loss = torch.zeros(())
        for name, choices in READINGS.items():
            allowed = torch.tensor([[choice in e.allowed.get(name, choices) for choice in choices] for e in batch])
            odds = (vectors @ self._tuned[name]).log_softmax(1)
            misses = -odds.masked_fill(~allowed, -1e4).logsumexp(1) - SMOOTHING * odds.mean(1) * (allowed.sum(1) == 1)
            loss = loss + IMPORTANCE[name] * misses.mean()
        return loss

    def _encode(self, x: torch.Tensor, is_real: torch.Tensor) -> torch.Tensor:
        x = self._normalise(functional.dropout(x, 0.05), "embeddings.LayerNorm")
        for name in (f"encoder.layer.{index}" for index in range(LAYERS)):
            parts = [self._linear(x, f"{name}.attention.self.{part}") for part in ("query", "key", "value")]
            heads = [part.unflatten(2, (HEADS, -1)).transpose(1, 2).float() for part in parts]
            mixed = functional.scaled_dot_product_attention(*heads, attn_mask=is_real[:, None, None])
            mixed = self._linear(mixed.transpose(1, 2).flatten(2).bfloat16(), f"{name}.attention.output.dense")
            x = self._normalise(x + mixed, f"{name}.attention.output.LayerNorm")
            wide = functional.gelu(self._linear(x, f"{name}.intermediate.dense"))
            x = self._normalise(x + self._linear(wide, f"{name}.output.dense"), f"{name}.output.LayerNorm")
        return x

    def _linear(self, x: torch.Tensor, name: str) -> torch.Tensor:
        y = functional.linear(x, self._fixed[f"{name}.weight"], self._fixed[f"{name}.bias"])
        if f"{name}.up" not in self._tuned:
            return y
        narrow = functional.linear(x, self._tuned[f"{name}.down"].bfloat16())
        return y + functional.linear(GAIN * narrow, self._tuned[f"{name}.up"].bfloat16())

    def _normalise(self, x: torch.Tensor, name: str) -> torch.Tensor:
        return functional.layer_norm(x, (WIDTH,), self._fixed[f"{name}.weight"], self._fixed[f"{name}.bias"], EPSILON)
