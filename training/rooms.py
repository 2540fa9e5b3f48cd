"""Labelled classroom stills: each folder holds one fixed camera's pictures and a labels.json."""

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

POSTURE_OF = {"lookup": AHEAD, "read": DOWN, "write": DOWN, "turn_head": AWAY, "raise_hand": HAND}
HOLD_SECONDS = 6
SCENE_STILLS = 6


@dataclass(frozen=True)
class Still:
    path: Path
    labels: list[str]
    boxes: np.ndarray  # (labels, 4) as fractions of the picture

    def picture(self) -> np.ndarray:
        return cv2.imdecode(np.fromfile(self.path, np.uint8), cv2.IMREAD_COLOR_RGB)  # type: ignore[return-value]

    @property
    def pupils(self) -> np.ndarray:
        return np.isin(self.labels, list(POSTURE_OF))

    @property
    def situation(self) -> str | None:
        """What most labelled pupils do, or None where the still has no clear answer."""
        if self.labels.count("discuss") >= 3:
            return GROUP_WORK.key
        counts = Counter(POSTURE_OF[label] for label in self.labels if label in POSTURE_OF)
        posture, count = counts.most_common(1)[0] if counts else (0, 0)
        if count >= max(10, 0.6 * counts.total()):
            return POSTURES[posture].key
        return MIXED.key if counts.total() >= 15 and 2 * count < counts.total() else None

    def labels_of(self, seats: np.ndarray, min_overlap: float) -> list[str]:
        """Pairs pupils with seats one to one, the closest first. A seat without a pupil gets an empty label."""
        found = [""] * len(seats)
        closeness = overlaps(seats, self.boxes) * self.pupils
        while closeness.size and closeness.max() >= min_overlap:
            seat, pupil = np.unravel_index(closeness.argmax(), closeness.shape)
            found[seat] = self.labels[pupil]
            closeness[seat], closeness[:, pupil] = 0, 0
        return found


@dataclass(frozen=True)
class Room:
    name: str
    stills: list[Still]

    def film(self, path: Path) -> None:
        pictures = (still.picture() for still in self.stills)
        write_film(path, (picture for picture in pictures for _ in range(HOLD_SECONDS)), 1)


def load_rooms(data: Path) -> list[Room]:
    rooms = []
    for path in sorted(data.glob("classrooms/*/labels.json")):
        frames = json.loads(path.read_bytes())["frames"]
        stills = [
            Still(path.with_name(name), [row[0] for row in rows], np.array([row[1:] for row in rows]).reshape(-1, 4))
            for name, rows in sorted(frames.items())
        ]
        rooms.append(Room(path.parent.name, _in_scenes(stills)))
    if not rooms:
        raise SystemExit(f"{data} holds no classrooms/*/labels.json")
    return rooms


def _in_scenes(stills: list[Still]) -> list[Still]:
    """The stills have no times, so they are shown in shuffled runs of one situation."""
    alike = defaultdict(list)
    for still in stills:
        alike[still.situation].append(still)
    scenes = [
        group[start : start + SCENE_STILLS] for group in alike.values() for start in range(0, len(group), SCENE_STILLS)
    ]
    random.Random(1).shuffle(scenes)
    return [still for scene in scenes for still in scene]
