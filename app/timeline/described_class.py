"""Reads a timeline's description of the room: the class's figures at each step, and where it was filmed from."""

from collections.abc import Iterable, Sequence

import numpy as np

from app.timeline.clocks import LectureMs, RecordingMs
from app.timeline.labels import GROUP_WORK, POSTURES, SITUATION
from app.timeline.model import RoomDescription, Span, Timeline

FIGURES = [label.key for label in (*POSTURES, GROUP_WORK)]  # of each moment, in this order
MAX_PLACE_DIFFERENCE = 0.23  # of a fingerprint's bits: between one hall on two days and two halls of one design


def place_difference(one: str, other: str) -> float:
    """The share of two fingerprints' bits that differ: about half for places that have nothing in common."""
    return (int(one, 16) ^ int(other, 16)).bit_count() / (4 * len(one))


def is_among(place: str, places: Iterable[str]) -> bool:
    return any(place_difference(place, other) <= MAX_PLACE_DIFFERENCE for other in places)


class DescribedClass:
    """Takes and gives times on the lecture's clock."""

    def __init__(self, room: RoomDescription, timeline: Timeline) -> None:
        self._room, self._clock = room, timeline.source_of(SITUATION.key).clock
        unknown = [np.nan] * len(FIGURES)
        # (steps, FIGURES) in percent
        self.figures = np.array([moment or unknown for moment in room.moments], float).reshape(-1, len(FIGURES))
        self.is_known = np.isfinite(self.figures[:, 0])

    def steps_of(self, scene: Span) -> slice:
        """Those whose middle lies in the scene."""
        edges_ms = (self._clock.from_lecture(LectureMs(time_ms)) for time_ms in (scene.start_ms, scene.end_ms))
        first, end = (max(0, round(time_ms / self._room.step_ms)) for time_ms in edges_ms)
        return slice(first, end)

    def time_of(self, step: int) -> LectureMs:
        return self._clock.to_lecture(RecordingMs(step * self._room.step_ms))

    def during(self, scenes: Iterable[Span]) -> np.ndarray:
        """(steps,) whether each lies in one of the scenes, and is described."""
        is_within = np.zeros(len(self.figures), bool)
        for scene in scenes:
            is_within[self.steps_of(scene)] = True
        return is_within & self.is_known

    def places_at(self, is_chosen: np.ndarray) -> list[str]:
        return [
            self._room.places[place]
            for place in np.unique(np.compress(is_chosen, self._room.filmed_from))
            if place >= 0
        ]

    def filmed_from(self, places: Sequence[str]) -> np.ndarray:
        """(steps,) whether each was filmed from one of these places."""
        same = [index for index, place in enumerate(self._room.places) if is_among(place, places)]
        return np.isin(self._room.filmed_from, same)
