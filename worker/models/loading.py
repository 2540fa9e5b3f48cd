"""The models of one process, each loaded on first use."""

import threading
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from itertools import islice
from typing import TypeVar

import cv2
from threadpoolctl import threadpool_limits

from app.settings import Settings
from worker.models import interfaces
from worker.models.catalogue import needed_models, whispers
from worker.models.face import FaceReader
from worker.models.files import fetch_models
from worker.models.people import PeopleFinder
from worker.models.pose import PoseReader
from worker.models.seated import SeatedReader
from worker.models.sentences import SentenceEncoder
from worker.models.text import TextReader
from worker.models.voices import VoiceFinder
from worker.models.words import Recogniser

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")


class Models:
    def __init__(self, settings: Settings, threads: int | None = None) -> None:
        self.folder, self.threads = settings.models, threads or settings.cores
        self._speech_model = settings.speech_model
        self._recogniser: tuple[str, Recogniser] | None = None
        self._loading = threading.Lock()
        # Their own thread pools spin on arrays this small, and cost more than they save.
        cv2.setNumThreads(0)
        threadpool_limits(1)

    @cached_property
    def people(self) -> interfaces.PeopleDetector:
        return PeopleFinder(self.folder, self.threads)

    @cached_property
    def pose(self) -> interfaces.PoseEstimator:
        return PoseReader(self.folder, self.threads)

    @cached_property
    def seated(self) -> interfaces.SeatedPoseEstimator:
        return SeatedReader(self.folder, self.threads)

    @cached_property
    def face(self) -> interfaces.HeadEncoder:
        return FaceReader(self.folder, self.threads)

    def new_text_reader(self) -> interfaces.TextRecogniser:
        """Not kept, since it holds 200 MB and is needed for a few seconds of each piece."""
        return TextReader()

    @cached_property
    def voices(self) -> interfaces.VoiceSegmenter:
        return VoiceFinder(self.folder, self.threads)

    def words(self, is_hard: bool) -> interfaces.WordRecogniser:
        name = whispers(self._speech_model)[-1 if is_hard else 0].name
        with self._loading:  # so large a model is held once, and one at a time
            if self._recogniser is None or self._recogniser[0] != name:
                self._recogniser = None  # frees it before the next is loaded
                self._recogniser = name, Recogniser(self.folder / name, self.threads)
            return self._recogniser[1]

    @cached_property
    def sentences(self) -> interfaces.SentenceEmbedder:
        return SentenceEncoder(self.folder, self.threads)

    def fetch(self, on_download: Callable[[str], None] = lambda name: None) -> "Models":
        fetch_models(self.folder, needed_models(self._speech_model), on_download)
        return self

    def together(self, first: Callable[[], Item], second: Callable[[], Outcome]) -> tuple[Item, Outcome]:
        if self.threads == 1:
            return first(), second()
        with ThreadPoolExecutor(1) as pool:
            other = pool.submit(second)
            return first(), other.result()

    def map(self, function: Callable[[Item], Outcome], items: Iterable[Item]) -> list[Outcome]:
        """`function` of each item on this process's threads, holding only a few items at a time."""
        outcomes: list[Outcome] = []
        remaining = iter(items)
        with ThreadPoolExecutor(self.threads) as pool:
            while batch := list(islice(remaining, 2 * self.threads)):
                outcomes += pool.map(function, batch)
        return outcomes
