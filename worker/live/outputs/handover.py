"""Makes a lecture of a broadcast's recording, through a server's API. Blanks are painted in before it leaves."""

import base64
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import av
import httpx2
import numpy as np

from app.lectures.upload import MAX_PARTS
from app.uploads.middleware import VERSION
from app.uploads.tus import CHUNK_TYPE
from worker.live.addresses import Address, CannotBroadcast, cause_of
from worker.live.blanks import BlankFollower
from worker.live.folder import BroadcastFolder, Entry, Place
from worker.media.frames import FULL_SIZE, blanked
from worker.media.playback import write_playback_copy
from worker.media.probe import NotARecording, probe

SCHEMES = ("https", "http")
COPY = "to-send.mp4"
BLANK_MARGIN_MS = 5000  # around a blank's time: the recording's place was noted a little before or after the click
CHUNK_BYTES = 16 * 2**20  # within what proxies usually take
TRIES, FIRST_WAIT_SECONDS = 6, 1  # the wait doubles, to half a minute in all
TIMEOUT_SECONDS, CHECK_SECONDS = 60, 5
PASSING = {409, 423, 500, 502, 503, 504}  # statuses after which another try may succeed
EMPTY = {"file_missing", "file_empty", "file_unreadable", "file_without_streams", "file_is_still"}
OnProgress = Callable[[str, float], None]  # a step's name, and its share that is done
Outcome = TypeVar("Outcome")


class Unreachable(CannotBroadcast):
    """For the moment, perhaps."""


class Server:
    def __init__(self, address: Address, token: str) -> None:
        if not (token.isascii() and token.isprintable()):
            raise CannotBroadcast("The token holds characters that no token has. Copy it again from the Account page.")
        if "@" in address.url:
            raise CannotBroadcast("--server takes no user or password: the token signs in.")
        self._address, self._site = address, address.url.rstrip("/")
        headers = {"Authorization": f"Bearer {token.strip()}", "Tus-Resumable": VERSION}
        self._client = httpx2.Client(base_url=f"{self._site}/api/v1", headers=headers, timeout=TIMEOUT_SECONDS)

    def check(self) -> None:
        """That it takes the token, which is better known before the lecture than after."""
        self._ask("OPTIONS", "uploads", timeout=CHECK_SECONDS)

    def add_lecture(self, paths: Sequence[Path], details: dict[str, str], on_progress: Callable[[float], None]) -> str:
        """Of these consecutive files. Gives its address."""
        upload_ids: list[str] = []
        total, sent = sum(path.stat().st_size for path in paths), 0
        try:
            for path in paths:
                upload_ids.append(_with_retries(partial(self._begin_upload, path)))
                for size in self._send(path, upload_ids[-1]):
                    on_progress((sent := sent + size) / total)
            made = _with_retries(partial(self._ask, "POST", "lectures", params={**details, "upload": upload_ids}))
        except (CannotBroadcast, KeyboardInterrupt):
            with suppress(CannotBroadcast):  # they would count against the account's quota for a day
                for upload_id in upload_ids:
                    self._ask("DELETE", f"uploads/{upload_id}", timeout=CHECK_SECONDS)
            raise
        return self._site + made.json()["url"]

    def _begin_upload(self, path: Path) -> str:
        name = base64.b64encode(path.name.encode()).decode()
        headers = {"Upload-Length": str(path.stat().st_size), "Upload-Metadata": f"filename {name}"}
        return self._ask("POST", "uploads", headers=headers).headers["Location"].rpartition("/")[2]

    def _send(self, path: Path, upload_id: str) -> Iterator[int]:
        """Gives the bytes that each step has added."""
        offset = 0
        while offset < path.stat().st_size:
            before, offset = offset, _with_retries(partial(self._send_chunk, path, f"uploads/{upload_id}"))
            yield offset - before

    def _send_chunk(self, path: Path, upload: str) -> int:
        """From where the server has got to, since part of a failed chunk may have arrived. Gives the new offset."""
        offset = self._ask("HEAD", upload).headers["Upload-Offset"]
        with path.open("rb") as file:
            file.seek(int(offset))
            chunk = file.read(CHUNK_BYTES)
        headers = {"Upload-Offset": offset, "Content-Type": CHUNK_TYPE}
        return int(self._ask("PATCH", upload, content=chunk, headers=headers).headers["Upload-Offset"])

    def _ask(self, method: str, path: str, **options: Any) -> httpx2.Response:
        try:
            response = self._client.request(method, path, **options)
        except httpx2.TransportError as error:
            raise Unreachable(f"{self._address} cannot be reached: {str(error) or 'no answer'}.") from None
        if response.is_success:
            return response
        detail = f"It answers with status {response.status_code}."
        with suppress(ValueError, KeyError, TypeError):
            detail = str(response.json()["detail"])
        may_pass = response.status_code in PASSING
        raise (Unreachable if may_pass else CannotBroadcast)(f"{self._address} refuses: {detail}")


