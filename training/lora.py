"""Low-rank adaptation (LoRA) of the sentence encoder, with PyTorch, which the product itself does without."""

import random
from collections.abc import Sequence

import numpy as np
import torch
from rich.progress import track
from torch.nn import functional

from app.timeline.sentences import bare
from training.sentence_examples import SentenceExample
from worker.models.sentences import EPSILON, HEADS, LAYERS, WIDTH, Pretrained
from worker.stages.coding.sentence_acts import READINGS

RANK = 8
SCALE = 2  # of each low-rank change: LoRA's alpha over its rank
FIRST_ADAPTED_LAYER = 2
ADAPTED_PARTS = (
    "attention.self.query",
    "attention.self.value",
    "attention.output.dense",
    "intermediate.dense",
    "output.dense",
)

BATCH_SENTENCES = 48
LENGTH_JITTER = 2  # tokens added at random before sorting by length, so that batches differ between epochs
WEIGHT_DECAY = 0.05
WARM_UP_SHARE = 0.08  # of the steps
MAX_GRADIENT_NORM = 1
EMBEDDING_DROPOUT, POOLED_DROPOUT = 0.05, 0.1
HEAD_LOSS_WEIGHTS = {"teacher": 1.0, "student": 1.0, "within": 0.3, "opens": 0.7}
LABEL_SMOOTHING = 0.03
IMPOSSIBLE = -1e4  # a log probability that masks a choice, and keeps gradients finite


