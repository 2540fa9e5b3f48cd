"""Makes the programme of the source's packets. All that it passes on has been through the pause and the blanks."""

import logging
import math
import threading
import time

import av
import numpy as np

from app.timeline.model import Box
from worker.live.addresses import cause_of
from worker.live.blanks import BlankFollower
from worker.live.controls import Controls
from worker.live.directing.analysis import Analysis
from worker.live.directing.direction import LivePicture
from worker.live.faults import Faults
from worker.live.inputs.receiving import Arrival, Inbox
from worker.live.inputs.sources import Tracks
from worker.live.notices import NO_SIGNAL, PAUSED, notice_picture
from worker.live.outputs.programme import Programme
from worker.live.switcher import Switcher
from worker.media.frames import PictureConverter, blanked
from worker.media.geometry import Size
from worker.media.packets import FrameTooLarge, decode
from worker.media.writers import MAX_RATE, MILLISECOND

MAX_WIDTH = 2560  # pixels of the wide picture: the closest shot then has about as many as the programme
MIN_FRAME_MS = 750 / MAX_RATE  # apart, so that a source of 50 or 60 frames a second gives every other one
# As packets wait longer, first the analysis gets no pictures, then frames are left out, and at last none is decoded.
ANALYSE_WITHIN_SECONDS, SHOW_WITHIN_SECONDS, DECODE_WITHIN_SECONDS = 0.25, 1.5, 5
MAX_STILL_MS = 500  # for which frames are left out in a row
RECOVERED_SECONDS = 10  # without a frame left out
NO_SIGNAL_SECONDS = 2  # without a frame, before viewers see a notice
SOUND_LAG_MS = 1500  # at most, behind the picture, before silence takes its place
log = logging.getLogger(__name__)


