"""Chooses what the programme shows of the room: a cut from the wide picture, all of it, or the second camera's."""

import numpy as np

from app.timeline.labels import CAMERA_MOVE_MS, WIDE
from app.timeline.model import WHOLE_PICTURE, Box, Span
from worker.live.controls import Controls
from worker.live.directing.analysis import Analysis
from worker.live.directing.direction import LivePicture
from worker.live.outputs.programme import SIZE
from worker.live.ptz.steering import Steering
from worker.media.geometry import between_bars, fitted
from worker.stages.camera.rendering import reframe

STALE_MS = 8000  # without a direction, after which the teacher may have left the shot
_WIDE_SHOT = Span(0, 0, WIDE.key, box=WHOLE_PICTURE)


class Switcher:
    def __init__(self, controls: Controls, analysis: Analysis, steering: Steering | None) -> None:
        self._controls, self._analysis, self._steering = controls, analysis, steering
        self._shots = [_WIDE_SHOT]  # the last that was reached, and those that are being moved to

    @property
    def shot(self) -> Box:
        return self._shots[-1].box or WHOLE_PICTURE

    def show(self, wide: LivePicture) -> np.ndarray:
        """The programme's picture for this one."""
        self._move_to(self._wanted_shot(wide.time_ms), wide.time_ms)
        shots = self._shots
        if self._steering:
            on_air = self._steering.follow(self.shot, wide)
            if isinstance(on_air, np.ndarray):
                return on_air
            if on_air == "wide":
                shots = [_WIDE_SHOT]
        height, width = wide.picture.shape[:2]
        return between_bars(reframe(shots, wide.time_ms, wide.picture, fitted((width, height), SIZE)), SIZE)

    def _wanted_shot(self, time_ms: int) -> Box:
        direction = self._analysis.direction
        shots = {
            "auto": direction.shot if time_ms - direction.time_ms < STALE_MS else None,
            "board": direction.board_shot,
            "screen": direction.screen_shot,
        }
        return shots.get(self._controls.hold) or WHOLE_PICTURE

    def _move_to(self, shot: Box, time_ms: int) -> None:
        if time_ms - self._shots[-1].start_ms >= CAMERA_MOVE_MS:
            del self._shots[:-1]
        if shot != self.shot:
            self._shots.append(Span(time_ms, time_ms, WIDE.key, box=shot))
