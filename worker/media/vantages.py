"""A vantage is a spot from which a camera sways, pans and zooms. All its pictures lie in the plane of its first.

A placement is the homography from that plane into one of its pictures.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from app.timeline.model import Box
from worker.media.frames import read_pictures
from worker.media.homography import IDENTITY, count_cells, distance_between, fit_homography, moved_points
from worker.media.landmarks import SMALL_SIDE, Landmarks, SmallPicture, matching_points
from worker.media.source import Source

MAX_KEYS = 18  # pictures whose landmarks a vantage keeps, at 3 ms a match; half are held back for new parts of the room
NEW_SHARE = 0.25  # of a picture's landmarks beyond all keys, for it to show a new part
FAMILIAR_CELLS = 45  # of the 144 in which a picture may agree with its vantage; one with fewer looks new
RELIABLE_CELLS = 16  # and one with fewer than these is too loosely placed for others to be placed by it

# Following from picture to picture.
MAX_CORNERS, CORNER_QUALITY, CORNER_GAP = 200, 0.01, 16  # the gap in pixels, so that they spread over the walls too
MIN_FOLLOWED_SHARE = 0.4  # of the cells that hold corners: the rest may be people who moved
MAX_ROUND_TRIP = 1  # pixels by which a corner may miss its start when it is followed there and back
JITTER = 0.003  # of the picture: a smaller move is an error of measurement
RETRY_MS = 1000  # before an unchanged picture that was not recognised is tried again; it may have been blurred


class Vantage:
    def __init__(self, keys: Iterable[Landmarks]) -> None:
        self.keys = list(keys)  # the landmarks of some of its pictures, with their points in the plane

    def place(self, seen: Landmarks, size: tuple[int, int]) -> np.ndarray | None:
        """The placement of a `SmallPicture` of this size, or None if it was not taken from here.

        One that shows something new becomes a key.
        """
        known_points, seen_points = zip(*(matching_points(key, seen) for key in self.keys), strict=True)
        if not (fit := fit_homography(np.vstack(known_points), np.vstack(seen_points), size)):
            return None
        placement, cells = fit
        in_plane = moved_points(seen.points, np.linalg.inv(placement))
        looks_new = cells < FAMILIAR_CELLS and len(self.keys) < MAX_KEYS // 2
        is_new = looks_new or self._share_beyond_keys(in_plane) > NEW_SHARE
        if is_new and cells >= RELIABLE_CELLS and len(self.keys) < MAX_KEYS:
            self.keys.append(Landmarks(in_plane, seen.descriptors))
        return placement

    def _share_beyond_keys(self, points: np.ndarray) -> float:
        within = [((points >= key.points.min(0)) & (points <= key.points.max(0))).all(1) for key in self.keys]
        return float(1 - np.any(within, 0).mean())

    def gather(self, pictures: Mapping[int, Landmarks], size: tuple[int, int]) -> dict[int, np.ndarray]:
        """The placements of the pictures that were taken from here."""
        placements: dict[int, np.ndarray] = {}
        keys_before = 0
        while keys_before < len(self.keys):  # a new key may lead on to pictures that have failed
            keys_before = len(self.keys)
            for time_ms in sorted(pictures.keys() - placements.keys()):
                if (placement := self.place(pictures[time_ms], size)) is not None:
                    placements[time_ms] = placement
        return placements


class Placed(NamedTuple):
    vantage: int
    placement: np.ndarray


class CornerFlow:
    """Follows one picture's corners into later ones, in a tenth of the time that it takes to find landmarks."""

    def __init__(self, start: SmallPicture) -> None:
        self._start = start
        found = cv2.goodFeaturesToTrack(start.grey, MAX_CORNERS, CORNER_QUALITY, CORNER_GAP, mask=start.mask())
        self._corners = np.zeros((0, 2), np.float32) if found is None else found.reshape(-1, 2)

    def move_to(self, picture: SmallPicture) -> np.ndarray | None:
        """The homography from the first picture into this one. None after a cut or a long move."""
        if not len(self._corners):
            return None
        there, _, _ = cv2.calcOpticalFlowPyrLK(self._start.grey, picture.grey, self._corners, None)
        back, _, _ = cv2.calcOpticalFlowPyrLK(picture.grey, self._start.grey, there, None)
        is_followed = np.linalg.norm(back - self._corners, axis=1) < MAX_ROUND_TRIP
        origins = self._corners / picture.size
        fit = fit_homography(origins[is_followed], there[is_followed] / picture.size, picture.size)
        return fit[0] if fit and fit[1] >= MIN_FOLLOWED_SHARE * count_cells(origins) else None


