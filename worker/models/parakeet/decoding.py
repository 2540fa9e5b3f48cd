"""Greedy decoding of a token-and-duration transducer (Xu et al., 2023): encoder frames to timed words."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from safetensors.numpy import load_file
from scipy.special import expit

from worker.models.parakeet.layout import DECODER, FRAME_MS, VOCABULARY
from worker.models.words import Word

BLANK = 8192  # the last token. The outputs after it are the durations, of 0 to 4 frames
LSTM_LAYERS = 2
MAX_TOKENS_A_FRAME = 10
WORD_START = "\N{LOWER ONE EIGHTH BLOCK}"
State = list[tuple[np.ndarray, np.ndarray]]  # each LSTM layer's output and cell


class Token(NamedTuple):
    frame: int
    duration: int  # frames
    text: str
    probability: float


class Decoder:
    def __init__(self, folder: Path) -> None:
        self._weights = load_file(folder / DECODER)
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
        zeros = np.zeros(frames.shape[1], np.float32)
        prediction, state = self._predict(BLANK, [(zeros, zeros)] * LSTM_LAYERS)
        frame = tokens_here = 0
        while frame < len(frames):
            scores = self._linear(np.maximum(frames[frame] + prediction, 0), "joint.head")
            token_scores, duration = scores[: BLANK + 1], int(scores[BLANK + 1 :].argmax())
            if (best := int(token_scores.argmax())) != BLANK:
                probability = 1 / np.exp(token_scores - token_scores[best]).sum()
                yield Token(frame, duration, self._vocabulary[best], float(probability))
                prediction, state = self._predict(best, state)
                tokens_here += 1
            if duration or best == BLANK or tokens_here == MAX_TOKENS_A_FRAME:
                frame, tokens_here = frame + max(duration, 1), 0

    def _predict(self, token: int, state: State) -> tuple[np.ndarray, State]:
        """What the tokens so far lead the model to expect."""
        x = self._weights["decoder.embedding.weight"][token]
        following = []
        for layer, (output, cell) in enumerate(state):
            from_input, from_output = (
                self._weights[f"decoder.lstm.weight_{way}_l{layer}"] @ vector
                + self._weights[f"decoder.lstm.bias_{way}_l{layer}"]
                for way, vector in (("ih", x), ("hh", output))
            )
            admit, keep, candidate, show = (from_input + from_output).reshape(4, -1)
            cell = expit(keep) * cell + expit(admit) * np.tanh(candidate)
            x = expit(show) * np.tanh(cell)
            following.append((x, cell))
        return self._linear(x, "decoder.decoder_projector"), following

    def _linear(self, x: np.ndarray, name: str) -> np.ndarray:
        return self._weights[f"{name}.weight"] @ x + self._weights[f"{name}.bias"]


def _word(tokens: list[Token]) -> Word | None:
    """Punctuation may be written long after its word was said, so only letters and digits time it."""
    spoken = [token for token in tokens if any(letter.isalnum() for letter in token.text)]
    if not spoken:
        return None
    text = "".join(token.text for token in tokens).replace(WORD_START, " ")
    end = spoken[-1].frame + max(spoken[-1].duration, 1)
    probability = float(np.mean([token.probability for token in spoken]))
    return Word(spoken[0].frame * FRAME_MS, end * FRAME_MS, text, probability)
