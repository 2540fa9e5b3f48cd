"""Stages the sample's script: when each line comes, and what the room looks like meanwhile."""

import random
from dataclasses import dataclass

from app.sample.lesson import PARTS, Line, Part
from app.timeline.labels import GROUP_WORK, HANDS_RAISED, HEADS_DOWN, LOOKING_AHEAD, LOOKING_AWAY
from app.timeline.model import Box, Skeleton
from app.translation import _

ASPECT = 16 / 9
SCREEN: Box = (0.03, 0.18, 0.47, 0.62)
BOARD: Box = (0.68, 0.24, 0.97, 0.6)
BOARD_LINES = 4
# The middle of each student's shoulders, in two staggered rows, as fractions of the picture.
SEATS = [(0.09 + 0.15 * column + 0.07 * row, 0.8 + 0.1 * row) for row in range(2) for column in range(6)]
HEAD_RADIUS = 0.018  # as a fraction of the picture's width
STRAYING = 2  # students who do something else, as in any real class
# By posture: the head, then the left and right shoulder, elbow and wrist, in head radii from the seat.
SHOULDERS = [(1.2, 0), (-1.2, 0)]
POSES = {
    LOOKING_AHEAD.key: [(0, -1.4), *SHOULDERS, (1.7, 1.3), (-1.7, 1.3), (0.6, 1.7), (-0.6, 1.7)],
    HEADS_DOWN.key: [(0, -0.5), *SHOULDERS, (1.9, 1.2), (-1.9, 1.2), (0.4, 1.7), (-0.4, 1.7)],
    LOOKING_AWAY.key: [(0.7, -1.3), *SHOULDERS, (1.9, 1.2), (-1.3, 1.3), (2.6, 0.7), (0.2, 1.7)],
    HANDS_RAISED.key: [(0, -1.4), *SHOULDERS, (1.7, 1.3), (-1.9, -1.3), (0.6, 1.7), (-1.9, -3)],
}


@dataclass(frozen=True)
class Scene:
    start_ms: int
    part: Part
    line: Line
    postures: list[str]  # by seat
    board: list[str]  # what has been written so far

    @property
    def end_ms(self) -> int:
        return self.start_ms + 1000 * self.line.seconds

    @property
    def skeletons(self) -> list[Skeleton]:
        return [_skeleton(seat, posture) for seat, posture in enumerate(self.postures)]


def stage_lesson() -> list[Scene]:
    """End to end, in the reader's language."""
    chance = random.Random(0)
    scenes: list[Scene] = []
    board: list[str] = []
    for part in PARTS:
        for line in part.lines:
            if line.writes:
                board = [*board, _(line.writes)]
            start_ms = scenes[-1].end_ms if scenes else 0
            scenes.append(Scene(start_ms, part, line, _postures(line, chance), board))
    return scenes


def _postures(line: Line, chance: random.Random) -> list[str]:
    usual = {HEADS_DOWN: HEADS_DOWN, GROUP_WORK: LOOKING_AWAY}.get(line.situation, LOOKING_AHEAD)
    unusual = LOOKING_AHEAD if usual is HEADS_DOWN else HEADS_DOWN
    postures = [HANDS_RAISED.key] * line.hands + [unusual.key] * chance.randint(1, STRAYING)
    postures += [usual.key] * (len(SEATS) - len(postures))
    chance.shuffle(postures)
    return postures


def _skeleton(seat: int, posture: str) -> Skeleton:
    x, y = SEATS[seat]
    side = -1 if seat % 2 and posture == LOOKING_AWAY.key else 1  # neighbours turn to each other
    points = [(x + side * dx * HEAD_RADIUS, y + dy * HEAD_RADIUS * ASPECT) for dx, dy in POSES[posture]]
    return Skeleton(points, HEAD_RADIUS)
