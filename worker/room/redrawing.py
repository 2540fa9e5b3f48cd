"""Lays the areas that an instructor drew over those that the survey found."""

from dataclasses import replace

import numpy as np

from app.timeline.areas import DrawnAreas
from app.timeline.model import Box
from worker.pipeline.survey import Quad, Survey, time_shown
from worker.room.quads import bounds

UNMOVED = 0.004  # of the picture
HIDDEN = 0.3  # of a seat, beyond which its student counts as excluded


def redrawn(survey: Survey, areas: DrawnAreas) -> Survey:
    """What was drawn belongs to the framing that is shown most; what is excluded, to all."""
    scenery = list(survey.scenery)
    for main, _ in time_shown(survey.shots).most_common(1):
        found = scenery[main]
        scenery[main] = replace(
            found,
            seats=found.seats if areas.seats is None else areas.seats,
            boards=_quads(areas.boards, found.boards),
            screens=_quads(areas.screens, found.screens),
        )
    kept = [replace(own, seats=[seat for seat in own.seats if not _is_hidden(seat, areas.excluded)]) for own in scenery]
    return replace(survey, scenery=kept, excluded=list(areas.excluded))


def _quads(boxes: list[Box] | None, found: list[Quad]) -> list[Quad]:
    """One that was left as it was keeps its perspective."""
    if boxes is None:
        return found
    rectangles = ([[x0, y0], [x1, y0], [x1, y1], [x0, y1]] for x0, y0, x1, y1 in boxes)
    return [
        next((quad for quad in found if np.abs(bounds(np.array(quad)) - box).max() < UNMOVED), rectangle)
        for box, rectangle in zip(boxes, rectangles, strict=True)
    ]


def _is_hidden(seat: Box, excluded: list[Box]) -> bool:
    shared = (np.maximum(np.minimum(seat[2:], box[2:]) - np.maximum(seat[:2], box[:2]), 0).prod() for box in excluded)
    return bool(sum(shared) > HIDDEN * (seat[2] - seat[0]) * (seat[3] - seat[1]))
