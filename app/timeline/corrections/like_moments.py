"""Finds the moments at which the class was like one that a person has corrected, and was given the same label."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from app.timeline.clocks import LectureMs, RecordingMs
from app.timeline.corrections.strokes import Stroke
from app.timeline.labels import NOT_VISIBLE, SITUATION
from app.timeline.model import RoomDescription, Span, Timeline
from app.timeline.segmentation import best_path, runs
from app.timeline.spans import clipped, stretches_by_label, time_by_label, with_label

RADIUS = 15  # percentage points, between the figures of like moments
SHORTEST_MS = 10_000  # of a like moment, as of any scene
CHANGE_COST = 1  # in steps that are exactly like the example
MAX_PLACE_DIFFERENCE = 0.23  # of a fingerprint's bits: other days differ in up to 0.21, and other places in over 0.26


@dataclass(frozen=True)
class Example:
    """A corrected stretch."""

    version: str  # of its lecture's RoomDescription
    old_label: str
    label: str
    figures: np.ndarray  # (figures,) their mean over the stretch
    places: list[str]  # that it was filmed from


def overruled_label(stroke: Stroke, machine: Timeline) -> str | None:
    """The label of Lectern's that a stroke mostly replaces. None if it agrees, or if either says "not visible"."""
    times = time_by_label(_scenes_under(stroke, machine))
    if not times:
        return None
    [(label, _)] = times.most_common(1)
    return None if label == stroke.label or NOT_VISIBLE.key in (label, stroke.label) else label


def example_of(stroke: Stroke, old_label: str, machine: Timeline, shown: Timeline) -> Example | None:
    """From where Lectern gave `old_label` and the stroke's label still shows. None if the class is not seen there."""
    if machine.room is None or stroke.label is None:
        return None
    room, figures = machine.room, _figures(machine.room)
    was_old = _covered(with_label(_scenes_under(stroke, machine), old_label), machine, room)
    is_new = _covered(with_label(_scenes_under(stroke, shown), stroke.label), machine, room)
    steps = np.flatnonzero(was_old & is_new & np.isfinite(figures[:, 0]))
    if not len(steps):
        return None
    places = [room.places[place] for place in sorted({room.filmed_from[step] for step in steps}) if place >= 0]
    return Example(room.version, old_label, stroke.label, figures[steps].mean(0), places)


def shows_place_of(timeline: Timeline, example: Example) -> bool:
    room = timeline.room
    return room is not None and room.version == example.version and bool(_same_places(room, example))


def like_moments(example: Example, shown: Timeline, needs_same_place: bool = False) -> list[Stroke]:
    """Strokes that give the example's label to the moments like it. What a person has corrected is left alone."""
    room = shown.room
    if room is None or room.version != example.version:
        return []
    likeness = _likeness(_figures(room), example)
    if needs_same_place:
        likeness[~np.isin(room.filmed_from, _same_places(room, example))] = np.nan
    scenes = [
        scene for scene in with_label(shown.tracks.get(SITUATION.key, []), example.old_label) if not scene.corrected
    ]
    return [
        Stroke(SITUATION.key, start_ms, end_ms, example.label)
        for scene in stretches_by_label(scenes)
        for start_ms, end_ms in _like_parts(scene, likeness, shown, room)
    ]


def place_difference(one: str, other: str) -> float:
    """The share of two fingerprints' bits that differ: about half for places that have nothing in common."""
    return (int(one, 16) ^ int(other, 16)).bit_count() / (4 * len(one))


def _likeness(figures: np.ndarray, example: Example) -> np.ndarray:
    """(steps,) from 1 for the example's very figures, through 0 at RADIUS, to -1. NaN where there are none."""
    return np.maximum(1 - np.linalg.norm(figures - example.figures, axis=1) / RADIUS, -1)


def _like_parts(
    scene: Span, likeness: np.ndarray, timeline: Timeline, room: RoomDescription
) -> Iterator[tuple[LectureMs, LectureMs]]:
    clock, steps = timeline.source_of(SITUATION.key).clock, _steps(scene, timeline, room)
    scores = np.nan_to_num(likeness[steps], nan=-1)
    if not len(scores):
        return
    is_like = best_path(np.column_stack([np.zeros(len(scores)), scores]), CHANGE_COST, SHORTEST_MS // room.step_ms)
    for first, end in runs(is_like):
        if is_like[first]:
            start_ms, end_ms = (
                clock.to_lecture(RecordingMs((steps.start + step) * room.step_ms)) for step in (first, end)
            )
            # The scene's own edges, so that no sliver of it is left.
            yield (
                LectureMs(start_ms if first else scene.start_ms),
                LectureMs(end_ms if end < len(scores) else scene.end_ms),
            )


def _same_places(room: RoomDescription, example: Example) -> list[int]:
    return [
        index
        for index, place in enumerate(room.places)
        if any(place_difference(place, other) <= MAX_PLACE_DIFFERENCE for other in example.places)
    ]


def _figures(room: RoomDescription) -> np.ndarray:
    """(steps, figures), NaN where the class is not described."""
    unknown = [np.nan] * max((len(moment) for moment in room.moments if moment), default=1)
    return np.array([moment or unknown for moment in room.moments], float).reshape(-1, len(unknown))


def _scenes_under(stroke: Stroke, timeline: Timeline) -> list[Span]:
    return clipped(timeline.tracks.get(SITUATION.key, []), stroke.start_ms, stroke.end_ms)


def _covered(scenes: list[Span], timeline: Timeline, room: RoomDescription) -> np.ndarray:
    is_covered = np.zeros(len(room.moments), bool)
    for scene in scenes:
        is_covered[_steps(scene, timeline, room)] = True
    return is_covered


def _steps(scene: Span, timeline: Timeline, room: RoomDescription) -> slice:
    """Those whose middle lies in the scene."""
    clock = timeline.source_of(SITUATION.key).clock
    edges_ms = (clock.from_lecture(LectureMs(time_ms)) for time_ms in (scene.start_ms, scene.end_ms))
    return slice(*(max(0, round(time_ms / room.step_ms)) for time_ms in edges_ms))
