"""What the broadcast and its analysis tell each other."""

from dataclasses import dataclass

import numpy as np

from app.timeline.model import WHOLE_PICTURE, Box


@dataclass(frozen=True)
class LivePicture:
    time_ms: int  # on the programme's clock
    picture: np.ndarray  # (height, width, 3) RGB, with the blanks painted
    blanks: tuple[Box, ...] = ()


@dataclass(frozen=True)
class Direction:
    """Shots are squares in fractions of the wide picture."""

    time_ms: int = 0  # of the picture that it follows from
    shot: Box = WHOLE_PICTURE
    has_found_room: bool = False
    board_shot: Box | None = None
    screen_shot: Box | None = None
    board_picture: bytes | None = None  # JPEG
    is_board_written_on: bool = False  # until then it may be a panel of the wall
    blanks: tuple[Box, ...] = ()  # that the board's picture leaves out
