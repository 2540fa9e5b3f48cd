"""The paper's camera control: takes a target at each moment and gives the shot, as a live camera would need.

Boxes are (left, top, right, bottom) in fractions of the picture, so a shot with the picture's shape is a square.
"""

from collections import deque

import numpy as np

from worker.models.boxes import centres, sizes

WHOLE = np.array([0.0, 0.0, 1.0, 1.0])
ROOM_TO_MOVE = 1.3  # a new shot's side over its target's
PAN_ROOM = 1.1  # the present shot's side over a target's, for a pan to do without a zoom
HEADROOM_SHARE = 0.35  # of a shot's spare height that goes above: an operator leaves little room over a head
EDGE_TOLERANCE = 1e-3  # of the picture, since shots are stored rounded
MEMORY_MS = 60_000  # for which targets and moves are remembered
CALM_MOVES = 3  # in that time, after which the camera pulls back to hold all that it has had to follow
ZOOM_REST_MS = 12_000  # after any move before a zoom in
SETTLE_MS = 4000  # for which the targets must fit a closer shot before the camera takes it
WORTH_ZOOMING = 0.78  # the closer shot's side over the present one's


class Director:
    def __init__(self, closest: float, is_causal: bool = False) -> None:
        """`closest` is the side of the tightest shot that the picture's sharpness allows.

        A causal director cannot know where the teacher goes next. It keeps the last of its CALM_MOVES for the whole
        picture, from which it need not move again.
        """
        self._closest, self._is_causal = closest, is_causal
        self._shot: np.ndarray | None = None
        self._targets: deque[tuple[int, np.ndarray]] = deque()
        self._moves_ms: deque[int] = deque(maxlen=CALM_MOVES - 1 if is_causal else CALM_MOVES)

    def next_shot(self, time_ms: int, target: np.ndarray, expected: np.ndarray | None = None) -> np.ndarray:
        """The shot for this moment. It must hold `target`; a new one also allows for what is `expected` next."""
        target = np.clip(target, 0, 1)
        upcoming = target if expected is None else union([target, np.clip(expected, 0, 1)])
        self._remember(time_ms, target)
        is_busy = len(self._moves_ms) == self._moves_ms.maxlen and self._moves_ms[0] > time_ms - MEMORY_MS

        if self._shot is None:
            return self._move(time_ms, self.shot_around(upcoming))
        if not holds(self._shot, target):
            if is_busy and self._is_causal:
                return self._move(time_ms, WHOLE)
            # A pan keeps the zoom; only a target that cannot fit widens it.
            wanted = union([upcoming, self._targets_since(time_ms - MEMORY_MS)]) if is_busy else upcoming
            return self._move(time_ms, self.shot_around(wanted, at_least=sizes(self._shot)[0]))
        if not is_busy and time_ms - self._moves_ms[-1] >= ZOOM_REST_MS:
            closer = self.shot_around(union([upcoming, self._targets_since(time_ms - SETTLE_MS)]))
            if sizes(closer)[0] < WORTH_ZOOMING * sizes(self._shot)[0]:
                return self._move(time_ms, closer)
        return self._shot

    def _remember(self, time_ms: int, target: np.ndarray) -> None:
        self._targets.append((time_ms, target))
        while self._targets[0][0] < time_ms - MEMORY_MS:
            self._targets.popleft()

    def _move(self, time_ms: int, shot: np.ndarray) -> np.ndarray:
        self._moves_ms.append(time_ms)
        self._shot = shot
        return shot

    def _targets_since(self, since_ms: int) -> np.ndarray:
        return union([box for time_ms, box in self._targets if time_ms >= since_ms])

    def shot_around(self, target: np.ndarray, at_least: float = 0, room: float = ROOM_TO_MOVE) -> np.ndarray:
        """A shot that holds the target, with a side of `at_least` if that is enough."""
        needed = sizes(target).max()
        is_enough = PAN_ROOM * needed <= at_least
        side = at_least if is_enough else min(1, max(room * needed, self._closest, at_least))
        spare_height = side - sizes(target)[1]
        left, top = centres(target)[0] - side / 2, target[1] - HEADROOM_SHARE * spare_height
        corner = np.clip([left, top], 0, 1 - side)
        return np.r_[corner, corner + side]


def holds(shot: np.ndarray, box: np.ndarray) -> bool:
    """Whether the box lies wholly within the shot."""
    return bool((box[:2] >= shot[:2] - EDGE_TOLERANCE).all() and (box[2:] <= shot[2:] + EDGE_TOLERANCE).all())


def union(boxes: np.ndarray | list[np.ndarray]) -> np.ndarray:
    """The smallest box around all of `boxes` (n, 4)."""
    stacked = np.asarray(boxes)
    return np.r_[stacked[:, :2].min(0), stacked[:, 2:].max(0)]
