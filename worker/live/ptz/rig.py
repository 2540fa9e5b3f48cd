"""Moves the second camera, and sees in the wide picture where it has ended up."""

import threading
from collections.abc import Callable

import numpy as np

from worker.live.ptz.feed import CloseFeed
from worker.live.ptz.matching import Matcher, centre_of
from worker.live.ptz.visca import FAST, CameraLost, Position, ViscaCamera
from worker.room.quads import sides

POLL_SECONDS = 0.1
STILL_POLLS, SENDS = 8, 2  # a camera that is still for so long is told again, and after that it is at a limit
MAX_POLLS = 150  # of one move: a camera that never rests is following someone by itself
TOLERANCE = Position(3, 3, 48)  # of the position that a camera reports
MAX_LAG_MS = 2000  # by which a camera's picture may trail its motors
COMPARE_MS = 200  # between two pictures that show whether it has come to rest
SAME_VIEW = 0.008  # of the wide picture, in place and in width
NO_PICTURE_SECONDS = 15


class Stopped(Exception):
    """The broadcast has ended."""


class Rig:
    def __init__(
        self, camera: ViscaCamera, feed: CloseFeed, wide: Callable[[], np.ndarray], stopping: threading.Event
    ) -> None:
        self._camera, self._feed, self._wide, self._stopping = camera, feed, wide, stopping
        self._matcher: Matcher | None = None
        self.position = camera.position()
        self.view: np.ndarray | None = None  # the quad that it shows, in fractions of the wide picture, if known

    def go_to(self, position: Position, speed: int = FAST) -> np.ndarray | None:
        """Gives the view once the picture has come to rest. At a limit, `position` then differs from the one asked."""
        before, self.position = self.position, self._travel(position, speed)
        self.view = self._settled_view(None if is_near(before, self.position) else self.view)
        return self.view

    def has_been_moved(self) -> bool:
        """As by its remote control."""
        before, self.position = self.position, self._camera.position()
        return not is_near(before, self.position)

    def _travel(self, target: Position, speed: int) -> Position:
        position, still_polls, sends = self.position, STILL_POLLS, 0
        for _ in range(MAX_POLLS):
            if still_polls >= STILL_POLLS:
                if sends == SENDS:
                    return position
                self._camera.move_to(target, speed)
                still_polls, sends = 0, sends + 1
            if self._stopping.wait(POLL_SECONDS):
                raise Stopped
            before, position = position, self._camera.position()
            if is_near(position, target):
                return position
            still_polls = still_polls + 1 if position == before else 0
        raise CameraLost("it keeps moving, so its own tracking may be on")

    def _settled_view(self, left: np.ndarray | None) -> np.ndarray | None:
        """The picture trails the motors: it must have `left` the old view, and be the same twice."""
        first_ms = self._next_picture(None)[0]
        time_ms, last = first_ms - COMPARE_MS, None
        while abs(time_ms - first_ms) < MAX_LAG_MS:
            time_ms, picture = self._next_picture(time_ms)
            view = self._locate(picture)
            is_new = left is None or not _is_same(view, left)
            if _is_same(view, last) and is_new:
                break
            last = view
        return view

    def _next_picture(self, last_ms: float | None) -> tuple[float, np.ndarray]:
        """With its time on the camera's own clock, which a busy computer does not disturb."""
        while frame := self._feed.next_frame(NO_PICTURE_SECONDS):
            if self._stopping.is_set():
                raise Stopped
            time_ms = frame.arrival.packet.time_ms
            if last_ms is None or abs(time_ms - last_ms) >= COMPARE_MS:
                return time_ms, frame.picture
        raise CameraLost("it sends no picture")

    def _locate(self, picture: np.ndarray) -> np.ndarray | None:
        """The wide picture's features serve until slides and writing have changed too much."""
        if self._matcher and (view := self._matcher.locate(picture)) is not None:
            return view
        self._matcher = Matcher(self._wide())
        return self._matcher.locate(picture)


def is_near(first: Position, second: Position) -> bool:
    return bool((np.abs(np.subtract(first, second)) <= TOLERANCE).all())


def _is_same(first: np.ndarray | None, second: np.ndarray | None) -> bool:
    if first is None or second is None:
        return False
    changes = [*(centre_of(first) - centre_of(second)), (sides(first)[0] - sides(second)[0]) / 2]
    return bool(np.abs(changes).max() < SAME_VIEW)
