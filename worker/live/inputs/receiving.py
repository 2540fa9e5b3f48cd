"""Reads a source on a thread that waits for nothing else, and joins it again when it drops."""

import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass

from worker.live.faults import Faults, Part
from worker.live.inputs.sources import Connection, LiveSource, SourceLost, Tracks
from worker.live.packets import Packet

RETRY_SECONDS = 1


@dataclass(frozen=True)
class Arrival:
    tracks: Tracks  # another object after each new connection
    packet: Packet
    received_at: float  # seconds, by the monotonic clock
    is_paused: bool  # when it came

    @property
    def waited_s(self) -> float:
        return time.monotonic() - self.received_at


class Inbox:
    """Packets for one reader. If that falls too far behind, it starts again from a keyframe."""

    def __init__(self, max_wait_s: float) -> None:
        self._max_wait_s = max_wait_s
        self._arrivals: deque[Arrival] = deque()
        self._changed = threading.Condition()
        self._is_closed = False
        self.lost_frames = 0

    @property
    def has_ended(self) -> bool:
        return self._is_closed and not self._arrivals

    def put(self, arrival: Arrival) -> None:
        with self._changed:
            if self._is_closed:
                return
            is_keyframe = arrival.packet.starts_picture and arrival.packet.stream is arrival.tracks.video
            if is_keyframe and self._arrivals and self._arrivals[0].waited_s > self._max_wait_s:
                self.lost_frames += sum(lost.packet.stream is lost.tracks.video for lost in self._arrivals)
                self._arrivals.clear()
            self._arrivals.append(arrival)
            self._changed.notify()

    def take(self, wait_s: float) -> Arrival | None:
        with self._changed:
            self._changed.wait_for(lambda: self._arrivals or self._is_closed, wait_s)
            return self._arrivals.popleft() if self._arrivals else None

    def close(self) -> None:
        """What it holds can still be taken."""
        with self._changed:
            self._is_closed = True
            self._changed.notify()


class Receiver:
    def __init__(
        self, source: LiveSource, inboxes: Sequence[Inbox], is_paused: Callable[[], bool], faults: Faults, part: Part
    ) -> None:
        self._source, self._inboxes, self._is_paused = source, inboxes, is_paused
        self._faults, self._part = faults, part
        self._is_stopping = threading.Event()

    def start(self, connection: Connection | None = None) -> None:
        threading.Thread(target=self._run, args=(connection,), name=self._part, daemon=True).start()

    def stop(self) -> None:
        """Does not wait for the thread, which may be waiting for a camera."""
        self._is_stopping.set()
        for inbox in self._inboxes:
            inbox.close()

    def _run(self, connection: Connection | None) -> None:
        try:
            while not self._is_stopping.is_set():
                try:
                    return self._pass_on(connection or Connection(self._source))
                except SourceLost as error:
                    line = f"No picture from {self._source.name}: {error}. Lectern keeps trying."
                    self._faults.report(self._part, line)
                    connection = None
                    self._is_stopping.wait(RETRY_SECONDS)
        finally:
            self.stop()

    def _pass_on(self, connection: Connection) -> None:
        with closing(connection):
            for packet in connection.packets():
                if self._is_stopping.is_set():
                    return
                self._faults.clear(self._part, f"{self._source.name} is back.")
                arrival = Arrival(connection.tracks, packet, time.monotonic(), self._is_paused())
                for inbox in self._inboxes:
                    inbox.put(arrival)
