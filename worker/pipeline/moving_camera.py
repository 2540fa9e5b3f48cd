"""The survey of a camera that moves: the vantages from which it shows a class, and the seats that each has."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from app.timeline.model import Box, View
from worker.media.homography import is_in_picture, moved_boxes, moved_points
from worker.media.shots import SAMPLE_MS, Shot, middle_of_longest
from worker.media.vantages import Vantage, find_vantages, read_landmarks
from worker.pipeline.snapshot_plan import (
    MIN_SNAPSHOTS,
    SnapshotTaker,
    count_for_seats,
    evenly_spaced,
    sample_times,
    snapshot_count,
)
from worker.pipeline.survey import Quad, RoomLayout
from worker.room import views
from worker.room.seats import find_seats, share_in_seats
from worker.room.snapshots import Snapshot

SCAN_MS = 8000  # between the pictures from which vantages are found, within the bounds below
MIN_SCANS, MAX_SCANS = 6, 60
MAX_VANTAGES = 8  # the pictures of any others are read without seats
MIN_SHARE_IN_SEATS = 0.5  # of the students found: fewer, and the camera has travelled, or the class has


@dataclass(frozen=True)
class ClassVantage:
    layout: RoomLayout
    times_ms: set[int]  # of the scanned pictures that were taken from it
    framings: dict[int, np.ndarray]  # the placement of each steady framing that it holds

    def layout_of(self, framing: int, surveyed: int, known: RoomLayout) -> RoomLayout:
        """The seats that one of its steady framings shows, with the surfaces that are `known` of another."""
        placement = self.framings[framing]
        seats = moved_boxes(np.reshape(self.layout.seats, (-1, 4)), placement)
        move = placement @ np.linalg.inv(self.framings[surveyed])
        return RoomLayout(
            _as_boxes(np.clip(seats[is_in_picture(seats)], 0, 1)),
            screens=_quads_in_picture(known.screens, move),
            boards=_quads_in_picture(known.boards, move),
            teacher_colour=known.teacher_colour,
        )


@dataclass(frozen=True)
class MovingCamera:
    """Times are those of scanned pictures."""

    even_times_ms: list[int] = field(default_factory=list)  # spread evenly over the recording
    vantages: list[ClassVantage] = field(default_factory=list)
    unseated_ms: set[int] = field(default_factory=set)  # that show a class whose seats cannot be followed
    is_from_behind: bool = False  # whether some show a class's backs

    def layouts(self) -> list[RoomLayout]:
        from_behind = [RoomLayout(is_from_behind=True)] if self.is_from_behind else []
        return [*(vantage.layout for vantage in self.vantages), *from_behind]

    def view_ms(self, shots: list[Shot], duration_ms: int) -> Counter[View]:
        """For how long each view shows outside the steady shots. Without a class, the camera is following someone."""
        of_class = self.unseated_ms.union(*(vantage.times_ms for vantage in self.vantages))
        shown_ms: Counter[View] = Counter()
        for time in set(self.even_times_ms) - set(sample_times(shots)):
            shown_ms["students" if time in of_class else "teacher"] += duration_ms // len(self.even_times_ms)
        return shown_ms


def survey_moving_camera(
    taker: SnapshotTaker, shots: list[Shot], drawn_seats: Sequence[Box] | None, max_snapshots: int
) -> MovingCamera:
    """`drawn_seats` lie in the cover's picture."""
    duration_ms = taker.source.media.duration_ms
    scans = min(max(duration_ms // SCAN_MS, MIN_SCANS), MAX_SCANS)
    even_times = evenly_spaced(range(0, duration_ms, SAMPLE_MS), scans)
    cover_ms = middle_of_longest(shots, duration_ms)
    framing_at = _one_time_for_each_framing(shots, [cover_ms, *even_times])
    pictures, size = read_landmarks(taker.source, sorted({cover_ms, *even_times, *framing_at}), SAMPLE_MS)

    found = find_vantages(pictures, cover_ms, size, MAX_VANTAGES)
    vantages, is_from_behind = [], False
    unseated: set[int] = set()
    unsurveyed = set(pictures)
    for vantage, placements in found:
        if len(placements) < MIN_SNAPSHOTS:
            continue
        unsurveyed -= placements.keys()
        shown_ms = duration_ms * len(placements.keys() & set(even_times)) / len(even_times)
        snapshots = _snapshots_of_class(
            taker, placements, shown_ms, min(snapshot_count(shown_ms, len(found)), max_snapshots)
        )
        taken = list(snapshots.values())
        is_from_behind |= views.is_from_behind(taken, views.MIN_CLASS) and views.shows_crowd(taken)
        if not views.shows_class(taken):
            continue
        drawn = drawn_seats if cover_ms in placements else None
        if layout := _followed_layout(vantage, taken, [placements[time] for time in snapshots], drawn):
            framings = {framing: placements[time] for time, framing in framing_at.items() if time in placements}
            vantages.append(ClassVantage(layout, set(placements), framings))
        else:
            unseated |= placements.keys()

    # Steady framings are surveyed on their own. What is left was filmed in passing.
    passing = sorted(unsurveyed - set(sample_times(shots)))
    if passing:
        times = evenly_spaced(passing, 2 * MIN_SNAPSHOTS)
        glimpses = taker.at(times, taker.plan_tiles(evenly_spaced(passing, 1)))
        shows_class = {time: views.shows_class([snapshot]) for time, snapshot in glimpses.items()}
        unseated |= {time for time in passing if shows_class[min(shows_class, key=lambda seen: abs(seen - time))]}
    return MovingCamera(even_times, vantages, unseated, is_from_behind)


def _one_time_for_each_framing(shots: list[Shot], preferred_ms: list[int]) -> dict[int, int]:
    """The framings by time: one of `preferred_ms` where it can be, since those are decoded anyway."""
    framing_at = {time: shot.framing for shot in shots for time in sample_times([shot])}
    time_of = {shot.framing: evenly_spaced(sample_times([shot]), 1)[0] for shot in shots}
    time_of |= {framing_at[time]: time for time in reversed(preferred_ms) if time in framing_at}
    return {time: framing for framing, time in time_of.items()}


def _snapshots_of_class(
    taker: SnapshotTaker, placements: dict[int, np.ndarray], shown_ms: float, count: int
) -> dict[int, Snapshot]:
    """Up to `count` of a vantage's pictures by time, or only a few where those show no class."""
    widest_ms = min(placements, key=lambda time: abs(np.linalg.det(placements[time])))
    tiles = taker.plan_tiles([widest_ms])
    times = evenly_spaced(sorted(placements), count_for_seats(count, shown_ms, tiles))
    first = evenly_spaced(times, MIN_SNAPSHOTS)
    snapshots = taker.at(first, tiles)
    if any(views.shows_class([snapshot]) for snapshot in snapshots.values()):
        snapshots |= taker.at([time for time in times if time not in first], tiles)
    return snapshots


def _followed_layout(
    vantage: Vantage, snapshots: list[Snapshot], placements: list[np.ndarray], drawn: Sequence[Box] | None
) -> RoomLayout | None:
    """None where the students do not keep their places in the vantage's plane."""
    seats = find_seats(snapshots, placements)
    if drawn is not None:
        seats = np.vstack([np.reshape(drawn, (-1, 4)), seats[~is_in_picture(seats)]])
    elif len(seats) < views.MIN_CLASS or share_in_seats(snapshots, placements, seats) < MIN_SHARE_IN_SEATS:
        return None
    return RoomLayout(_as_boxes(seats), landmarks=[key.to_text() for key in vantage.keys])


def _as_boxes(boxes: np.ndarray) -> list[Box]:
    return [tuple(box) for box in boxes.round(4).tolist()]


def _quads_in_picture(quads: list[Quad], move: np.ndarray) -> list[Quad]:
    """Those that are still whole after a move."""
    moved = [moved_points(np.array(quad), move) for quad in quads]
    return [quad.round(4).tolist() for quad in moved if quad.min() >= 0 and quad.max() <= 1]
