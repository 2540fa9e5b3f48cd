"""Tells whether a picture was taken from where the survey saw the camera."""

from collections.abc import Sequence

import numpy as np

from worker.media.framing import Framing, outline_of
from worker.pipeline.survey import Survey


class FramingCheck:
    def __init__(self, survey: Survey, outlines: Sequence[np.ndarray] | np.ndarray) -> None:
        self._survey, self._outlines = survey, outlines
        self._framings: dict[int, Framing] = {}

    def framing_at(self, time_ms: int, picture: np.ndarray) -> int | None:
        """None during a camera move, or a cutaway that was too short for the survey to notice."""
        if self._survey.view == "screen":
            return 0
        shot = self._survey.shot_at(time_ms)
        return shot.framing if shot and self.holds(shot.framing, picture) else None

    def holds(self, framing: int, picture: np.ndarray) -> bool:
        if framing not in self._framings:
            self._framings[framing] = Framing(np.array(self._outlines[framing]))
        return self._framings[framing].holds(outline_of(picture))