@dataclass(frozen=True)
class _Recognition:
    """The last picture whose landmarks were looked up."""

    time_ms: int
    flow: CornerFlow
    placed: Placed | None


class CameraFollower:
    """Places a recording's pictures in turn. Errors do not add up, since each is one step from its landmarks."""

    def __init__(self, vantages: Sequence[Vantage], blanks: Sequence[Box] = ()) -> None:
        self._vantages, self._blanks = vantages, blanks
        self._recognition: _Recognition | None = None
        self._last: Placed | None = None

    def place(self, time_ms: int, picture: np.ndarray) -> Placed | None:
        """None for an RGB picture that was taken from none of the vantages."""
        placed, last = self._place(time_ms, SmallPicture(picture, self._blanks)), self._last
        is_at_rest = (
            placed
            and last
            and placed.vantage == last.vantage
            and distance_between(last.placement, placed.placement) < JITTER
        )
        self._last = last if is_at_rest else placed
        return self._last

    def _place(self, time_ms: int, picture: SmallPicture) -> Placed | None:
        known = self._recognition
        if known and (move := known.flow.move_to(picture)) is not None:
            if known.placed:
                return Placed(known.placed.vantage, move @ known.placed.placement)
            if abs(time_ms - known.time_ms) < RETRY_MS:
                return None
        placed = recognise(self._vantages, picture.landmarks(), picture.size)
        self._recognition = _Recognition(time_ms, CornerFlow(picture), placed)
        return placed


def recognise(vantages: Sequence[Vantage], seen: Landmarks, size: tuple[int, int]) -> Placed | None:
    """The first of the vantages from which a picture was taken."""
    for number, vantage in enumerate(vantages):
        if (placement := vantage.place(seen, size)) is not None:
            return Placed(number, placement)
    return None


def read_landmarks(
    source: Source, times_ms: Iterable[int], slack_ms: int
) -> tuple[dict[int, Landmarks], tuple[int, int]]:
    """Those of each rising time that has a picture, and the size of the `SmallPicture` that they were found in."""
    found, size = {}, (0, 0)
    for time_ms, picture in read_pictures(source, times_ms, slack_ms, 2 * SMALL_SIDE):
        small = SmallPicture(picture, source.excluded)
        found[time_ms], size = small.landmarks(), small.size
    return found, size


def find_vantages(
    pictures: Mapping[int, Landmarks], first_ms: int, size: tuple[int, int], limit: int
) -> list[tuple[Vantage, dict[int, np.ndarray]]]:
    """Up to `limit` vantages, each with its pictures' placements by time. The first lies in the plane of `first_ms`."""
    remaining = dict(pictures)
    found: list[tuple[Vantage, dict[int, np.ndarray]]] = []
    while remaining and len(found) < limit:
        times = sorted(remaining)
        seed_ms = first_ms if first_ms in remaining else times[len(times) // 2]
        vantage = Vantage([remaining.pop(seed_ms)])
        placements = {seed_ms: IDENTITY} | vantage.gather(remaining, size)
        remaining = {time_ms: seen for time_ms, seen in remaining.items() if time_ms not in placements}
        found.append((vantage, placements))
    return found
