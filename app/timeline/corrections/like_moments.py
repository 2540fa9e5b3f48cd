"""Finds the moments that Lectern has probably misread in the same way as one that a person has corrected.

A like moment has the same label and figures near the example's, and they favour the new label at least as much.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from app.timeline.clocks import LectureMs
from app.timeline.corrections.strokes import Stroke
from app.timeline.described_class import FIGURES, DescribedClass, is_among
from app.timeline.labels import MIXED, NOT_VISIBLE, SITUATION
from app.timeline.model import Span, Timeline
from app.timeline.segmentation import best_path, runs
from app.timeline.spans import clipped, stretches_by_label, time_by_label, with_label

# In percentage points of the class.
RADIUS = 35  # between the figures of like moments
SLACK = 2  # by which a like moment may favour the new label less than the example does
MAJORITY = 50  # what a posture needs to win over "mixed"
SURE = 80  # one correction of so clear a reading is taken for an exception, until a second agrees
SHORTEST_MS = 10_000  # of a like moment, as of any scene. Figures are averaged over this time too
CUT_COST = 0.5  # of changing only a part of a scene, in steps that are wholly unlike the example


@dataclass(frozen=True)
class Example:
    """A corrected stretch."""

    version: str  # of its lecture's RoomDescription
    old_label: str
    label: str
    figures: np.ndarray  # (FIGURES,) their mean over the stretch
    places: list[str]  # that it was filmed from


def overruled_label(stroke: Stroke, machine: Timeline) -> str | None:
    """The label of Lectern's that a stroke mostly replaces. None if it agrees, or if either says "not visible"."""
    times = time_by_label(clipped(_scenes(machine), stroke.start_ms, stroke.end_ms))
    if not times:
        return None
    [(label, _)] = times.most_common(1)
    return None if label == stroke.label or NOT_VISIBLE.key in (label, stroke.label) else label


def example_of(stroke: Stroke, old_label: str, machine: Timeline, shown: Timeline) -> Example | None:
    """From where Lectern gave `old_label` and the stroke's label still shows. None if it teaches nothing."""
    if machine.room is None or stroke.label is None:
        return None
    described = DescribedClass(machine.room, machine)
    relabelled = [scene for scene in with_label(_scenes(shown), stroke.label) if scene.corrected]
    is_overruled = described.during(with_label(_scenes(machine), old_label)) & described.during(relabelled)
    is_example = is_overruled & described.during([Span(stroke.start_ms, stroke.end_ms, stroke.label)])
    if not is_example.any():
        return None
    figures = described.figures[is_example].mean(0)
    others = described.figures[is_overruled & ~is_example]
    has_second = (np.linalg.norm(others - figures, axis=1) < RADIUS).any()
    if _support(figures, old_label) >= SURE and not has_second:
        return None
    return Example(machine.room.version, old_label, stroke.label, figures, described.places_at(is_example))


def shows_place_of(timeline: Timeline, example: Example) -> bool:
    """It needs no spans, so it can spare loading them."""
    room = timeline.room
    if room is None or room.version != example.version:
        return False
    return any(is_among(place, example.places) for place in room.places)


def like_moments(example: Example, shown: Timeline, needs_same_place: bool = False) -> list[Stroke]:
    """Strokes that give the example's label to the moments like it. What a person has corrected is left alone."""
    if shown.room is None or shown.room.version != example.version:
        return []
    described, window = DescribedClass(shown.room, shown), SHORTEST_MS // shown.room.step_ms
    is_comparable = described.is_known & (described.filmed_from(example.places) if needs_same_place else True)
    candidates = [scene for scene in with_label(_scenes(shown), example.old_label) if not scene.corrected]
    strokes = []
    for scene in stretches_by_label(candidates):
        steps = described.steps_of(scene)
        likeness = _likeness(described.figures[steps], is_comparable[steps], example, window)
        for first, end in _like_runs(likeness, window):
            # At either end the scene's own edge, so that no sliver of it is left.
            start_ms = described.time_of(steps.start + first) if first else LectureMs(scene.start_ms)
            end_ms = described.time_of(steps.start + end) if end < len(likeness) else LectureMs(scene.end_ms)
            strokes.append(Stroke(SITUATION.key, start_ms, end_ms, example.label))
    return strokes


def _likeness(figures: np.ndarray, is_comparable: np.ndarray, example: Example, window: int) -> np.ndarray:
    """(steps,) of one scene: positive for a like moment, and down to -1 for another."""
    likeness = np.full(len(figures), -1.0)
    if is_comparable.any():
        smooth = _moving_average(figures[is_comparable], window)
        nearness = RADIUS - np.linalg.norm(smooth - example.figures, axis=1)
        lead = _lean(smooth, example) - _lean(example.figures, example) + SLACK
        likeness[is_comparable] = np.maximum(np.minimum(nearness, lead) / RADIUS, -1)
    return likeness


def _like_runs(likeness: np.ndarray, min_length: int) -> Iterator[tuple[int, int]]:
    is_like = best_path(np.column_stack([np.zeros(len(likeness)), likeness]), CUT_COST, min_length)
    return ((first, end) for first, end in runs(is_like) if is_like[first])


def _lean(figures: np.ndarray, example: Example) -> np.ndarray:
    """How far figures (..., FIGURES) favour the example's new label over its old one."""
    return _support(figures, example.label) - _support(figures, example.old_label)


def _support(figures: np.ndarray, label: str) -> np.ndarray:
    return np.full(figures.shape[:-1], MAJORITY) if label == MIXED.key else figures[..., FIGURES.index(label)]


def _moving_average(figures: np.ndarray, window: int) -> np.ndarray:
    padded = np.pad(figures, [(window // 2, (window - 1) // 2), (0, 0)], mode="edge")
    return np.lib.stride_tricks.sliding_window_view(padded, window, axis=0).mean(-1)


def _scenes(timeline: Timeline) -> list[Span]:
    return timeline.tracks.get(SITUATION.key, [])
