"""The boards as they are now, from the recorded path's extractor and history, in memory that does not grow."""

from dataclasses import dataclass

import numpy as np

from worker.media.pictures import jpeg
from worker.pipeline.stage import Frame
from worker.pipeline.survey import Quad, Survey
from worker.room.boards import Board
from worker.room.excluded import hidden_pixels
from worker.room.hands import Hands
from worker.room.quads import sides
from worker.room.teacher_path import STEP_MS
from worker.stages.boards.extraction import EVERY_MS, BoardExtractor
from worker.stages.boards.history import BoardHistory
from worker.stages.boards.picture import JPEG_QUALITY, clean_picture
from worker.stages.camera.targets import NEWEST_MS


@dataclass
class _Surface:
    quad: Quad
    history: BoardHistory
    picture: bytes | None = None  # None when it must be drawn again
    is_written_on: bool = False

    @property
    def last_marked_ms(self) -> int:
        return max((mark.time_ms for mark in self.history.marks), default=0)


class LiveBoards:
    def __init__(self, survey: Survey) -> None:
        self._surfaces: list[_Surface] = []
        self._measured_ms = -EVERY_MS
        self.use(survey)

    def use(self, survey: Survey) -> None:
        """Takes a new layout or new blanks. The boards that are still there keep their ink."""
        self._survey, self._extractor = survey, BoardExtractor(survey)
        self._surfaces = [surface for surface in self._surfaces if surface.quad in survey.scenery[0].boards]
        for surface in self._surfaces:
            surface.picture = None

    def add(self, frame: Frame, hands: Hands | None, first_step: int) -> None:
        """`hands` reach from `first_step` to this frame."""
        if frame.time_ms - self._measured_ms < EVERY_MS:
            return
        self._measured_ms = frame.time_ms
        self._extractor.add(frame)
        measured = self._extractor.finish()
        for index, quad in enumerate(self._survey.scenery[0].boards):
            for changes, patches in measured.by_moment(0, index):
                surface = self._surface_at(quad, tuple(changes["grid"][0]))
                surface.history.replay(changes, patches, hands, first_step)
                # What changes in a pause has no hand beside it, so only what may be a screen can lose this again.
                stays_so = surface.is_written_on and quad not in self._survey.scenery[0].screens
                surface.is_written_on, surface.picture = stays_so or surface.history.is_written_on, None
                _forget_the_past(surface, first_step)

    def written_on(self, first_step: int) -> list[Board]:
        """With their marks on the clock of a path that begins at this step."""
        return [
            Board(0, np.array(surface.quad), [mark.counted_from(first_step) for mark in surface.history.marks], [])
            for surface in self._surfaces
            if surface.is_written_on
        ]

    def current(self) -> tuple[np.ndarray, bytes] | None:
        """The quad and the clean JPEG picture of the board that was written on last, or else of the largest."""
        written_on = [surface for surface in self._surfaces if surface.is_written_on]
        unlit = [surface for surface in self._surfaces if surface.quad not in self._survey.scenery[0].screens]
        if written_on:
            surface = max(written_on, key=lambda surface: surface.last_marked_ms)
        elif unlit:
            surface = max(unlit, key=lambda surface: np.prod(sides(np.array(surface.quad))).item())
        else:
            return None
        surface.picture = surface.picture or self._draw(surface)
        return np.array(surface.quad), surface.picture

    def _surface_at(self, quad: Quad, grid: tuple[int, int]) -> _Surface:
        for surface in self._surfaces:
            if surface.quad == quad:
                return surface
        self._surfaces.append(_Surface(quad, BoardHistory(np.array(quad) / [1, self._survey.aspect], grid)))
        return self._surfaces[-1]

    def _draw(self, surface: _Surface) -> bytes:
        contrast = surface.history.now.copy()
        size = contrast.shape[1], contrast.shape[0]
        contrast[hidden_pixels(self._survey.excluded, np.array(surface.quad), size)] = 0  # also what was seen before
        return jpeg(clean_picture(contrast), JPEG_QUALITY)


def _forget_the_past(surface: _Surface, first_step: int) -> None:
    """Keeps the marks within the path, and the newest written object however old it is."""
    history = surface.history
    newest_ms = max((mark.time_ms for mark in history.marks if mark.is_ink), default=surface.last_marked_ms)
    oldest_ms = first_step * STEP_MS
    history.marks = [
        mark for mark in history.marks if mark.time_ms >= oldest_ms or 0 <= newest_ms - mark.time_ms <= NEWEST_MS
    ]
    history.states.clear()
