"""Greedy decoding of a token-and-duration transducer (Xu et al., 2023): encoder frames to timed words."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import openvino as ov
import openvino.opset13 as op

from worker.models.layers import times_8_bit
from worker.models.parakeet.layout import DECODER, FRAME_MS, VOCABULARY
from worker.models.runtime import Network
from worker.models.tensors import Tensors
from worker.models.words import Word

BLANK = 8192  # the last token. The outputs after it are the durations, of 0 to 4 frames
LSTM_LAYERS, WIDTH = 2, 640
MAX_TOKENS_A_FRAME = 10
WORD_START = "\N{LOWER ONE EIGHTH BLOCK}"
STATE_SHAPE = [2 * LSTM_LAYERS, WIDTH]  # each LSTM layer's output and cell


class Token(NamedTuple):
    frame: int
    duration: int  # frames
    text: str
    probability: float


class Decoder:
    def __init__(self, folder: Path, threads: int) -> None:
        weights = Tensors(folder / DECODER)
        self._embeddings = weights["decoder.embedding.weight"]
        self._predictor = Network(_build_predictor(weights), threads, is_precise=True)
        self._joint = Network(_build_joint(weights), threads, is_precise=True)
        self._vocabulary: list[str] = json.loads((folder / VOCABULARY).read_bytes())

    def words(self, frames: np.ndarray) -> list[Word]:
        """From the encoder's output (frames, width). Punctuation joins the word before it."""
        spelled: list[list[Token]] = []
        for token in self._tokens(frames):
            if token.text.startswith("<"):  # a control token, or a letter that it does not know
                continue
            if token.text.startswith(WORD_START) or not spelled:
                spelled.append([])
            spelled[-1].append(token)
        return [word for tokens in spelled if (word := _word(tokens))]

    def _tokens(self, frames: np.ndarray) -> Iterator[Token]:
        prediction, state = self._predict(BLANK, np.zeros(STATE_SHAPE, np.float32))
        frame = tokens_here = 0
        while frame < len(frames):
            scores = self._joint(frames[frame] + prediction)[0][0]
            token_scores, duration = scores[: BLANK + 1], int(scores[BLANK + 1 :].argmax())
            if (best := int(token_scores.argmax())) != BLANK:
                probability = 1 / np.exp(token_scores - token_scores[best]).sum()
                yield Token(frame, duration, self._vocabulary[best], float(probability))
                prediction, state = self._predict(best, state)
                tokens_here += 1
            if duration or best == BLANK or tokens_here == MAX_TOKENS_A_FRAME:
                frame, tokens_here = frame + max(duration, 1), 0

    def _predict(self, token: int, state: np.ndarray) -> tuple[np.ndarray, ...]:
        """What the tokens so far lead the model to expect, and its next state."""
        return self._predictor(self._embeddings[token : token + 1], state)


def _build_predictor(weights: Tensors) -> ov.Model:
    embedding = x = op.parameter([1, WIDTH], np.float32)
    state = op.parameter(STATE_SHAPE, np.float32)
    rows, following = op.split(state, 0, 2 * LSTM_LAYERS).outputs(), []
    for layer, (output, cell) in enumerate(zip(rows[::2], rows[1::2], strict=True)):
        from_input = _linear(x, weights, f"decoder.lstm.{{}}_ih_l{layer}")
        from_output = _linear(output, weights, f"decoder.lstm.{{}}_hh_l{layer}")
        admit, keep, candidate, show = op.split(op.add(from_input, from_output), 1, 4).outputs()
        new_cell = op.add(op.multiply(op.sigmoid(keep), cell), op.multiply(op.sigmoid(admit), op.tanh(candidate)))
        x = op.multiply(op.sigmoid(show), op.tanh(new_cell))
        following += [x, new_cell]
    prediction = _linear(x, weights, "decoder.decoder_projector.{}")
    return ov.Model([prediction, op.concat(following, 0)], [embedding, state])


def _build_joint(weights: Tensors) -> ov.Model:
    """From the sum of a frame and a prediction to the scores of the tokens and durations."""
    total = op.parameter([1, WIDTH], np.float32)
    return ov.Model([_linear(op.relu(total), weights, "joint.head.{}")], [total])


def _linear(x: ov.Node, weights: Tensors, name_form: str) -> ov.Node:
    """Every token reads all of these weights. In 8 bits they fit the processor's cache."""
    return op.add(times_8_bit(x, weights[name_form.format("weight")]), weights[name_form.format("bias")])


def _word(tokens: list[Token]) -> Word | None:
    """Punctuation may be written long after its word was said, so only letters and digits time it."""
    spoken = [token for token in tokens if any(letter.isalnum() for letter in token.text)]
    if not spoken:
        return None
    text = "".join(token.text for token in tokens).replace(WORD_START, " ")
    end = spoken[-1].frame + max(spoken[-1].duration, 1)
    probability = float(np.mean([token.probability for token in spoken]))
    return Word(spoken[0].frame * FRAME_MS, end * FRAME_MS, text, probability)
