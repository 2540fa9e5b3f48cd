"""Finds the people in one picture."""

import numpy as np

from worker.models.boxes import sizes
from worker.models.loading import Models
from worker.room.seats import STANDING_ASPECT, upper_bodies
from worker.room.snapshots import Snapshot

FACINGS_IN_A_SNAPSHOT = 5  # seated people whose pose is read, to tell a class's front from its back


def take_snapshot(picture: np.ndarray, tiles: list[np.ndarray], models: Models) -> Snapshot:
    """Of an RGB picture, which is searched in the detector's `tiles`."""
    people = models.people.find(picture, tiles)
    widths, heights = sizes(people).T
    seated = upper_bodies(people[heights < STANDING_ASPECT * widths])
    facing = tuple(models.pose.read(picture, box).faces_camera for box in seated[:FACINGS_IN_A_SNAPSHOT])
    return Snapshot.of(picture, people, facing)
