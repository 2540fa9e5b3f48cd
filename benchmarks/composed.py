"""Composes board lectures with known answers from real board states and cut-outs of a real teacher.

Lengths are in pixels. The constants only set a plausible scene; changing one changes the benchmark's figures.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from benchmarks.cut_outs import CutOut
from simulation.films import write_film
from training.rooms import read_picture
from worker.room import ink

EXPLAINING, WRITING, POINTING, MOVING, OUT_OF_VIEW = "explaining", "writing", "pointing", "moving", "out_of_view"
UNCLEAR = "unclear"  # is not scored

# The room.
SIZE = (1280, 720)
RATE = 4  # frames a second
BOARD = (190, 90, 1090, 490)
BOARD_RIM, FLOOR_TOP = 8, 560
WALL_RGB, FLOOR_RGB, BLACKBOARD_RGB = (176, 166, 148), (110, 78, 52), (40, 66, 54)
RIM_LEVEL, WHITEBOARD_LEVEL = 95, 205
CHALK_GAIN, FULL_CHALK = 330, 0.5  # levels for each share of light that the ink takes, up to this share
MEAN_LIGHT, LIGHT_SWING, LIGHT_SECONDS_PER_RADIAN = 0.85, 0.15, 17

# The writing.
STATES, LINES = 3, 3  # boards in a lecture, and lines on each
LINE_HEIGHT, MAX_LINE_WIDTH = 70, 480
INK_TRANSMISSION = 0.8  # a pixel that lets less light through is inked
MIN_LINE_INK = 400  # inked pixels
LINE_QUANTILES = (0.01, 0.99)  # of its ink, at which a line begins and ends
INK_REACH = 20  # on either side of the pen: without ink there, the action is unclear

# The teacher. Places are those of the cut-out's top left corner.
WRITING_SPEED, WALKING_SPEED = 30, 220  # pixels a second
ENTRANCE = (30.0, 110)
LEFT_PLACE, RIGHT_PLACE, OUTSIDE = 20, SIZE[0] - 250, SIZE[0] + 20
SWAY, SWAY_FRAMES_PER_RADIAN, PEN_WOBBLE = 3, 3, 4
AFTER_LINE_SECONDS, AFTER_BOARD_SECONDS, POINTING_SECONDS, AWAY_SECONDS = 12, 6, 5, 8
POINTED_LINE, POINTED_INDENT = 1, 120
WIPE_STEP, WIPE_DEPTH = 30, 120  # across in each frame, and of the hand below the board's top


@dataclass(frozen=True)
class Frame:
    action: str
    board: np.ndarray  # (height, width, 3): the share of the light that the ink lets through
    teacher: CutOut
    corner: np.ndarray  # x and y of the cut-out's top left
    pen: np.ndarray | None = None  # x and y, while it is on the board


def compose(states: list[Path], facing: CutOut, writing: CutOut, path: Path, is_chalk: bool) -> list[Frame]:
    """Writes a film in which the teacher copies photographs of boards, and gives the truth of each of its frames."""
    boards = [_read_board(state) for state in states[:STATES]]
    lecturer = _Lecturer(facing, writing, np.ones_like(boards[0]))
    frames = [frame for board in boards for frame in lecturer.teach(board)]
    write_film(path, (_draw(frame, index / RATE, is_chalk) for index, frame in enumerate(frames)), RATE)
    return frames


def _read_board(path: Path) -> np.ndarray:
    """A real board's ink, as the share of the light that it lets through."""
    picture = read_picture(path)
    height, width = picture.shape[:2]
    without_surroundings = picture[height // 8 : height * 3 // 4, width // 14 :]
    size = (BOARD[2] - BOARD[0], BOARD[3] - BOARD[1])
    board = cv2.resize(without_surroundings, size, interpolation=cv2.INTER_AREA)
    return np.minimum(board / cv2.resize(ink.paper_of(board), size), 1).astype(np.float32)


def _draw(frame: Frame, seconds: float, is_chalk: bool) -> np.ndarray:
    room = np.full((SIZE[1], SIZE[0], 3), WALL_RGB, np.uint8)
    room[FLOOR_TOP:] = FLOOR_RGB
    x0, y0, x1, y1 = BOARD
    room[y0 - BOARD_RIM : y1 + BOARD_RIM, x0 - BOARD_RIM : x1 + BOARD_RIM] = RIM_LEVEL
    if is_chalk:
        chalk = (1 - frame.board.min(-1, keepdims=True)).clip(0, FULL_CHALK)
        room[y0:y1, x0:x1] = BLACKBOARD_RGB + CHALK_GAIN * chalk
    else:
        room[y0:y1, x0:x1] = WHITEBOARD_LEVEL * frame.board
    teacher = cv2.warpAffine(np.ascontiguousarray(frame.teacher.pixels), np.c_[np.eye(2), frame.corner], SIZE)
    opacity = teacher[..., 3:] / np.float32(255)
    light = MEAN_LIGHT + LIGHT_SWING * np.cos(seconds / LIGHT_SECONDS_PER_RADIAN)
    return ((room * (1 - opacity) + teacher[..., :3] * opacity) * light).astype(np.uint8)


class _Lecturer:
    """Acts out a lecture frame by frame, and keeps track of where he stands and what is on the board."""

    def __init__(self, facing: CutOut, writing: CutOut, blank_board: np.ndarray) -> None:
        self._facing, self._writing, self._board = facing, writing, blank_board
        self._corner = np.array(ENTRANCE)

    def teach(self, full_board: np.ndarray) -> Iterator[Frame]:
        """Writes and explains a board line by line, wipes it, and leaves the room for a while."""
        is_inked = full_board.min(-1) < INK_TRANSMISSION
        tops = range(0, len(full_board) - LINE_HEIGHT, LINE_HEIGHT)
        written_tops = [top for top in tops if is_inked[top : top + LINE_HEIGHT].sum() > MIN_LINE_INK]
        for number, top in enumerate(written_tops[:LINES]):
            line = slice(top, top + LINE_HEIGHT)
            left, right = np.quantile(np.nonzero(is_inked[line])[1], LINE_QUANTILES)
            start = BOARD[:2] + np.array([left, top + LINE_HEIGHT / 2])
            yield from self._write(full_board, line, left, min(right, left + MAX_LINE_WIDTH), start)
            yield from self._stand_at(RIGHT_PLACE if number % 2 else LEFT_PLACE, EXPLAINING, AFTER_LINE_SECONDS)
            if number == POINTED_LINE:
                yield from self._point_at(start + np.array([POINTED_INDENT, 0]))
        yield from self._stand_at(LEFT_PLACE, EXPLAINING, AFTER_BOARD_SECONDS)
        yield from self._wipe()
        yield from self._stand_at(OUTSIDE, OUT_OF_VIEW, AWAY_SECONDS)

    def _write(self, full: np.ndarray, line: slice, left: float, right: float, start: np.ndarray) -> Iterator[Frame]:
        """Copies a line of the full board between two of its columns. `start` is the pen's place in the picture."""
        hand, is_inked = self._writing.hand, full[line].min(-1) < INK_TRANSMISSION
        yield from self._walk_to(start[0] - hand[0])
        for step, x in enumerate(np.arange(left, right, WRITING_SPEED / RATE)):
            column = int(x)
            self._board = self._board.copy()
            self._board[line, :column] = full[line, :column]
            pen = start + np.array([x - left, PEN_WOBBLE * np.sin(step)])
            self._corner[0] = pen[0] - hand[0]
            leaves_ink = is_inked[:, max(0, column - INK_REACH) : column + INK_REACH].any()
            yield Frame(WRITING if leaves_ink else UNCLEAR, self._board, self._writing, pen - hand, pen)

    def _point_at(self, target: np.ndarray) -> Iterator[Frame]:
        """The same pose as for writing, held at old writing."""
        corner = target - self._writing.hand
        yield from self._walk_to(corner[0])
        yield from self._sway(POINTING, POINTING_SECONDS, self._writing, corner)

    def _wipe(self) -> Iterator[Frame]:
        hand_x, hand_y = self._writing.hand
        for column in range(0, self._board.shape[1] + WIPE_STEP, WIPE_STEP):
            self._board = self._board.copy()
            self._board[:, :column] = 1
            self._corner[0] = BOARD[0] + column - hand_x
            corner = np.array([self._corner[0], BOARD[1] + WIPE_DEPTH - hand_y])
            yield Frame(UNCLEAR, self._board, self._writing, corner)

    def _stand_at(self, x: float, action: str, seconds: int) -> Iterator[Frame]:
        yield from self._walk_to(x)
        yield from self._sway(action, seconds, self._facing, self._corner.copy())

    def _walk_to(self, goal_x: float) -> Iterator[Frame]:
        steps = int(abs(goal_x - self._corner[0]) / WALKING_SPEED * RATE)
        is_under_a_second = steps < RATE
        for x in np.linspace(self._corner[0], goal_x, steps + 1):
            self._corner[0] = x
            is_partly_out = not 0 <= x <= SIZE[0] - self._facing.width
            action = UNCLEAR if is_partly_out or is_under_a_second else MOVING
            yield Frame(action, self._board, self._facing, self._corner.copy())

    def _sway(self, action: str, seconds: int, teacher: CutOut, corner: np.ndarray) -> Iterator[Frame]:
        for step in range(seconds * RATE):
            offset = np.array([SWAY * np.sin(step / SWAY_FRAMES_PER_RADIAN), 0])
            yield Frame(action, self._board, teacher, corner + offset)
