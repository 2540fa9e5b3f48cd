"""Measures the values inside three networks, so that they can compute in bytes: python -m training.fit_ranges DATA"""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import typer

from app.settings import Settings
from training.fit_postures import FITTED_ROOMS
from training.rooms import Room, load_room, read_picture
from worker.media.pictures import fit_within
from worker.models import detr, dino, seated
from worker.models.catalogue import PEOPLE
from worker.models.loading import Models
from worker.models.pose import body_unit
from worker.room.seats import head_places, upper_bodies
from worker.stages.students.hand_search import around_head

STILLS, PUPILS = 12, 4  # of each room, and of each still
DETECTED_SIDE = 960  # pixels, as the detector sees a whole picture


def some_pupils(room: Room) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Pictures, each with the pixel boxes (pupils, 4) of a few upper bodies."""
    random = np.random.default_rng(0)
    for still in room.stills[:: len(room.stills) // STILLS]:
        picture = read_picture(still.path)
        pupils = random.permutation(still.boxes[still.is_pupil])[:PUPILS]
        yield picture, upper_bodies(pupils * np.tile(picture.shape[1::-1], 2))


def main(data: Path) -> None:
    pictures, windows, heads = [], [], []
    for name in FITTED_ROOMS:
        for picture, boxes in some_pupils(load_room(data, name)):
            pictures.append(fit_within(picture, DETECTED_SIDE))
            windows += seated.cut_windows(picture, boxes)
            heads += [around_head(picture, *place) for place in zip(head_places(boxes), body_unit(boxes), strict=True)]
    models = Models(Settings()).fetch().folder
    origin = "training.fit_ranges", [f"classrooms/{name}" for name in FITTED_ROOMS]
    detr.RANGES.save(detr.ranges_for(models / PEOPLE.name, pictures), *origin)
    seated.RANGES.save(seated.ranges_for(models, windows), *origin)
    dino.RANGES.save(dino.ranges_for(models, heads), *origin)


if __name__ == "__main__":
    typer.run(main)