class Compositor:
    def __init__(
        self,
        programme: Programme,
        controls: Controls,
        follower: BlankFollower,
        analysis: Analysis,
        switcher: Switcher,
        faults: Faults,
    ) -> None:
        self._programme, self._controls, self._analysis = programme, controls, analysis
        self.follower, self._switcher, self._faults = follower, switcher, faults
        self.inbox = Inbox(DECODE_WITHIN_SECONDS)
        self._tracks: Tracks | None = None
        self._time_base = MILLISECOND  # of the source's pictures
        self._size: Size | None = None  # of the first picture, which all keep
        self._offset_ms: float | None = None  # from the source's clock to the programme's
        self._paused_until_ms = -math.inf  # on the source's clock
        self._notice_due_at = time.monotonic() + NO_SIGNAL_SECONDS
        self._dropped_at, self._left_out = -math.inf, 0
        self._has_met_unusable = False
        self.wide: np.ndarray | None = None  # the newest picture, also during a pause
        self.blanks: tuple[Box, ...] = ()  # that are painted in it
        self.has_signal = True
        self.shown_frames = 0

    @property
    def dropped_frames(self) -> int:
        return self._left_out + self.inbox.lost_frames

    def run(self) -> None:
        """Until its inbox has been closed."""
        self._notice_due_at = time.monotonic() + NO_SIGNAL_SECONDS
        arrival = None
        while not self.inbox.has_ended:
            if taken := self.inbox.take(max(0, self._notice_due_at - time.monotonic())):
                self._take_if_usable(arrival := taken)
            is_caught_up = not taken or taken.waited_s < ANALYSE_WITHIN_SECONDS
            if is_caught_up and not self.inbox.has_ended:
                self._show_notice_if_due()
        if arrival:
            for frame in decode(arrival.tracks.video, None):
                frame.time_base = self._time_base
                self._show(frame, arrival)
        self._programme.end()

    def _take_if_usable(self, arrival: Arrival) -> None:
        """What cannot be shown is still recorded, and viewers get the notice."""
        try:
            self._take(arrival)
        except (av.FFmpegError, FrameTooLarge, ValueError) as error:
            if not self._has_met_unusable:
                log.warning("Part of the source cannot be shown: %s.", cause_of(error))
            self._has_met_unusable = True

    def _take(self, arrival: Arrival) -> None:
        tracks, packet = arrival.tracks, arrival.packet
        if tracks is not self._tracks:
            self._tracks, self._offset_ms, self._paused_until_ms = tracks, None, -math.inf
            self._to_picture = PictureConverter(tracks.video, self._size, MAX_WIDTH)
        if arrival.is_paused:
            self._paused_until_ms = max(self._paused_until_ms, packet.time_ms)
        if packet.stream is tracks.video:
            self._time_base = packet.time_base
            if self._offset_ms is None:
                self._offset_ms = self._programme.next_ms - packet.time_ms
                self._notice_due_at = time.monotonic() + NO_SIGNAL_SECONDS
            for frame in decode(packet.stream, packet.to_av(packet.stream)):
                self._show(frame, arrival)
        elif packet.stream is tracks.audio and self._offset_ms is not None and not self._is_paused(packet.time_ms):
            for sound in decode(packet.stream, packet.to_av(packet.stream)):
                source_ms = packet.time_ms if sound.pts is None else 1000 * sound.time
                self._programme.add_sound(sound, source_ms + self._offset_ms)

    def _is_paused(self, source_ms: float) -> bool:
        """A pause takes effect at once, and holds for whatever came during it, however late that is shown."""
        return self._controls.is_paused() or source_ms <= self._paused_until_ms

    def _show(self, frame: av.VideoFrame, arrival: Arrival) -> None:
        if frame.pts is None or self._offset_ms is None:
            return
        self.has_signal, self._notice_due_at = True, time.monotonic() + NO_SIGNAL_SECONDS
        time_ms = round(1000 * frame.time + self._offset_ms)
        if not self._is_worth_showing(time_ms, arrival):
            return
        is_paused = self._is_paused(1000 * frame.time)
        live = self._with_blanks(self._to_picture(frame), time_ms, is_paused)
        self.wide, self.blanks = live.picture, live.blanks
        self._size = self.wide.shape[1], self.wide.shape[0]
        if is_paused:
            self._add(notice_picture(PAUSED), time_ms, silent_until_ms=time_ms)
            return
        if arrival.waited_s < ANALYSE_WITHIN_SECONDS:
            self._analysis.offer(live)
        self._add(self._switcher.show(live), time_ms, time_ms - SOUND_LAG_MS if arrival.tracks.audio else time_ms)
        self.shown_frames += 1

    def _with_blanks(self, picture: np.ndarray, time_ms: int, is_paused: bool) -> LivePicture:
        blanks = self._controls.entry.standing_blanks
        boxes = self.follower.boxes_in(time_ms, picture, blanks)
        painted = blanked(picture, boxes)
        if not is_paused and self.follower.keep_views(picture, painted, blanks):  # nothing of a pause is stored
            threading.Thread(target=self._controls.save, name="saving").start()  # a slow disk must not hold up the air
        if self.follower.is_lost:
            self._faults.report("blanks", "The blanked areas cannot be found in the picture, so all of it is grey.")
        else:
            self._faults.clear("blanks", "The picture is shown again.")
        return LivePicture(time_ms, painted, boxes)

    def _is_worth_showing(self, time_ms: int, arrival: Arrival) -> bool:
        since_last_ms = time_ms - self._programme.picture_ms
        if self._programme.picture_ms < 0:
            return time_ms >= 0
        if since_last_ms < (MIN_FRAME_MS if arrival.tracks.rate > MAX_RATE else 1):
            return False
        if arrival.waited_s > SHOW_WITHIN_SECONDS and since_last_ms < MAX_STILL_MS:
            self._left_out, self._dropped_at = self._left_out + 1, time.monotonic()
            self._faults.report(
                "processor", "The processor is too slow, so viewers miss frames. The recording is whole."
            )
            return False
        if time.monotonic() - self._dropped_at > RECOVERED_SECONDS:
            self._faults.clear("processor", "The processor has caught up.")
        return True

    def _show_notice_if_due(self) -> None:
        if time.monotonic() < self._notice_due_at:
            return
        self.has_signal, self._offset_ms = False, None
        time_ms = self._programme.next_ms
        self._add(notice_picture(PAUSED if self._controls.is_paused() else NO_SIGNAL), time_ms, time_ms)
        self._notice_due_at += self._programme.frame_ms / 1000

    def _add(self, picture: np.ndarray, time_ms: int, silent_until_ms: float) -> None:
        self._programme.add_silence(silent_until_ms)
        self._programme.add_picture(av.VideoFrame.from_numpy_buffer(np.ascontiguousarray(picture), "rgb24"), time_ms)
