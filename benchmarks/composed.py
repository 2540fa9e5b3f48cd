"""Composes board lectures with known answers from real board states and cut-outs of a real teacher."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from simulation.films import write_film
from worker.media.frames import read_pictures
from worker.media.probe import probe
from worker.models.loading import Models
from worker.models.pose import WRISTS
from worker.room import ink
from worker.room.body import torso_length

SIZE = (1280, 720)
BOARD = (190, 90, 1090, 490)  # pixels
TORSO = 150
RATE = 4
WRITING_SPEED, WALKING_SPEED = 30, 220  # pixels a second
LINE_HEIGHT, LINES, STATES = 70, 3, 3
FACING_MS, WRITING_MS = 4700, 6700  # moments of whiteboard.mp4


@dataclass(frozen=True)
class CutOut:
    pixels: np.ndarray  # RGBA
    hand: np.ndarray

    def mirrored(self) -> "CutOut":
        return CutOut(self.pixels[:, ::-1], np.array([self.pixels.shape[1] - self.hand[0], self.hand[1]]))


@dataclass(frozen=True)
class Frame:
    action: str
    board: np.ndarray
    teacher: CutOut
    corner: np.ndarray
    pen: np.ndarray | None = None


def cut_outs(clip: Path, models: Models) -> tuple[CutOut, CutOut]:
    """The teacher facing the class, and writing. His trousers are lengthened to reach the foot of the picture."""
    found = []
    for _, picture in read_pictures(probe([clip], [clip.name]), [FACING_MS, WRITING_MS], 1):
        x0, y0, x1, y1 = models.people.find_within(picture, np.r_[0, 0, picture.shape[1::-1]])[0].astype(int)
        mask = np.zeros(picture.shape[:2], np.uint8)
        cv2.setRNGSeed(0)
        cv2.grabCut(
            picture,
            mask,
            (x0 - 6, 1, x1 - x0 + 12, y1 - 2),
            np.zeros((1, 65)),
            np.zeros((1, 65)),
            5,
            cv2.GC_INIT_WITH_RECT,
        )
        side = 1.7 * (y1 - y0)
        region = np.array([(x0 + x1 - side) / 2, y0 - 0.08 * side, side])
        points = models.pose.read_region(picture, region, np.array([x0, 0, x1, y1])).points
        # GrabCut keeps scraps of wall, which are lighter than he is.
        is_teacher = cv2.morphologyEx((mask & 1) * (picture.min(-1) < 125), cv2.MORPH_OPEN, np.ones((3, 3)))
        scale = TORSO / torso_length(points)
        pixels = cv2.resize(np.dstack([picture, 255 * is_teacher])[: y1 - 8, x0 - 6 : x1 + 6], None, fx=scale, fy=scale)
        hand = points[WRISTS][points[WRISTS, 1].argmin()]
        found.append(CutOut(np.pad(pixels, ((0, SIZE[1]), (0, 0), (0, 0)), "edge"), (hand - [x0 - 6, 12]) * scale))
    return found[0], found[1]


def compose(states: list[Path], teacher: tuple[CutOut, CutOut], path: Path, is_chalk: bool) -> list[Frame]:
    frames = list(_script([_board(state) for state in states[:STATES]], *teacher))

    def draw(index: int, frame: Frame) -> np.ndarray:
        room = np.full((SIZE[1], SIZE[0], 3), (176, 166, 148), np.uint8)
        room[560:] = (110, 78, 52)
        x0, y0, x1, y1 = BOARD
        room[y0 - 8 : y1 + 8, x0 - 8 : x1 + 8] = 95
        room[y0:y1, x0:x1] = (
            (40, 66, 54) + 330 * (1 - frame.board.min(-1, keepdims=True)).clip(0, 0.5)
            if is_chalk
            else 205 * frame.board
        )
        moved = cv2.warpAffine(np.ascontiguousarray(frame.teacher.pixels), np.c_[np.eye(2), frame.corner], SIZE)
        cover = moved[..., 3:] / np.float32(255)
        light = 0.85 + 0.15 * np.cos(index / RATE / 17)
        return ((room * (1 - cover) + moved[..., :3] * cover) * light).astype(np.uint8)

    write_film(path, (draw(index, frame) for index, frame in enumerate(frames)), RATE)
    return frames


def _board(path: Path) -> np.ndarray:
    """A real board's ink, as the share of the light that it lets through."""
    picture = cv2.imdecode(np.fromfile(path, np.uint8), cv2.IMREAD_COLOR_RGB)
    assert picture is not None
    height, width = picture.shape[:2]
    size = (BOARD[2] - BOARD[0], BOARD[3] - BOARD[1])
    board = cv2.resize(picture[height // 8 : height * 3 // 4, width // 14 :], size, interpolation=cv2.INTER_AREA)
    return np.minimum(board / cv2.resize(ink.paper_of(board), size), 1).astype(np.float32)


def _script(states: list[np.ndarray], facing: CutOut, writing: CutOut) -> Iterator[Frame]:
    board, corner = np.ones_like(states[0]), np.array([30.0, 110])

    def walk(to: float, action: str = "moving") -> Iterator[Frame]:
        steps = int(abs(to - corner[0]) / WALKING_SPEED * RATE)
        for x in np.linspace(corner[0], to, steps + 1):
            corner[0] = x
            is_partly_out = not 0 <= corner[0] <= SIZE[0] - facing.pixels.shape[1]
            yield Frame("unclear" if is_partly_out or steps < RATE else action, board, facing, corner.copy())

    def stay(action: str, seconds: int, teacher: CutOut, at: np.ndarray) -> Iterator[Frame]:
        for step in range(seconds * RATE):
            yield Frame(action, board, teacher, at + np.array([3 * np.sin(step / 3), 0]))

    for state in states:
        is_inked = state.min(-1) < 0.8
        tops = range(0, len(state) - LINE_HEIGHT, LINE_HEIGHT)
        lines = [y for y in tops if is_inked[y : y + LINE_HEIGHT].sum() > 400][:LINES]
        for number, y in enumerate(lines):
            left, right = np.quantile(np.nonzero(is_inked[y : y + LINE_HEIGHT])[1], [0.01, 0.99])
            start = BOARD[:2] + np.array([left, y + LINE_HEIGHT / 2])
            yield from walk(start[0] - writing.hand[0])
            for step, x in enumerate(np.arange(left, min(right, left + 480), WRITING_SPEED / RATE)):
                board = board.copy()
                board[y : y + LINE_HEIGHT, : int(x)] = state[y : y + LINE_HEIGHT, : int(x)]
                pen = start + np.array([x - left, 4 * np.sin(step)])
                corner[0] = pen[0] - writing.hand[0]
                leaves_ink = is_inked[y : y + LINE_HEIGHT, max(0, int(x) - 20) : int(x) + 20].any()
                yield Frame("writing" if leaves_ink else "unclear", board, writing, pen - writing.hand, pen)
            yield from walk(SIZE[0] - 250 if number % 2 else 20)
            yield from stay("explaining", 12, facing, corner.copy())
            if number == 1:  # the same pose as for writing, held at old writing
                at = start + np.array([120, 0]) - writing.hand
                yield from walk(at[0])
                yield from stay("pointing", 5, writing, at)
        yield from walk(20)
        yield from stay("explaining", 6, facing, corner.copy())
        for x in range(0, board.shape[1] + 30, 30):  # wiping, from left to right
            board = board.copy()
            board[:, :x] = 1
            corner[0] = BOARD[0] + x - writing.hand[0]
            yield Frame("unclear", board, writing, np.array([corner[0], BOARD[1] + 120 - writing.hand[1]]))
        yield from walk(SIZE[0] + 20)
        yield from stay("out_of_view", 8, facing, corner.copy())
