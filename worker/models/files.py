"""Fetches each model once, and checks it."""

import hashlib
import shutil
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

SEAL = "sha256"  # the file that holds a converted model's checksum


class ModelUnavailable(Exception):
    """A model is missing and could not be fetched."""


@dataclass(frozen=True)
class HubFile:
    repository: str
    revision: str
    path: str = "model.safetensors"

    def download(self, scratch: Path) -> Path:
        from huggingface_hub import hf_hub_download

        return Path(hf_hub_download(self.repository, self.path, revision=self.revision, local_dir=scratch))


@dataclass(frozen=True)
class MediaPipeFile:
    """A model in the last MediaPipe wheel that carries them. The wheel is unpacked, never installed."""

    member: str

    def download(self, scratch: Path) -> Path:
        if not any(scratch.glob("mediapipe-*.whl")):
            command = [sys.executable, "-m", "pip", "download", "mediapipe==0.10.21", "--no-deps"]
            any_machine = ["--only-binary=:all:", "--platform=manylinux_2_28_x86_64", "--python-version=3.11"]
            options = ["--disable-pip-version-check", "--dest", str(scratch)]
            # pip draws its progress bar on standard output, which is left to it.
            result = subprocess.run([*command, *any_machine, *options], stderr=subprocess.PIPE, text=True, check=False)
            if result.returncode:
                raise OSError(result.stderr.strip().rpartition("\n")[2])
        with zipfile.ZipFile(next(scratch.glob("mediapipe-*.whl"))) as wheel:
            return Path(wheel.extract(f"mediapipe/modules/{self.member}", scratch))


@dataclass(frozen=True)
class ModelFile:
    name: str
    source: HubFile | MediaPipeFile
    sha256: str

    def is_intact(self, path: Path) -> bool:
        return path.is_file() and _checksum([path]) == self.sha256

    def fetch(self, scratch: Path) -> Path:
        try:
            path = self.source.download(scratch)
        except Exception as error:  # the hub's client raises its HTTP library's errors as well as its own
            cause = str(error).partition("\n")[0]
            raise ModelUnavailable(f"Could not download {self.name} into {scratch.parent}: {cause}") from error
        if not self.is_intact(path):
            raise ModelUnavailable(f"The download of {self.name} does not match its checksum.")
        return path


@dataclass(frozen=True)
class WhisperFolder:
    """A folder for CTranslate2, made from the maker's files. It is a quarter of their size, and they are not kept."""

    name: str
    repository: str
    revision: str
    sha256: dict[str, str]  # of the maker's files

    def is_intact(self, path: Path) -> bool:
        return (path / SEAL).is_file() and (path / SEAL).read_text() == _seal(path)

    def fetch(self, scratch: Path) -> Path:
        from worker.models.conversion import convert_whisper

        for name, sha256 in self.sha256.items():
            ModelFile(f"{self.name}/{name}", HubFile(self.repository, self.revision, name), sha256).fetch(scratch)
        target = scratch / self.name
        convert_whisper(scratch, target)
        (target / SEAL).write_text(_seal(target))
        return target


def fetch_models(
    folder: Path, models: Sequence[ModelFile | WhisperFolder], on_download: Callable[[str], None] = lambda name: None
) -> None:
    """Download what `folder` lacks and check every file. A complete folder needs no network and may be read-only."""
    if all(model.is_intact(folder / model.name) for model in models):
        return
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / ".lock"), tempfile.TemporaryDirectory(dir=folder) as scratch:
        for model in models:
            if not model.is_intact(target := folder / model.name):
                on_download(model.name)
                fetched = model.fetch(Path(scratch))
                shutil.rmtree(target, ignore_errors=True)
                fetched.replace(target)


def _seal(folder: Path) -> str:
    return _checksum(sorted(path for path in folder.iterdir() if path.suffix in (".bin", ".json")))


def _checksum(paths: list[Path]) -> str:
    digest = hashlib.sha256()
    for path in paths:
        with path.open("rb") as file:
            hashlib.file_digest(file, lambda: digest)
    return digest.hexdigest()
