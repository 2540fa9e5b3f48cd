"""Where models come from. An interrupted download goes on from where it stopped."""

import subprocess
import sys
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from http import HTTPStatus
from pathlib import Path

OnProgress = Callable[[float], None]  # is told the share that has arrived
TRIES = 5  # in a row that bring nothing


class DownloadFailed(Exception):
    """The message is the cause."""


@dataclass(frozen=True)
class HubFile:
    repository: str
    revision: str
    path: str = "model.safetensors"

    def download(self, scratch: Path, on_progress: OnProgress) -> Path:
        """The hub's own client starts afresh in a new process, and these files have gigabytes."""
        import httpx2
        from huggingface_hub.errors import OfflineModeIsEnabled

        target = scratch / Path(self.path).name
        target.touch()
        fruitless = 0
        while True:
            size_before = target.stat().st_size
            try:
                self._append_rest(target, on_progress)
            except httpx2.TransportError as error:
                fruitless = 0 if target.stat().st_size > size_before else fruitless + 1
                if fruitless == TRIES or isinstance(error, httpx2.ConnectError | httpx2.ConnectTimeout):
                    raise DownloadFailed(str(error) or type(error).__name__) from error
            except (httpx2.HTTPError, OfflineModeIsEnabled) as error:
                raise DownloadFailed(str(error).partition("\n")[0]) from error
            else:
                return target

    def _append_rest(self, target: Path, on_progress: OnProgress) -> None:
        from huggingface_hub import constants, get_session, hf_hub_url

        arrived = target.stat().st_size
        url = hf_hub_url(self.repository, self.path, revision=self.revision)
        headers = {"Accept-Encoding": "identity"} | ({"Range": f"bytes={arrived}-"} if arrived else {})
        timeout = constants.HF_HUB_DOWNLOAD_TIMEOUT
        with get_session().stream("GET", url, headers=headers, follow_redirects=True, timeout=timeout) as response:
            if response.status_code == HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE:
                return  # it is whole already, as its checksum will show
            response.raise_for_status()
            goes_on = response.status_code == HTTPStatus.PARTIAL_CONTENT
            with target.open("ab" if goes_on else "wb") as file:
                size = file.tell() + int(response.headers.get("Content-Length", 0))
                for chunk in response.iter_bytes():
                    file.write(chunk)
                    on_progress(min(1, file.tell() / size) if size else 0)


@dataclass(frozen=True)
class MediaPipeFile:
    """A model in the last MediaPipe wheel that carries them. The wheel is unpacked, never installed."""

    member: str

    def download(self, scratch: Path, on_progress: OnProgress) -> Path:
        if not any(scratch.glob("mediapipe-*.whl")):
            command = [sys.executable, "-m", "pip", "download", "mediapipe==0.10.21", "--no-deps"]
            any_machine = ["--only-binary=:all:", "--platform=manylinux_2_28_x86_64", "--python-version=3.11"]
            options = ["--disable-pip-version-check", "--dest", str(scratch)]
            # pip draws its progress bar on standard output, which is left to it.
            result = subprocess.run([*command, *any_machine, *options], stderr=subprocess.PIPE, text=True, check=False)
            if result.returncode:
                raise DownloadFailed(result.stderr.strip().rpartition("\n")[2])
        with zipfile.ZipFile(next(scratch.glob("mediapipe-*.whl"))) as wheel:
            return Path(wheel.extract(f"mediapipe/modules/{self.member}", scratch))