def _with_retries(attempt: Callable[[], Outcome]) -> Outcome:
    for failures in range(TRIES - 1):
        with suppress(Unreachable):
            return attempt()
        time.sleep(FIRST_WAIT_SECONDS * 2**failures)
    return attempt()


def hand_over(
    folder: BroadcastFolder, entry: Entry, server: Server, details: dict[str, str], on_progress: OnProgress
) -> str | None:
    """The new lecture's address, or None if nothing was recorded. `details` may hold its title and course."""
    parts = {index: folder.path / name for index, name in enumerate(entry.parts) if _holds_picture(folder.path / name)}
    if not parts:
        return None
    details = {"title": f"{entry.started:%Y-%m-%d %H:%M}", "date": f"{entry.started:%Y-%m-%d}"} | details
    paths, copy = list(parts.values()), folder.path / COPY
    try:
        if entry.blanks or len(paths) > MAX_PARTS:
            _with_retries(server.check)  # before the long work
            _write_blanked(folder, parts, entry, copy, partial(on_progress, "Preparing the recording"))
            paths = [copy]
        entry.lecture = server.add_lecture(paths, details, partial(on_progress, "Sending the recording"))
        folder.save()
    except NotARecording as error:
        raise CannotBroadcast(str(error)) from None
    except (av.FFmpegError, OSError) as error:
        raise CannotBroadcast(f"The folder {folder.path} cannot be used: {cause_of(error)}.") from None
    finally:
        copy.unlink(missing_ok=True)
    return entry.lecture


def _holds_picture(path: Path) -> bool:
    """A crash may leave a part with nothing in it, which would make the server refuse them all."""
    try:
        return probe([path], [path.name]).media.has_picture
    except NotARecording as error:
        if error.cause.key in EMPTY:
            return False
        raise CannotBroadcast(str(error)) from None


def _write_blanked(
    folder: BroadcastFolder, parts: dict[int, Path], entry: Entry, target: Path, on_progress: Callable[[float], None]
) -> None:
    """All the parts, by their index in the entry, as one file of the same size."""
    source = probe(list(parts.values()), [path.name for path in parts.values()])
    files = dict(zip(parts, source.media.parts, strict=True))

    def clock_ms(place: Place) -> int:
        earlier_ms = sum(file.duration_ms for index, file in files.items() if index < place.part)
        return earlier_ms + (place.time_ms if place.part in files else 0)

    spans = [
        (clock_ms(blank.since), clock_ms(blank.until) if blank.until else source.media.duration_ms, blank)
        for blank in entry.blanks
    ]
    follower = BlankFollower(folder)

    def paint(time_ms: float, picture: np.ndarray, _size: tuple[int, int]) -> np.ndarray:
        blanks = [blank for start, end, blank in spans if start - BLANK_MARGIN_MS <= time_ms <= end + BLANK_MARGIN_MS]
        return blanked(picture, follower.boxes_in(round(time_ms), picture, blanks))

    write_playback_copy(source, target, on_progress, paint, max_side=FULL_SIZE)
