"""Measures the values inside DINOv2, so that it can compute in bytes: python -m training.fit_ranges DATA"""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import typer

from app.settings import Settings
from training.fit_postures import FITTED_ROOMS
from training.rooms import Room, load_room, read_picture
from worker.models import dino
from worker.models.loading import Models
from worker.models.pose import body_unit
from worker.room.seats import head_places, upper_bodies
from worker.stages.students.hand_search import around_head

STILLS, PUPILS = 12, 4  # of each room, and of each still


def pictures_of_pupils(room: Room) -> Iterator[np.ndarray]:
    random = np.random.default_rng(0)
    for still in room.stills[:: len(room.stills) // STILLS]:
        picture = read_picture(still.path)
        pupils = random.permutation(still.boxes[still.is_pupil])[:PUPILS]
        boxes = upper_bodies(pupils * np.tile(picture.shape[1::-1], 2))
        for head, unit in zip(head_places(boxes), body_unit(boxes), strict=True):
            yield around_head(picture, head, unit)


def main(data: Path) -> None:
    pictures = [picture for name in FITTED_ROOMS for picture in pictures_of_pupils(load_room(data, name))]
    ranges = dino.measure_ranges(Models(Settings()).fetch().folder, pictures)
    dino.RANGES.save(ranges, "training.fit_ranges", [f"classrooms/{name}" for name in FITTED_ROOMS])


if __name__ == "__main__":
    typer.run(main)
