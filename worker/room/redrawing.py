"""Lays the areas that an instructor drew over those that the survey found."""

from dataclasses import replace
from itertools import compress

import numpy as np

from app.timeline.areas import DrawnAreas
from app.timeline.model import Box
from worker.media.shots import time_shown
from worker.pipeline.survey import Quad, RoomLayout, Survey
from worker.room.quads import bounds
from worker.room.seats import is_hidden

MAX_UNMOVED_SHIFT = 0.004  # of the picture: a box this near to a found one was left as it was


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
    scenery = [_without_hidden_seats(layout, areas.excluded) for layout in scenery]
    return replace(survey, scenery=scenery, excluded=list(areas.excluded))


def _quads(drawn: list[Box] | None, found: list[Quad]) -> list[Quad]:
    """The drawn boxes as quadrilaterals, or the found ones where nothing was drawn."""
    return found if drawn is None else [_quad(box, found) for box in drawn]


def _quad(box: Box, found: list[Quad]) -> Quad:
    """A box that was left as it was keeps its perspective."""
    for quad in found:
        if np.abs(bounds(np.array(quad)) - box).max() < MAX_UNMOVED_SHIFT:
            return quad
    x0, y0, x1, y1 = box
    return [[x0, y0], [x1, y0], [x1, y1], [x0, y1]]


def _without_hidden_seats(layout: RoomLayout, excluded: list[Box]) -> RoomLayout:
    hidden = is_hidden(np.reshape(layout.seats, (-1, 4)), excluded)
    return replace(layout, seats=list(compress(layout.seats, ~hidden)))