class LoraTuner:
    """Tunes low-rank changes to the frozen encoder, and one linear head for each of READINGS."""

    def __init__(self, pretrained: Pretrained) -> None:
        torch.manual_seed(0)
        self._pretrained, self._random = pretrained, random.Random(0)
        self._frozen = {
            name: torch.from_numpy(array).bfloat16() for name, array in pretrained.weights.items() if array.ndim
        }
        self._heads = {name: torch.zeros(WIDTH + 1, len(choices)) for name, choices in READINGS.items()}
        self._adapters = {}
        for layer in range(FIRST_ADAPTED_LAYER, LAYERS):
            for part in ADAPTED_PARTS:
                name = f"encoder.layer.{layer}.{part}"
                outputs, inputs = self._frozen[f"{name}.weight"].shape
                # The variance of PyTorch's own linear layers. With `up` at zero, tuning starts from no change.
                self._adapters[f"{name}.down"] = torch.randn(RANK, inputs) / (3 * inputs) ** 0.5
                self._adapters[f"{name}.up"] = torch.zeros(outputs, RANK)
        self._parameters = [tensor.requires_grad_() for tensor in (self._heads | self._adapters).values()]

    def train(self, epochs: Sequence[Sequence[SentenceExample]], peak_learning_rate: float) -> None:
        """Goes on from the present weights, with one cycle of the learning rate over all the epochs."""
        batches = [batch for examples in epochs for batch in self._batches(examples)]
        optimiser = torch.optim.AdamW(self._parameters, weight_decay=WEIGHT_DECAY, fused=True)
        schedule = torch.optim.lr_scheduler.OneCycleLR(
            optimiser, peak_learning_rate, len(batches), pct_start=WARM_UP_SHARE, anneal_strategy="linear"
        )
        for batch in track(batches, "Tuning"):
            self._loss(batch).backward()
            torch.nn.utils.clip_grad_norm_(self._parameters, MAX_GRADIENT_NORM)
            optimiser.step()
            schedule.step()
            optimiser.zero_grad()

    def encoder_changes(self) -> dict[str, np.ndarray]:
        """The two factors of each change, with SCALE shared out between them."""
        return {
            name: (factor.detach().numpy() * SCALE**0.5).astype(np.float16) for name, factor in self._adapters.items()
        }

    def heads(self) -> dict[str, np.ndarray]:
        """Weights (WIDTH + 1, choices) with the biases in the last row."""
        return {name: weights.detach().numpy().copy() for name, weights in self._heads.items()}

    def _batches(self, examples: Sequence[SentenceExample]) -> list[list[SentenceExample]]:
        """In random order, each of sentences about as long as one another, which saves padding."""

        def jittered_length(example: SentenceExample) -> float:
            return len(self._pretrained.embed(bare(example.text))) + LENGTH_JITTER * self._random.random()

        ordered = sorted(examples, key=jittered_length)
        batches = [ordered[first : first + BATCH_SENTENCES] for first in range(0, len(ordered), BATCH_SENTENCES)]
        return self._random.sample(batches, len(batches))

    def _loss(self, batch: list[SentenceExample]) -> torch.Tensor:
        """Cross-entropy with partial labels: a head is right as far as it favours any allowed choice."""
        vectors = functional.dropout(self._sentence_vectors(batch), POOLED_DROPOUT)
        with_bias = functional.pad(vectors, (0, 1), value=1)
        loss = torch.zeros(())
        for name, choices in READINGS.items():
            allowed = [example.allowed.get(name, choices) for example in batch]
            is_allowed = torch.tensor([[choice in right for choice in choices] for right in allowed])
            log_probabilities = (with_bias @ self._heads[name]).log_softmax(1)
            cross_entropy = -log_probabilities.masked_fill(~is_allowed, IMPOSSIBLE).logsumexp(1)
            has_one_answer = is_allowed.sum(1) == 1
            smoothing = torch.where(has_one_answer, LABEL_SMOOTHING * log_probabilities.mean(1), 0)
            loss = loss + HEAD_LOSS_WEIGHTS[name] * (cross_entropy - smoothing).mean()
        return loss

    def _sentence_vectors(self, batch: list[SentenceExample]) -> torch.Tensor:
        """(sentences, WIDTH): the mean of each one's encoded tokens."""
        embedded = [torch.from_numpy(self._pretrained.embed(bare(example.text))) for example in batch]
        padded = torch.nn.utils.rnn.pad_sequence(embedded, batch_first=True).bfloat16()
        lengths = torch.tensor([len(sentence) for sentence in embedded])[:, None]
        is_token = torch.arange(padded.shape[1]) < lengths
        return (self._encode(padded, is_token).float() * is_token[..., None]).sum(1) / lengths

    def _encode(self, hidden: torch.Tensor, is_token: torch.Tensor) -> torch.Tensor:
        """BERT's layers over embeddings (sentences, tokens, WIDTH). `is_token` is false for padding."""
        hidden = self._layer_norm(functional.dropout(hidden, EMBEDDING_DROPOUT), "embeddings.LayerNorm")
        for index in range(LAYERS):
            layer = f"encoder.layer.{index}"
            attended = self._attention(hidden, is_token, f"{layer}.attention")
            hidden = self._layer_norm(hidden + attended, f"{layer}.attention.output.LayerNorm")
            expanded = functional.gelu(self._linear(hidden, f"{layer}.intermediate.dense"))
            fed_forward = self._linear(expanded, f"{layer}.output.dense")
            hidden = self._layer_norm(hidden + fed_forward, f"{layer}.output.LayerNorm")
        return hidden

    def _attention(self, hidden: torch.Tensor, is_token: torch.Tensor, name: str) -> torch.Tensor:
        projections = [self._linear(hidden, f"{name}.self.{part}") for part in ("query", "key", "value")]
        by_head = [projection.unflatten(2, (HEADS, -1)).transpose(1, 2).float() for projection in projections]
        attended = functional.scaled_dot_product_attention(*by_head, attn_mask=is_token[:, None, None])
        return self._linear(attended.transpose(1, 2).flatten(2).bfloat16(), f"{name}.output.dense")

    def _linear(self, inputs: torch.Tensor, name: str) -> torch.Tensor:
        outputs = functional.linear(inputs, self._frozen[f"{name}.weight"], self._frozen[f"{name}.bias"])
        if f"{name}.up" not in self._adapters:
            return outputs
        low_rank = functional.linear(inputs, self._adapters[f"{name}.down"].bfloat16())
        return outputs + functional.linear(SCALE * low_rank, self._adapters[f"{name}.up"].bfloat16())

    def _layer_norm(self, inputs: torch.Tensor, name: str) -> torch.Tensor:
        weight, bias = self._frozen[f"{name}.weight"], self._frozen[f"{name}.bias"]
        return functional.layer_norm(inputs, (WIDTH,), weight, bias, EPSILON)
