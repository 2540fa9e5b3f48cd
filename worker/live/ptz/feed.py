"""The second camera's newest picture."""

import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import av
import numpy as np

from worker.live.faults import Faults
from worker.live.inputs.receiving import Arrival, Inbox, Receiver
from worker.live.inputs.sources import LiveSource
from worker.live.outputs.programme import SIZE
from worker.media.frames import PictureConverter
from worker.media.packets import FrameTooLarge, decode

DECODE_WITHIN_SECONDS = 1


@dataclass
class CloseFrame:
    arrival: Arrival
    frame: av.VideoFrame
    convert: Callable[[av.VideoFrame], np.ndarray]

    @cached_property
    def picture(self) -> np.ndarray:
        """RGB, at the programme's size. Made only if it is used."""
        return self.convert(self.frame)


class CloseFeed:
    def __init__(self, source: LiveSource, is_paused: Callable[[], bool], faults: Faults) -> None:
        self._inbox = Inbox(DECODE_WITHIN_SECONDS)
        self._receiver = Receiver(source, [self._inbox], is_paused, faults, "second_source")
        self._changed, self._converting = threading.Condition(), threading.Lock()
        self._converter: PictureConverter | None = None
        self.newest: CloseFrame | None = None

    def start(self) -> None:
        self._receiver.start()
        threading.Thread(target=self._run, name="second decoder", daemon=True).start()

    def stop(self) -> None:
        self._receiver.stop()

    def next_frame(self, wait_s: float) -> CloseFrame | None:
        with self._changed:
            return self.newest if self._changed.wait(wait_s) else None

    def _run(self) -> None:
        tracks = None
        with suppress(FrameTooLarge):
            while not self._inbox.has_ended:
                arrival = self._inbox.take(DECODE_WITHIN_SECONDS)
                if arrival is None or arrival.packet.stream is not arrival.tracks.video:
                    continue
                if arrival.tracks is not tracks:
                    tracks, self._converter = arrival.tracks, PictureConverter(arrival.tracks.video, SIZE, max(SIZE))
                for frame in decode(tracks.video, arrival.packet.to_av(tracks.video)):
                    with self._changed:
                        self.newest = CloseFrame(arrival, frame, self._convert)
                        self._changed.notify_all()

    def _convert(self, frame: av.VideoFrame) -> np.ndarray:
        assert self._converter is not None
        with self._converting:  # the compositor and the steering both ask
            return self._converter(frame)
