"""Cues of labelled pupils, read from the seats that Lectern itself finds, as they are and through other cameras."""

import tempfile
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from training.rooms import Room, Still
from worker.media.probe import probe
from worker.models.loading import Models
from worker.models.pose import body_unit
from worker.pipeline.survey import Survey
from worker.pipeline.surveying import AnalysisOptions, survey_recording
from worker.room.seats import head_places, upper_bodies
from worker.stages.students.features import Sight, look_at_seats

VARIANTS = 6  # as filmed, mirrored, and four with other seats' outlines, light and sharpness
EMPTY_PLACES = 4  # in each still
EMPTY = "empty"
MIN_OVERLAP = 0.3


@dataclass(frozen=True)
class Examples:
    """Arrays over (variants, stills, seats and then EMPTY_PLACES)."""

    room: Room
    survey: Survey
    labels: np.ndarray  # without the first axis
    skeletons: np.ndarray
    cues: np.ndarray
    shows_hands: np.ndarray


def read_examples(room: Room, models: Models) -> Examples:
    with tempfile.TemporaryDirectory() as scratch:
        room.film(film := Path(scratch, "room.mp4"))
        survey = survey_recording(
            probe([film], [room.name]), AnalysisOptions("students"), models, Path(scratch), lambda done: None
        )
    seats = np.array(survey.scenery[0].seats)

    def read(numbered: tuple[int, Still]) -> list[Sight]:
        picture = numbered[1].picture()
        boxes = seats * np.tile(picture.shape[1::-1], 2)
        empty = _empty_places(picture, numbered[1], boxes, models, np.random.default_rng(numbered[0]))
        varied = (_vary(picture, np.vstack([boxes, empty]), variant) for variant in range(VARIANTS))
        return [look_at_seats(other, places, models) for other, places in varied]

    sights = models.map(read, enumerate(room.stills))
    labels = np.array([_labels(still, seats) + [EMPTY] * EMPTY_PLACES for still in room.stills])
    columns = (np.array([[sight[i] for sight in still] for still in sights]) for i in range(3))
    return Examples(room, survey, labels, *(column.swapaxes(0, 1) for column in columns))


def _labels(still: Still, seats: np.ndarray) -> list[str]:
    """Pupils in a group have one box between them."""
    heads, groups = head_places(seats)[:, None], still.boxes[np.isin(still.labels, "discuss")]
    in_group = ((heads > groups[:, :2]) & (heads < groups[:, 2:])).all(-1).sum(-1)
    return [
        label or "discuss" * bool(x) for label, x in zip(still.labels_of(seats, MIN_OVERLAP), in_group, strict=True)
    ]


def _empty_places(
    picture: np.ndarray, still: Still, seats: np.ndarray, models: Models, random: np.random.Generator
) -> np.ndarray:
    """Seat-sized boxes near the seats with no one's head in them: desks, chairs, the teacher's back."""
    size = np.array(picture.shape[1::-1])
    people = np.vstack(
        [models.people.find_within(picture, np.r_[0, 0, size]), seats, still.boxes[still.pupils] * np.tile(size, 2)]
    )
    places = random.choice(seats, 2000) + np.tile(random.normal(0, size / 6, (2000, 2)), 2)
    apart = np.linalg.norm(head_places(places)[:, None] - head_places(upper_bodies(people)), axis=-1).min(1)
    is_inside = (places[:, :2] > 0).all(1) & (places[:, 2:] < size).all(1)
    return places[is_inside & (apart > 0.8 * body_unit(places))][:EMPTY_PLACES]


def _vary(picture: np.ndarray, boxes: np.ndarray, variant: int) -> tuple[np.ndarray, np.ndarray]:
    """A variant changes all of a room's stills alike, as another camera would."""
    random = np.random.default_rng(variant)
    if variant >= 2:
        shifts = np.tile(random.normal(0, [0.07, 0.05], (len(boxes), 2)), 2) + random.normal(0, 0.05, boxes.shape)
        tones = np.clip(np.arange(256)[:, None] / 255 * random.uniform(0.8, 1.2, 3), 0, 1) ** random.uniform(0.6, 1.4)
        scale = random.uniform(0.45, 1) * np.array([1, random.uniform(0.88, 1.12)])
        picture = cv2.LUT(picture, (255 * tones[None]).astype(np.uint8))
        picture = cv2.resize(picture, None, fx=scale[0], fy=scale[1], interpolation=cv2.INTER_AREA)
        boxes = (boxes + shifts * body_unit(boxes)[:, None]) * np.tile(scale, 2)
    if variant % 2:
        return cv2.flip(picture, 1), boxes[:, [2, 1, 0, 3]] * [-1, 1, -1, 1] + [picture.shape[1], 0] * 2
    return picture, boxes
