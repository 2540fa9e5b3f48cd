"""What was written on the boards, as the stages hand it to one another."""

from dataclasses import dataclass, replace

import numpy as np

from worker.room.teacher_path import STEP_MS

UNWRITTEN = -1


@dataclass(frozen=True)
class Mark:
    """A change in one cell that the teacher was there to make."""

    steps: np.ndarray  # at which they could have made it
    time_ms: int  # when the hand was nearest
    place: np.ndarray  # (2,) picture widths
    is_ink: bool  # or else wiping

    def counted_from(self, first_step: int) -> "Mark":
        """On the clock of a path that begins at this step."""
        steps = self.steps - first_step
        return replace(self, steps=steps[steps >= 0], time_ms=self.time_ms - first_step * STEP_MS)


@dataclass(frozen=True)
class FullBoard:
    """A board at its fullest, before an erasure or at the end."""

    time_ms: int
    contrast: np.ndarray  # (height, width, 3) as `ink.contrast_of` gives it
    written_ms: np.ndarray  # (rows, columns) when each cell was written, or UNWRITTEN


@dataclass(frozen=True)
class Board:
    framing: int
    quad: np.ndarray  # (4, 2) fractions of the picture
    marks: list[Mark]
    states: list[FullBoard]


@dataclass(frozen=True)
class WrittenBoards:
    boards: list[Board]  # the surfaces that the teacher wrote on or wiped
