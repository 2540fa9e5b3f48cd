"""Fetches each model once, converts it if need be, and checks it."""

import hashlib
import shutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from filelock import FileLock

from worker.models.downloads import DownloadFailed, HubFile, MediaPipeFile, OnProgress
from worker.models.stamps import is_stamped, save_stamp, stamp_of

SEAL = "sha256"  # the file that holds a converted model's checksum
DOWNLOADS = ".downloads"  # the folder in which unfinished ones wait for the next try
MEDIAPIPE = "mediapipe"  # its wheel holds two models
SEALED = (".bin", ".json", ".xml", ".safetensors")
DOWNLOAD_SHARE = 0.9  # of fetching a model that is then converted


class ModelUnavailable(Exception):
    """A model is missing and could not be fetched."""


@dataclass(frozen=True)
class ModelFile:
    name: str
    source: HubFile | MediaPipeFile
    sha256: str

    def is_intact(self, path: Path) -> bool:
        return path.is_file() and _checksum([path]) == self.sha256

    def fetch(self, scratch: Path, on_progress: OnProgress) -> Path:
        try:
            path = self.source.download(scratch, on_progress)
        except DownloadFailed as error:
            raise ModelUnavailable(f"Could not download {self.name}: {error}") from error
        if not self.is_intact(path):
            path.unlink()  # or the next try would go on from its end
            raise ModelUnavailable(f"The download of {self.name} does not match its checksum.")
        return path


@dataclass(frozen=True, eq=False)
class ConvertedModel:
    """A folder with 8-bit weights, made from the maker's files. Those are not kept."""

    name: str
    repository: str
    revision: str
    sha256: dict[str, str]  # of the maker's files, the largest first
    convert: Callable[[Path, Path], None]  # from their folder into a new one

    def is_intact(self, path: Path) -> bool:
        return (path / SEAL).is_file() and (path / SEAL).read_text() == _seal(path)

    def fetch(self, scratch: Path, on_progress: OnProgress) -> Path:
        weights, *small_files = (
            ModelFile(f"{self.name}/{name}", HubFile(self.repository, self.revision, name), sha256)
            for name, sha256 in self.sha256.items()
        )
        weights.fetch(scratch, lambda done: on_progress(DOWNLOAD_SHARE * done))
        for file in small_files:
            file.fetch(scratch, lambda done: None)
        target = scratch / self.name
        shutil.rmtree(target, ignore_errors=True)  # of a conversion that was interrupted
        self.convert(scratch, target)
        (target / SEAL).write_text(_seal(target))
        return target


Model = ModelFile | ConvertedModel


def fetch_models(
    folder: Path, models: Sequence[Model], on_progress: Callable[[str, float], None] = lambda name, done: None
) -> None:
    """Downloads what `folder` lacks or has damaged. A complete folder needs no network and may be read-only."""
    if not (lacking := [model for model in models if not _is_usable(model, folder / model.name)]):
        return
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / ".lock"):
        for model in lacking:
            if not model.is_intact(folder / model.name):  # another process may have fetched it meanwhile
                _fetch(model, folder, partial(on_progress, model.name))
        shutil.rmtree(folder / DOWNLOADS / MEDIAPIPE, ignore_errors=True)


def _is_usable(model: Model, path: Path) -> bool:
    stamp = stamp_of(path, expected=str(model.sha256))
    if is_stamped(path, stamp):
        return True
    if is_intact := model.is_intact(path):
        save_stamp(path, stamp)
    return is_intact


def _fetch(model: Model, folder: Path, on_progress: OnProgress) -> None:
    shares_wheel = isinstance(model, ModelFile) and isinstance(model.source, MediaPipeFile)
    scratch = folder / DOWNLOADS / (MEDIAPIPE if shares_wheel else model.name)
    scratch.mkdir(parents=True, exist_ok=True)
    on_progress(0)
    fetched = model.fetch(scratch, on_progress)
    shutil.rmtree(folder / model.name, ignore_errors=True)
    fetched.replace(folder / model.name)
    if not shares_wheel:
        shutil.rmtree(scratch)
    on_progress(1)


def _seal(folder: Path) -> str:
    return _checksum(sorted(path for path in folder.iterdir() if path.suffix in SEALED))


def _checksum(paths: list[Path]) -> str:
    digest = hashlib.sha256()
    for path in paths:
        with path.open("rb") as file:
            hashlib.file_digest(file, lambda: digest)
    return digest.hexdigest()
