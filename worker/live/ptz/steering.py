"""Steers the second camera to each shot on a thread of its own, and says when its picture may be shown."""

import math
import threading
import time
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass
from typing import Literal

import numpy as np

from app.timeline.model import WHOLE_PICTURE, Box
from worker.live.addresses import Address
from worker.live.directing.direction import LivePicture
from worker.live.faults import Faults
from worker.live.inputs.sources import LiveSource
from worker.live.ptz.calibration import Calibration, calibrate
from worker.live.ptz.feed import CloseFeed
from worker.live.ptz.rig import Rig, Stopped, is_near
from worker.live.ptz.visca import FAST, SLOW, CameraLost, ViscaCamera
from worker.media.homography import CORNERS
from worker.models.boxes import centres, intersection_areas, sizes
from worker.room.quads import bounds, contains

# What is on the air: this camera, the whole wide picture during a long move, or a cut from the wide picture.
OnAir = Literal["close", "wide", "cut"]
# Of a move: the view is right, is seen to be wrong, cannot be checked, or cannot be had for a limit or a blank.
Outcome = Literal["shown", "missed", "unseen", "unfit"]
WIDEST_SHOT = 0.85  # of the wide picture, which then serves as well
LONG_SHIFT, LONG_ZOOM = 0.3, 1.2  # of a shot's side, and times its side
HELD_SHARE = 0.8  # of a shot's side, about its centre, that the camera's view must hold
BLANK_MARGIN = 0.08  # of the wide picture, between a blank and the view: two lenses never stand in one place
MAX_MISSES = 3  # shots in a row, after which one of the cameras must have been knocked
WATCH_SECONDS, RETRY_SECONDS = 0.5, 10
FRESH_SECONDS = 1  # of its picture


@dataclass(frozen=True)
class SecondCamera:
    control: Address
    source: LiveSource
    is_beside: bool = False  # the wide camera, so that a blanked area lies at the same place in both pictures


@dataclass(frozen=True)
class _Order:
    shot: Box = WHOLE_PICTURE
    blanks: tuple[Box, ...] = ()


class Steering:
    def __init__(self, camera: SecondCamera, is_paused: Callable[[], bool], faults: Faults) -> None:
        self._camera, self._faults = camera, faults
        self._feed = CloseFeed(camera.source, is_paused, faults)
        self._is_stopping, self._has_news = threading.Event(), threading.Event()
        self._order = _Order()
        self._on_air: tuple[OnAir, _Order] = "cut", self._order  # with the order that it was decided for
        self.is_calibrated = False

    def start(self, wide: Callable[[], np.ndarray | None]) -> None:
        """`wide` gives the wide camera's newest picture."""
        self._feed.start()
        threading.Thread(target=self._run, args=(wide,), name="steering", daemon=True).start()

    def stop(self) -> None:
        self._is_stopping.set()
        self._has_news.set()
        self._feed.stop()

    def is_barred_by(self, blanks: tuple[Box, ...]) -> bool:
        """From another place a student appears against another part of the wall, which no calibration can tell."""
        return bool(blanks) and not self._camera.is_beside

    def follow(self, shot: Box, wide: LivePicture) -> np.ndarray | Literal["wide", "cut"]:
        """Never waits. Gives the second camera's picture if that is to be shown."""
        if (order := _Order(shot, wide.blanks)) != self._order:
            self._order = order
            self._has_news.set()
        (on_air, decided_for), frame = self._on_air, self._feed.newest
        if decided_for.blanks != wide.blanks:
            return "cut"
        if on_air != "close":
            return on_air
        is_usable = frame and not frame.arrival.is_paused and frame.arrival.waited_s < FRESH_SECONDS
        return frame.picture if frame and is_usable else "cut"

    def _run(self, wide: Callable[[], np.ndarray | None]) -> None:
        def wide_picture() -> np.ndarray:
            while (picture := wide()) is None:
                if self._is_stopping.wait(WATCH_SECONDS):
                    raise Stopped
            return picture

        calibration = None
        with suppress(Stopped):
            while not self._is_stopping.is_set():
                try:
                    with closing(ViscaCamera(self._camera.control)) as camera:
                        rig = Rig(camera, self._feed, wide_picture, self._is_stopping)
                        calibration = calibration or calibrate(rig)
                        self.is_calibrated = True
                        self._faults.clear("steering", "The second camera is in use again.")
                        self._steer(rig, calibration)
                        calibration = None
                except CameraLost as error:
                    self._leave_the_air()
                    line = f"Cannot steer {self._camera.control}: {error}. The wide camera serves meanwhile."
                    self._faults.report("steering", line)
                    self._is_stopping.wait(RETRY_SECONDS)
                finally:
                    self._leave_the_air()

    def _leave_the_air(self) -> None:
        self._on_air, self.is_calibrated = ("cut", self._order), False

    def _steer(self, rig: Rig, calibration: Calibration) -> None:
        """Until the calibration no longer holds."""
        missed: set[Box] = set()
        while len(missed) < MAX_MISSES and not self._is_stopping.is_set():
            self._has_news.clear()
            order = self._order
            outcome = self._carry_out(order, rig, calibration)
            if outcome == "shown":
                missed.clear()
            elif outcome == "missed":
                missed.add(order.shot)
            look_again_at = time.monotonic() + RETRY_SECONDS if outcome in ("missed", "unseen") else math.inf
            while not self._has_news.wait(WATCH_SECONDS) and time.monotonic() < look_again_at:
                if rig.has_been_moved():
                    self._on_air = "cut", order
                    break

    def _carry_out(self, order: _Order, rig: Rig, calibration: Calibration) -> Outcome:
        shot = np.array(order.shot)
        position = calibration.position_for(order.shot) if sizes(shot)[0] <= WIDEST_SHOT else None
        if position is None or self.is_barred_by(order.blanks) or not _is_clear(shot, order.blanks):
            self._on_air = "cut", order
            return "unfit"
        on_air, last = self._on_air
        is_short = on_air == "close" and not order.blanks and _is_short_move(np.array(last.shot), shot)
        if is_short:
            self._on_air = "close", order
        else:
            self._on_air = "cut" if is_near(rig.position, position) else "wide", order
        view = rig.go_to(position, SLOW if is_short else FAST)
        outcome = _judge(view, order, has_arrived=is_near(rig.position, position))
        self._on_air = "close" if outcome == "shown" else "cut", order
        return outcome


def _judge(view: np.ndarray | None, order: _Order, has_arrived: bool) -> Outcome:
    if view is None:  # a bare board has nothing to match. The motors vouch for the shot, but not for the blanks
        if not has_arrived:
            return "unfit"
        return "unseen" if order.blanks else "shown"
    if not _holds(view, np.array(order.shot)):
        return "missed" if has_arrived else "unfit"
    return "shown" if _is_clear(bounds(view), order.blanks) else "unfit"


def _is_short_move(start: np.ndarray, end: np.ndarray) -> bool:
    smaller, larger = sorted([sizes(start)[0], sizes(end)[0]])
    return bool(np.abs(centres(end) - centres(start)).max() < LONG_SHIFT * smaller and larger < LONG_ZOOM * smaller)


def _holds(view: np.ndarray, shot: np.ndarray) -> bool:
    corners = centres(shot) + HELD_SHARE * sizes(shot) * (CORNERS - 0.5)
    return bool(contains(view, corners).all())


def _is_clear(box: np.ndarray, blanks: tuple[Box, ...]) -> bool:
    with_margin = box + BLANK_MARGIN * np.array([-1, -1, 1, 1])
    return not any(intersection_areas(with_margin, np.array(blank)) for blank in blanks)
