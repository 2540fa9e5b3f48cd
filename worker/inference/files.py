"""The model files: where they come from, and fetching each one once."""

import hashlib
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock


class ModelUnavailable(Exception):
    """A model is missing and could not be fetched."""


@dataclass(frozen=True)
class HubFile:
    repository: str
    revision: str

    def download(self, scratch: Path) -> Path:
        from huggingface_hub import hf_hub_download

        return Path(hf_hub_download(self.repository, "model.safetensors", revision=self.revision, local_dir=scratch))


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


PEOPLE = ModelFile(
    "detr-resnet-50.safetensors",
    HubFile("facebook/detr-resnet-50", "1d5f47bd3bdd2c4bbfa585418ffe6da5028b4c0b"),
    "830f5e2eeaada8c8c8281779dcc8ab12833972eb8514ed0a35be6c1d4420ad81",
)
POSE = ModelFile(
    "pose_landmark_full.tflite",
    MediaPipeFile("pose_landmark/pose_landmark_full.tflite"),
    "e9a5c5cb17f736fafd4c2ec1da3b3d331d6edbe8a0d32395855aeb2cdfd64b9f",
)
FACE = ModelFile(
    "face_detection_short_range.tflite",
    MediaPipeFile("face_detection/face_detection_short_range.tflite"),
    "bbff11cebd1eb27a1e004cae0b0e63ec8c551cbf34a4451148b4908b8db3eca8",
)
MODEL_FILES = (PEOPLE, POSE, FACE)


def fetch_models(folder: Path, on_download: Callable[[str], None] = lambda name: None) -> None:
    """Download what `folder` lacks and check every file. A complete folder needs no network and may be read-only."""
    if all(_is_intact(folder / model.name, model) for model in MODEL_FILES):
        return
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / ".lock"), tempfile.TemporaryDirectory(dir=folder) as scratch:
        for model in MODEL_FILES:
            if not _is_intact(folder / model.name, model):
                on_download(model.name)
                _download(model, Path(scratch)).replace(folder / model.name)


def _download(model: ModelFile, scratch: Path) -> Path:
    try:
        path = model.source.download(scratch)
    except Exception as error:  # the hub's client raises its HTTP library's errors as well as its own
        cause = str(error).partition("\n")[0]
        raise ModelUnavailable(f"Could not download {model.name} into {scratch.parent}: {cause}") from error
    if not _is_intact(path, model):
        raise ModelUnavailable(f"The download of {model.name} does not match its checksum.")
    return path


def _is_intact(path: Path, model: ModelFile) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest() == model.sha256
