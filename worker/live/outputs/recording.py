"""Records the source's packets as they came. Each pause and each lost connection begins another file."""

import logging
import os
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from pathlib import Path

import av
from av.container import OutputContainer

from app.store.private_files import PRIVATE_FILE
from worker.live.addresses import cause_of
from worker.live.faults import Faults
from worker.live.folder import BroadcastFolder, Entry, Place
from worker.live.inputs.receiving import Arrival, Inbox
from worker.live.inputs.sources import Tracks
from worker.media.source import MediaFile
from worker.media.writers import Copier

SYNC_SECONDS = 1  # between writes to the disk itself
RETRY_SECONDS = 5  # after the disk has failed
MAX_WAIT_SECONDS = 120  # for a disk that hangs, while the packets are held in memory
AT_ONCE = {"flush_packets": "1", "max_interleave_delta": "500000"}  # µs for which one track waits for another
# By extension: the options with which each format can be read to within half a second of where it was cut off.
OPTIONS = {
    "ts": AT_ONCE,
    "mkv": AT_ONCE | {"cluster_time_limit": "500"},
    "mov": AT_ONCE | {"movflags": "empty_moov+delay_moov+default_base_moof", "frag_duration": "500000"},
}
TELEPHONE_SOUND = {"pcm_alaw", "pcm_mulaw"}  # G.711, which many network cameras send and Matroska does not take
FAILURES = (av.FFmpegError, OSError, ValueError)
log = logging.getLogger(__name__)


class Recorder:
    def __init__(self, folder: BroadcastFolder, entry: Entry, faults: Faults) -> None:
        self._folder, self._entry, self._faults = folder, entry, faults
        self.inbox = Inbox(MAX_WAIT_SECONDS)
        self._thread = threading.Thread(target=self._run, name="recorder", daemon=True)
        self._part: _Part | None = None
        self._retry_at = 0.0

    @property
    def place(self) -> Place:
        """How far the recording has come."""
        part = self._part
        return Place(len(self._entry.parts) - 1, part.length_ms) if part else Place(len(self._entry.parts), 0)

    def start(self) -> None:
        self._thread.start()

    def join(self) -> None:
        """After its inbox has been closed."""
        self._thread.join()

    def _run(self) -> None:
        while not self.inbox.has_ended:
            try:
                if arrival := self.inbox.take(SYNC_SECONDS):
                    self._record(arrival)
                if self._part and self._part.sync_if_due():
                    self._faults.clear("recording", "Recording again.")
            except FAILURES as error:
                line = f"Cannot record in {self._folder.path}: {cause_of(error)}. The broadcast goes on."
                self._faults.report("recording", line)
                self._retry_at = time.monotonic() + RETRY_SECONDS
                self._close_part()
        self._close_part()

    def _record(self, arrival: Arrival) -> None:
        if self._part and (arrival.is_paused or arrival.tracks is not self._part.tracks):
            self._close_part()
        if not self._part:
            can_begin = arrival.packet.starts_picture and arrival.packet.stream is arrival.tracks.video
            if arrival.is_paused or not can_begin or time.monotonic() < self._retry_at:
                return
            self._begin_part(arrival)
        assert self._part is not None
        self._part.write(arrival)

    def _begin_part(self, first: Arrival) -> None:
        path = self._folder.new_part(_extension(first.tracks))
        self._entry.parts.append(path.name)
        try:
            self._folder.save()
            self._part = _Part(path, first)
        except FAILURES:
            self._entry.parts.pop()  # or each new try would leave one more empty part
            raise

    def _close_part(self) -> None:
        part, self._part = self._part, None
        if part:
            with suppress(av.FFmpegError, OSError):  # what was written can be read without its index
                part.close()


class _Part:
    def __init__(self, path: Path, first: Arrival) -> None:
        self.tracks, self.length_ms = first.tracks, 0
        self._clock = MediaFile(round(first.packet.time_ms), 0, 0, None, None)
        with ExitStack() as stack:
            self._descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, PRIVATE_FILE)
            stack.callback(_remove_if_empty, path)
            stack.callback(os.close, self._descriptor)
            stack.callback(os.fsync, self._descriptor)
            output = stack.enter_context(
                av.open(f"file:{path.resolve()}", "w", container_options=OPTIONS[path.suffix[1:]])
            )
            self._copiers = dict(_copiers(output, first.tracks))
            _sync_folder(path.parent)
            self._stack = stack.pop_all()
        self._synced_at = time.monotonic()

    def write(self, arrival: Arrival) -> None:
        packet = arrival.packet
        time_ms = round(packet.time_ms) - self._clock.first_ms
        # What is shown before the keyframe needs frames that were not recorded.
        if time_ms >= 0 and packet.stream.index in self._copiers:
            self._copiers[packet.stream.index].write(packet.stream, packet.to_av(packet.stream), self._clock)
            self.length_ms = max(self.length_ms, time_ms)

    def sync_if_due(self) -> bool:
        if is_due := time.monotonic() - self._synced_at >= SYNC_SECONDS:
            os.fsync(self._descriptor)
            self._synced_at = time.monotonic()
        return is_due

    def close(self) -> None:
        self._stack.close()


def _extension(tracks: Tracks) -> str:
    if tracks.is_transport_stream:
        return "ts"
    return "mov" if tracks.audio and tracks.audio.codec_context.name in TELEPHONE_SOUND else "mkv"


def _copiers(output: OutputContainer, tracks: Tracks) -> Iterator[tuple[int, Copier]]:
    """By each stream's index. A sound that the file cannot hold does not cost the picture."""
    for stream in tracks.by_index.values():
        try:
            yield stream.index, Copier(output, stream.container, stream)
        except ValueError:
            log.warning("A track in %s cannot be recorded. Set the camera to H.264 and AAC.", stream.codec_context.name)
            if stream is tracks.video:
                raise


def _remove_if_empty(path: Path) -> None:
    if not path.stat().st_size:
        path.unlink()


def _sync_folder(folder: Path) -> None:
    """So that a new file's name outlasts a power cut."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
