"""What the stages may ask of a model, one small interface a job. Only loading.py says which model does each.

Pictures are RGB bytes (height, width, 3), boxes are pixels as x0, y0, x1, y1, and sound is mono at 16 kHz.
Any number of threads may call a model at once.
"""

from collections.abc import Sequence
from typing import Protocol

import numpy as np

from worker.models.pose import Pose
from worker.models.seated import SeatedPoses
from worker.models.words import Word


class PeopleDetector(Protocol):
    def plan_tiles(self, *pictures: np.ndarray) -> list[np.ndarray]:
        """How closely to search the pictures of this room."""

    def find(self, picture: np.ndarray, tiles: list[np.ndarray]) -> np.ndarray:
        """Boxes (people, 4)."""

    def find_within(
        self, picture: np.ndarray, area: np.ndarray, pixels: int = ..., min_score: float = ...
    ) -> np.ndarray:
        """The people in one box of the picture, which is searched at about so many pixels."""


class PoseEstimator(Protocol):
    def read(self, picture: np.ndarray, box: np.ndarray) -> Pose:
        """The person whose upper body fills the box."""

    def read_region(self, picture: np.ndarray, region: np.ndarray, kept: np.ndarray) -> Pose:
        """The person in a `Pose.next_region`, ignoring what lies outside the `kept` box."""


class SeatedPoseEstimator(Protocol):
    def read(self, picture: np.ndarray, boxes: np.ndarray) -> SeatedPoses:
        """The people whose upper bodies fill the boxes (people, 4)."""


class HeadEncoder(Protocol):
    def read(self, picture: np.ndarray, heads: np.ndarray, sides: np.ndarray) -> np.ndarray:
        """Features (heads, channels) of the square with each centre and side, which say how the head is turned."""


class PatchEncoder(Protocol):
    def read(self, pictures: list[np.ndarray]) -> np.ndarray:
        """Features (pictures, rows, columns, channels) that say what each patch of some small pictures shows."""


class TextRecogniser(Protocol):
    def read(self, picture: np.ndarray) -> list[tuple[str, np.ndarray]]:
        """The printed lines from the top down, each with its four corners."""


class VoiceSegmenter(Protocol):
    def __call__(self, sound: np.ndarray) -> np.ndarray:
        """Probabilities (steps, classes) of who speaks, in one window of sound."""

    def second_opinion(self, sound: np.ndarray) -> np.ndarray:
        """The probability of speech at each step, from an independent detector."""


class VoiceEncoder(Protocol):
    frame_ms: int

    def states(self, sound: np.ndarray) -> np.ndarray:
        """Vectors (frames, width) whose mean depends on the speaker, for up to 40 s."""

    def differences(self, sound: np.ndarray, reference: np.ndarray) -> np.ndarray:
        """For sound of any length: each frame's state less the reference's mean, in the reference's spreads."""


class LanguageDetector(Protocol):
    def __call__(self, speech: np.ndarray) -> dict[str, float]:
        """The probability of each language's code, from a few seconds."""


class WordRecogniser(Protocol):
    def words(self, sound: np.ndarray, speech: np.ndarray, language: str) -> list[Word]:
        """`speech` says of each step whether a detector heard a voice in it. A recogniser may know better."""


class SentenceEmbedder(Protocol):
    def __call__(self, texts: Sequence[str]) -> np.ndarray:
        """Vectors (texts, width) that say what each sentence does."""
