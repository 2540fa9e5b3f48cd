"""Features of labelled pupils, read from the seats that Lectern itself finds, as filmed and with augmentation."""

import tempfile
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Self

import cv2
import numpy as np

from training.augmentation import AS_FILMED, VARIANTS, augmented
from training.rooms import DISCUSSING, NO_PUPIL, RAISING_HAND, Room, Still, read_picture
from worker.media.probe import probe
from worker.models.loading import Models
from worker.models.pose import body_unit
from worker.pipeline.stage import AnalysisOptions
from worker.pipeline.surveying import survey_recording
from worker.room.seats import HEAD_DEPTH, head_places, upper_bodies
from worker.stages.students.features import extract_seat_features, head_middles
from worker.stages.students.hand_search import around_head

MIN_OVERLAP = 0.3  # of a seat with a labelled box, for the seat to take its label
HIGH_HAND = 0.65  # body widths from the middle of the head to the top of a box that holds a hand above it
NO_SEAT, NO_CLASS = -1, -1  # of an empty place, and of an example that a fit leaves out
JPEG_QUALITY = 95  # at which the pictures around the heads are kept, since there are tens of thousands

EMPTY = "empty"  # the label of a place without a pupil
EMPTY_PLACES = 4  # in each still
EMPTY_CANDIDATES = 2000  # random boxes, among which those are sought
EMPTY_SCATTER_PARTS = 6  # candidates lie about a seat with a standard deviation of the picture's size over this
DETECTION_PIXELS = 640 * 360  # enough for those who have neither a seat nor a label, such as the teacher
EMPTY_CLEARANCE = 0.8  # body widths from the nearest head


@dataclass(frozen=True)
class Examples:
    """A row for each place in each variant of a still. Places without a label are read only as filmed."""

    stills: np.ndarray  # their numbers in the room
    variants: np.ndarray
    seats: np.ndarray  # their numbers among the still's seats, or NO_SEAT for an empty place
    labels: np.ndarray  # "" where it is not known
    is_high: np.ndarray  # whether a raised hand is above the head
    skeletons: np.ndarray  # (examples, POINTS, 2) body widths
    cues: np.ndarray  # (examples, cues)
    shows_hands: np.ndarray
    jpegs: np.ndarray  # objects: what `around_head` gives

    @classmethod
    def joined(cls, parts: list[Self]) -> Self:
        return cls(*(np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(cls)))

    def patches(self, rows: np.ndarray, models: Models) -> np.ndarray:
        """The features that the search for hands reads, for some examples."""
        return models.patches.read([np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR)) for jpeg in self.jpegs[rows]])


@dataclass(frozen=True)
class RoomExamples:
    room: Room
    seats: list[np.ndarray]  # of each still: (seats, 4) as fractions of the picture
    examples: Examples


def read_examples(room: Room, models: Models) -> RoomExamples:
    seats = find_room_seats(room, models)
    parts = models.map(lambda index: read_still(room, index, seats[index], models), range(len(room.stills)))
    return RoomExamples(room, seats, Examples.joined(parts))


def find_room_seats(room: Room, models: Models) -> list[np.ndarray]:
    """A fixed camera's stills share their seats. Those of a moving one have the people who are found in each."""
    if room.is_fixed:
        return [_surveyed_seats(room, models)] * len(room.stills)
    first = read_picture(room.stills[0].path)
    tiles, size = models.people.plan_tiles(first), np.tile(first.shape[1::-1], 2)
    return models.map(
        lambda still: upper_bodies(models.people.find(read_picture(still.path), tiles)) / size, room.stills
    )


def _surveyed_seats(room: Room, models: Models) -> np.ndarray:
    with tempfile.TemporaryDirectory() as scratch:
        film = Path(scratch, "room.mp4")
        room.write_film(film)
        source = probe([film], [room.name])
        survey = survey_recording(source, AnalysisOptions("students"), models, Path(scratch), lambda share_done: None)
    return np.array(survey.by_time_shown()[0].seats)


