"""Simulated readings of a class, for testing what comes after the models."""

import numpy as np

from app.timeline.model import Placement, Timeline
from simulation.stages import result_of
from worker.media.shots import SAMPLE_MS, Shot
from worker.media.source import Media, MediaFile
from worker.pipeline.survey import RoomLayout, Survey
from worker.stages.students import STUDENTS
from worker.stages.students.classifier import (
    AHEAD,
    ANY_HAND,
    AWAY,
    DOWN,
    HAND,
    HEAD_POSTURES,
    HIGH_HAND,
    LOWERED,
    OCCUPIED,
    RELATIVE,
    TURN,
    WRITING,
)
from worker.stages.students.extraction import ROW, SeatMeasurements
from worker.stages.students.features import ARMS, FACE, NOSE

ABSENT = -1
HAND_AT_FACE = 4  # a posture: looking ahead with a hand beside the face, which may be raised or may hold up the chin
UPRIGHT = np.array(
    [(0, 0.03), (0.07, -0.04), (-0.07, -0.04), (0.16, 0), (-0.16, 0)]
    + [(side * x, y) for x, y in ((0.33, 0.38), (0.42, 0.7), (0.15, 0.75)) for side in (1, -1)]
)


def script(*scenes, seats=20):
    """(seconds, posture of all or of each) pairs as postures (samples, seats)."""
    return np.vstack([np.broadcast_to(posture, (seconds // 2, seats)) for seconds, posture in scenes])


def analyse(postures, turns=1, leans=0, writing=-2, shows_hands=True, seed=0, facing=0, lowered=0):
    """`turns` is the side to which a student looks away, and `leans` a sideways shift, in body widths.

    The camera's place adds `facing` to each head's turn, and `lowered` to how far down it looks.
    """
    random = np.random.default_rng(seed)
    samples, seats = postures.shape
    skeletons = UPRIGHT + random.normal(0, 0.008, (samples, seats, *UPRIGHT.shape))
    skeletons[..., FACE, 1] += 0.2 * (postures == DOWN)[..., None]
    skeletons[..., NOSE, 0] += 0.15 * (postures == AWAY) * turns
    skeletons[..., ARMS.stop - 1, 1] -= postures == HAND
    skeletons[..., 0] += np.broadcast_to(leans, postures.shape)[..., None]

    rows = np.zeros(postures.shape, ROW)
    rows["sample"], rows["seat"] = np.indices(postures.shape)
    rows["skeleton"], rows["shows_hands"] = skeletons, shows_hands
    heads = np.where(np.isin(postures, [DOWN, AWAY]), postures, AHEAD)
    evidence = 4 * np.eye(HEAD_POSTURES)[heads] + random.normal(0, 0.8, (samples, seats, HEAD_POSTURES))
    rows["scores"][..., RELATIVE] = evidence + random.normal(0, 2, (seats, HEAD_POSTURES))  # each looks different
    rows["scores"][..., LOWERED] = np.where(postures == DOWN, 2.5, -1.5) + lowered + random.normal(0, 0.8, heads.shape)
    rows["scores"][..., TURN] = (postures == AWAY) * turns + facing + random.normal(0, 0.1, heads.shape)
    rows["scores"][..., ANY_HAND] = np.where(np.isin(postures, [HAND, HAND_AT_FACE]), 3, -5)
    rows["scores"][..., HIGH_HAND] = np.where(postures == HAND, 5, -5)
    rows["scores"][..., OCCUPIED], rows["scores"][..., WRITING] = 5, writing

    duration_ms = samples * SAMPLE_MS
    corners = [(0.02 + 0.095 * (seat % 10), 0.02 + 0.095 * (seat // 10)) for seat in range(seats)]
    media = Media((MediaFile(0, 0, duration_ms, 0, None),), ())
    scenery = RoomLayout([(x, y, x + 0.08, y + 0.09) for x, y in corners])
    survey = Survey(media, "students", 1, [Shot(0, duration_ms, 0)], [scenery])
    timeline = Timeline(
        "students", duration_ms, 1, recordings=[Placement(0, duration_ms, 1, "students", tracks=["situation", "hands"])]
    )
    return result_of([STUDENTS], duration_ms, survey, SeatMeasurements(rows[postures != ABSENT]), timeline=timeline)


def scenes(result):
    return [(span.start_ms // 1000, span.label) for span in result.timeline.tracks["situation"]]
