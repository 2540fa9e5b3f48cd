"""Labelled classroom stills: each folder of DATA/classrooms holds one camera's pictures and a labels.json."""

import json
import random
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from app.timeline.labels import GROUP_WORK, MIXED, POSTURES
from simulation.films import write_film
from worker.models.boxes import overlaps
from worker.stages.students.classifier import AHEAD, AWAY, DOWN, HAND

# The data set's own labels. A box of DISCUSSING holds a whole group; any other holds one pupil.
LOOKING_UP, READING, WRITING, DISCUSSING = "lookup", "read", "write", "discuss"
TURNING_HEAD, RAISING_HAND = "turn_head", "raise_hand"
POSTURE_OF = {LOOKING_UP: AHEAD, READING: DOWN, WRITING: DOWN, TURNING_HEAD: AWAY, RAISING_HAND: HAND}
NO_PUPIL = -1

# What makes a still's situation clear enough to score.
MIN_GROUPS = 3  # for group work
MAJORITY_SHARE, MIN_MAJORITY_PUPILS = 0.6, 10  # in one posture, for the situation of that posture
MIN_MIXED_PUPILS = 15  # labelled, with under half in any one posture

HOLD_SECONDS = 6  # for which the room's film shows each still
SCENE_STILLS = 6  # of one situation in a row


def read_picture(path: Path) -> np.ndarray:
    """(height, width, 3) RGB."""
    picture = cv2.imdecode(np.fromfile(path, np.uint8), cv2.IMREAD_COLOR_RGB)
    if picture is None:
        raise ValueError(f"{path} is not a picture")
    return picture


@dataclass(frozen=True)
class Still:
    path: Path
    labels: list[str]
    boxes: np.ndarray  # (labels, 4) as fractions of the picture

    @property
    def is_pupil(self) -> np.ndarray:
        """(labels,) whether the box holds one pupil in a known posture."""
        return np.isin(self.labels, list(POSTURE_OF))

    @property
    def situation(self) -> str | None:
        """The key of what most labelled pupils do, or None where the still has no clear answer."""
        if self.labels.count(DISCUSSING) >= MIN_GROUPS:
            return GROUP_WORK.key
        counts = Counter(POSTURE_OF[label] for label in self.labels if label in POSTURE_OF)
        if not counts:
            return None
        [(posture, count)] = counts.most_common(1)
        if count >= max(MIN_MAJORITY_PUPILS, MAJORITY_SHARE * counts.total()):
            return POSTURES[posture].key
        if counts.total() >= MIN_MIXED_PUPILS and count < counts.total() / 2:
            return MIXED.key
        return None

    def pupils_of(self, seats: np.ndarray, min_overlap: float) -> np.ndarray:
        """Pairs pupils with (seats, 4) boxes one to one, the closest first: the number of each one's, or NO_PUPIL."""
        found = np.full(len(seats), NO_PUPIL)
        overlap = np.where(self.is_pupil, overlaps(seats, self.boxes), 0)
        while overlap.size and overlap.max() >= min_overlap:
            seat, pupil = np.unravel_index(overlap.argmax(), overlap.shape)
            found[seat] = pupil
            overlap[seat], overlap[:, pupil] = 0, 0
        return found


@dataclass(frozen=True)
class Room:
    name: str
    stills: list[Still]
    is_fixed: bool  # whether its camera is

    def write_film(self, path: Path) -> None:
        """A video that shows each still for HOLD_SECONDS."""
        pictures = (read_picture(still.path) for still in self.stills)
        write_film(path, (picture for picture in pictures for _ in range(HOLD_SECONDS)), rate=1)


def load_room(data: Path, name: str) -> Room:
    path = data / "classrooms" / name / "labels.json"
    if not path.exists():
        raise SystemExit(f"{path} is missing")
    content, stills = json.loads(path.read_bytes()), []
    for file_name, rows in sorted(content["frames"].items()):
        labels = [label for label, *_ in rows]
        boxes = np.array([box for _, *box in rows]).reshape(-1, 4)
        stills.append(Still(path.with_name(file_name), labels, boxes))
    return Room(name, _in_scenes(stills), content["fixed_camera"])


def _in_scenes(stills: list[Still]) -> list[Still]:
    """The stills have no times, so they are put in shuffled runs of one situation."""
    by_situation = defaultdict(list)
    for still in stills:
        by_situation[still.situation].append(still)
    scenes = [
        alike[start : start + SCENE_STILLS]
        for alike in by_situation.values()
        for start in range(0, len(alike), SCENE_STILLS)
    ]
    random.Random(1).shuffle(scenes)
    return [still for scene in scenes for still in scene]
