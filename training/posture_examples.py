"""Features of labelled pupils, read from the seats that Lectern itself finds, as filmed and with augmentation."""

import tempfile
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from training.rooms import DISCUSSING, Room, Still, read_picture
from worker.media.probe import probe
from worker.models.loading import Models
from worker.models.pose import body_unit
from worker.pipeline.stage import AnalysisOptions
from worker.pipeline.survey import Survey
from worker.pipeline.surveying import survey_recording
from worker.room.seats import head_places, upper_bodies
from worker.stages.students.features import SeatFeatures, extract_seat_features

MIN_OVERLAP = 0.3  # of a seat with a labelled box, for the seat to take its label

EMPTY = "empty"  # the label of a place without a pupil
EMPTY_PLACES = 4  # in each still
EMPTY_CANDIDATES = 2000  # random boxes, among which those are sought
EMPTY_SCATTER_PARTS = 6  # candidates lie about a seat with a standard deviation of the picture's size over this
EMPTY_CLEARANCE = 0.8  # body widths from the nearest head

# Augmentation: what another camera, and the seats found through it, might do to the same room.
VARIANTS = 6  # the odd ones are mirrored
AS_FILMED, FIRST_DISTORTED = 0, 2
SEAT_SHIFT = (0.07, 0.05)  # body widths across and down: the standard deviation of a whole box's move
EDGE_SHIFT = 0.05  # body widths: the same of each edge
COLOUR_GAINS, GAMMAS = (0.8, 1.2), (0.6, 1.4)
SCALES, VERTICAL_STRETCHES = (0.45, 1), (0.88, 1.12)


@dataclass(frozen=True)
class RoomExamples:
    """A room's places are its seats, and then EMPTY_PLACES."""

    room: Room
    survey: Survey
    labels: np.ndarray  # (stills, places); "" where it is not known
    skeletons: np.ndarray  # (VARIANTS, stills, places, POINTS, 2) body widths
    cues: np.ndarray  # (VARIANTS, stills, places, cues)
    shows_hands: np.ndarray  # (VARIANTS, stills, places)

    @property
    def seats(self) -> np.ndarray:
        """(seats, 4) as fractions of the picture."""
        return np.array(self.survey.scenery[0].seats)


def read_examples(room: Room, models: Models) -> RoomExamples:
    survey = _survey(room, models)
    seats = np.array(survey.scenery[0].seats)
    by_still = models.map(lambda index: _read_variants(room, index, seats, models), range(len(room.stills)))
    labels = np.array([_seat_labels(still, seats) + [EMPTY] * EMPTY_PLACES for still in room.stills])
    skeletons = np.array([[variant.skeletons for variant in still] for still in by_still])
    cues = np.array([[variant.cues for variant in still] for still in by_still])
    shows_hands = np.array([[variant.shows_hands for variant in still] for still in by_still])
    return RoomExamples(room, survey, labels, *(array.swapaxes(0, 1) for array in (skeletons, cues, shows_hands)))


def _survey(room: Room, models: Models) -> Survey:
    with tempfile.TemporaryDirectory() as scratch:
        film = Path(scratch, "room.mp4")
        room.write_film(film)
        source = probe([film], [room.name])
        return survey_recording(source, AnalysisOptions("students"), models, Path(scratch), lambda share_done: None)


def _read_variants(room: Room, index: int, seats: np.ndarray, models: Models) -> list[SeatFeatures]:
    """The features of all places in one still, for each variant."""
    still = room.stills[index]
    picture = read_picture(still.path)
    seat_boxes = seats * np.tile(picture.shape[1::-1], 2)
    empty_boxes = _empty_places(picture, still, seat_boxes, models, np.random.default_rng(index))
    places = np.vstack([seat_boxes, empty_boxes])
    return [extract_seat_features(*_augmented(picture, places, variant), models) for variant in range(VARIANTS)]


def _seat_labels(still: Still, seats: np.ndarray) -> list[str]:
    """A seat without a pupil's box of its own is DISCUSSING if its head lies in a group's box."""
    heads = head_places(seats)[:, None]
    groups = still.boxes[np.isin(still.labels, DISCUSSING)]
    is_in_group = ((heads > groups[:, :2]) & (heads < groups[:, 2:])).all(-1).any(-1)
    labels = still.labels_of(seats, MIN_OVERLAP)
    for seat in np.flatnonzero(is_in_group):
        labels[seat] = labels[seat] or DISCUSSING
    return labels


def _empty_places(
    picture: np.ndarray, still: Still, seats: np.ndarray, models: Models, random: np.random.Generator
) -> np.ndarray:
    """Seat-sized boxes near the seats with no one's head in them: desks, chairs, the teacher's back. In pixels."""
    size = np.array(picture.shape[1::-1])
    detected = models.people.find_within(picture, np.r_[0, 0, size])
    labelled = still.boxes[still.is_pupil] * np.tile(size, 2)
    heads = head_places(upper_bodies(np.vstack([detected, seats, labelled])))

    origins = random.choice(seats, EMPTY_CANDIDATES)
    places = origins + np.tile(random.normal(0, size / EMPTY_SCATTER_PARTS, (EMPTY_CANDIDATES, 2)), 2)
    to_nearest_head = np.linalg.norm(head_places(places)[:, None] - heads, axis=-1).min(1)
    is_clear = to_nearest_head > EMPTY_CLEARANCE * body_unit(places)
    is_inside = (places[:, :2] > 0).all(1) & (places[:, 2:] < size).all(1)
    return places[is_inside & is_clear][:EMPTY_PLACES]


def _augmented(picture: np.ndarray, boxes: np.ndarray, variant: int) -> tuple[np.ndarray, np.ndarray]:
    """A variant changes all of a room's stills alike, as another camera would. Boxes are in pixels."""
    if variant >= FIRST_DISTORTED:
        picture, boxes = _distorted(picture, boxes, np.random.default_rng(variant))
    return _mirrored(picture, boxes) if variant % 2 else (picture, boxes)


def _distorted(picture: np.ndarray, boxes: np.ndarray, random: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    box_shifts = np.tile(random.normal(0, SEAT_SHIFT, (len(boxes), 2)), 2)
    shifts = box_shifts + random.normal(0, EDGE_SHIFT, boxes.shape)
    tinted = np.clip(np.arange(256)[:, None] / 255 * random.uniform(*COLOUR_GAINS, 3), 0, 1)
    tone_curve = tinted ** random.uniform(*GAMMAS)
    scale = random.uniform(*SCALES) * np.array([1, random.uniform(*VERTICAL_STRETCHES)])

    picture = cv2.LUT(picture, (255 * tone_curve[None]).astype(np.uint8))
    picture = cv2.resize(picture, None, fx=scale[0], fy=scale[1], interpolation=cv2.INTER_AREA)
    return picture, (boxes + shifts * body_unit(boxes)[:, None]) * np.tile(scale, 2)


def _mirrored(picture: np.ndarray, boxes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    width = picture.shape[1]
    left, top, right, bottom = boxes.T
    return cv2.flip(picture, 1), np.column_stack([width - right, top, width - left, bottom])