def read_still(room: Room, index: int, seats: np.ndarray, models: Models) -> Examples:
    still = room.stills[index]
    picture = read_picture(still.path)
    size = np.tile(picture.shape[1::-1], 2)
    empty = _empty_places(picture, still, seats * size, models, np.random.default_rng(index))
    places = np.vstack([seats * size, empty])
    labels = np.array(_seat_labels(still, seats) + [EMPTY] * len(empty))
    numbers = np.r_[np.arange(len(seats)), np.full(len(empty), NO_SEAT)]

    heads_y = head_middles(extract_seat_features(picture, places, models).skeletons, places)[:, 1]
    tops = np.r_[still.boxes[still.pupils_of(seats, MIN_OVERLAP), 1] * size[1], np.zeros(len(empty))]
    is_high = (labels == RAISING_HAND) & (heads_y - tops > HIGH_HAND * body_unit(places))
    # The detector's box of one picture takes in a raised arm, and a seat's does not. Both have to be learned.
    without_arms = places.copy()
    without_arms[is_high, 1] = np.maximum(places[:, 1], heads_y - HEAD_DEPTH * body_unit(places))[is_high]

    parts = []
    for variant in range(VARIANTS):
        seed = len(seats) if room.is_fixed else index
        changed, boxes = augmented(picture, without_arms if variant % 2 else places, variant, seed)
        rows = np.flatnonzero((labels != "") | (variant == AS_FILMED))
        features = extract_seat_features(changed, boxes[rows], models)
        jpegs = _pictures_around(changed, head_middles(features.skeletons, boxes[rows]), body_unit(boxes[rows]))
        known = (np.full(len(rows), index), np.full(len(rows), variant), numbers[rows], labels[rows], is_high[rows])
        parts.append(Examples(*known, features.skeletons, features.cues, features.shows_hands, jpegs))
    return Examples.joined(parts)


def _pictures_around(picture: np.ndarray, heads: np.ndarray, units: np.ndarray) -> np.ndarray:
    jpegs = np.empty(len(heads), object)
    for row, (head, unit) in enumerate(zip(heads, units, strict=True)):
        _, jpegs[row] = cv2.imencode(".jpg", around_head(picture, head, unit), [cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY])
    return jpegs


def _seat_labels(still: Still, seats: np.ndarray) -> list[str]:
    """A seat without a pupil's box of its own is DISCUSSING if its head lies in a group's box."""
    heads = head_places(seats)[:, None]
    groups = still.boxes[np.isin(still.labels, DISCUSSING)]
    is_in_group = ((heads > groups[:, :2]) & (heads < groups[:, 2:])).all(-1).any(-1)
    labels = ["" if pupil == NO_PUPIL else still.labels[pupil] for pupil in still.pupils_of(seats, MIN_OVERLAP)]
    for seat in np.flatnonzero(is_in_group):
        labels[seat] = labels[seat] or DISCUSSING
    return labels


def _empty_places(
    picture: np.ndarray, still: Still, seats: np.ndarray, models: Models, random: np.random.Generator
) -> np.ndarray:
    """Seat-sized boxes near the seats with no one's head in them: desks, chairs, the teacher's back. In pixels."""
    size = np.array(picture.shape[1::-1])
    detected = models.people.find_within(picture, np.r_[0, 0, size], DETECTION_PIXELS)
    labelled = still.boxes[still.is_pupil] * np.tile(size, 2)
    heads = head_places(upper_bodies(np.vstack([detected, seats, labelled])))

    origins = random.choice(seats, EMPTY_CANDIDATES)
    places = origins + np.tile(random.normal(0, size / EMPTY_SCATTER_PARTS, (EMPTY_CANDIDATES, 2)), 2)
    to_nearest_head = np.linalg.norm(head_places(places)[:, None] - heads, axis=-1).min(1)
    is_clear = to_nearest_head > EMPTY_CLEARANCE * body_unit(places)
    is_inside = (places[:, :2] > 0).all(1) & (places[:, 2:] < size).all(1)
    return places[is_inside & is_clear][:EMPTY_PLACES]
