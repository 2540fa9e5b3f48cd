"""Records the source's packets as they came. Each pause and each lost connection begins another file."""

import os
import threading
import time
from contextlib import ExitStack, suppress
from pathlib import Path

import av

from app.store.private_files import PRIVATE_FILE
from worker.live.addresses import cause_of
from worker.live.faults import Faults
from worker.live.folder import BroadcastFolder, Entry, Place
from worker.live.inputs.receiving import Arrival, Inbox
from worker.media.source import MediaFile
from worker.media.writers import Copier

SYNC_SECONDS = 1  # between writes to the disk itself
RETRY_SECONDS = 5  # after the disk has failed
MAX_WAIT_SECONDS = 120  # for a disk that hangs, while the packets are held in memory
# Both formats can be read as far as they were written. The first figure is in µs, and the second in ms.
OPTIONS = {"flush_packets": "1", "max_interleave_delta": "500000", "cluster_time_limit": "500"}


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
                if self._part:
                    self._part.sync_if_due()
            except (av.FFmpegError, OSError, ValueError) as error:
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
        if self._part.length_ms > 1000 * SYNC_SECONDS:
            self._faults.clear("recording", "Recording again.")

    def _begin_part(self, first: Arrival) -> None:
        path = self._folder.new_part("ts" if first.tracks.is_transport_stream else "mkv")
        self._entry.parts.append(path.name)
        self._folder.save()
        self._part = _Part(path, first)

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
            stack.callback(os.close, self._descriptor)
            stack.callback(os.fsync, self._descriptor)
            output = stack.enter_context(av.open(f"file:{path.resolve()}", "w", container_options=OPTIONS))
            self._copiers = {s.index: Copier(output, s.container, s) for s in first.tracks.by_index.values()}
            _sync_folder(path.parent)
            self._stack = stack.pop_all()
        self._synced_at = time.monotonic()

    def write(self, arrival: Arrival) -> None:
        packet = arrival.packet
        time_ms = round(packet.time_ms) - self._clock.first_ms
        if time_ms >= 0:  # what is shown before the keyframe needs frames that were not recorded
            self._copiers[packet.stream.index].write(packet.stream, packet.to_av(packet.stream), self._clock)
            self.length_ms = max(self.length_ms, time_ms)

    def sync_if_due(self) -> None:
        if time.monotonic() - self._synced_at >= SYNC_SECONDS:
            os.fsync(self._descriptor)
            self._synced_at = time.monotonic()

    def close(self) -> None:
        self._stack.close()


def _sync_folder(folder: Path) -> None:
    """So that a new file's name outlasts a power cut."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
