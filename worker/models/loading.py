"""The models of one process, each loaded on first use."""

import gc
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from typing import TypeVar

import cv2
from threadpoolctl import threadpool_limits

from app.settings import Settings
from worker.models import interfaces
from worker.models.catalogue import LANGUAGE_DETECTOR, PARAKEET, WHISPERS, recogniser_for, starting_models
from worker.models.dino import PatchReader
from worker.models.face import FaceReader
from worker.models.files import Model, fetch_models
from worker.models.memory import return_freed_memory
from worker.models.parakeet.models import ParakeetRecogniser, ParakeetVoiceEncoder
from worker.models.parallel import map_on_threads
from worker.models.people import PeopleFinder
from worker.models.pose import PoseReader
from worker.models.recent_vectors import RecentVectors
from worker.models.seated import SeatedReader
from worker.models.sentences import SentenceEncoder
from worker.models.text import TextReader
from worker.models.voices import VoiceFinder
from worker.models.whisper import WhisperLanguageDetector, WhisperRecogniser

OF_PICTURE = ("people", "pose", "seated", "face", "patches", "text")
OF_SOUND = ("voices", "voice_encoder", "languages")
Item = TypeVar("Item")
Outcome = TypeVar("Outcome")


class ModelNeeded(Exception):
    """A model that is fetched at its first use is not there yet. The work can be done again once it is."""

    def __init__(self, name: str) -> None:
        super().__init__(f"{name} has not been fetched")
        self.name = name


def ask_for(model: Model) -> bool:
    raise ModelNeeded(model.name)


class Models:
    def __init__(self, settings: Settings, threads: int | None = None) -> None:
        self.folder, self.threads = settings.models, threads or settings.cores
        self._speech_model = settings.speech_model
        self._recogniser: tuple[str, interfaces.WordRecogniser] | None = None
        # Fetches a missing model and says whether that worked, or raises ModelNeeded to have it fetched.
        self.on_missing: Callable[[Model], bool] = ask_for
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

    @cached_property
    def patches(self) -> interfaces.PatchEncoder:
        return PatchReader(self.folder, self.threads)

    @cached_property
    def text(self) -> interfaces.TextRecogniser:
        return TextReader(self.threads)

    @cached_property
    def voices(self) -> interfaces.VoiceSegmenter:
        return VoiceFinder(self.folder, self.threads)

    @cached_property
    def voice_encoder(self) -> interfaces.VoiceEncoder:
        return ParakeetVoiceEncoder(self.folder / PARAKEET.name, self.threads)

    @cached_property
    def languages(self) -> interfaces.LanguageDetector:
        return WhisperLanguageDetector(self.folder / LANGUAGE_DETECTOR.name, self.threads)

    def recogniser_name(self, language: str) -> str:
        return recogniser_for(language, self._speech_model).name

    def words(self, language: str) -> interfaces.WordRecogniser | None:
        """None if the language's model is not there and cannot be fetched."""
        model = recogniser_for(language, self._speech_model)
        with self._loading:  # so large a model is held once, and one at a time
            if self._recogniser is None or self._recogniser[0] != model.name:
                self._recogniser = None  # frees it before the next is converted or loaded
                if not (self.folder / model.name).is_dir() and not self.on_missing(model):
                    return None
                kind = ParakeetRecogniser if model is PARAKEET else WhisperRecogniser
                self._recogniser = model.name, kind(self.folder / model.name, self.threads)
            return self._recogniser[1]

    @cached_property
    def sentences(self) -> interfaces.SentenceEmbedder:
        return RecentVectors(SentenceEncoder(self.folder, self.threads))

    def make_room(self, for_picture: bool) -> None:
        """Frees the models of the sound, or those of the picture. Together they take a gigabyte more."""
        self._free(OF_SOUND if for_picture else OF_PICTURE, with_recogniser=for_picture)

    def make_room_for_labelling(self) -> None:
        self._free((*OF_SOUND, *OF_PICTURE), with_recogniser=True)

    def _free(self, names: Iterable[str], with_recogniser: bool) -> None:
        with self._loading:
            held = vars(self).keys() & names
            for name in held:
                delattr(self, name)
            if with_recogniser:
                self._recogniser = None
            if held:
                gc.collect()
                return_freed_memory()

    def fetch(self) -> "Models":
        fetch_models(self.folder, starting_models(self._speech_model))
        return self

    def fetch_one(self, name: str, on_progress: Callable[[float], None]) -> None:
        """Raises ModelUnavailable."""
        self._recogniser = None  # converting needs its memory
        wanted = [model for model in WHISPERS.values() if model.name == name]
        fetch_models(self.folder, wanted, lambda _name, done: on_progress(done))

    def together(self, first: Callable[[], Item], second: Callable[[], Outcome]) -> tuple[Item, Outcome]:
        if self.threads == 1:
            return first(), second()
        with ThreadPoolExecutor(1) as pool:
            other = pool.submit(second)
            return first(), other.result()

    def map(self, function: Callable[[Item], Outcome], items: Iterable[Item]) -> list[Outcome]:
        """`function` of each item on this process's threads, holding only a few items at a time."""
        return map_on_threads(function, items, self.threads)
