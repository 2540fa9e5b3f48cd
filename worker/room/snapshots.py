"""One of the few pictures from which a recording is surveyed."""

from dataclasses import dataclass

import numpy as np

from worker.media.pictures import fit_within

SMALL_SIDE = 640  # pixels: dozens of snapshots are held at once


@dataclass(frozen=True)
class Snapshot:
    people: np.ndarray  # (people, 4) pixels of the full picture
    small: np.ndarray  # the RGB picture within SMALL_SIDE
    size: tuple[int, int]  # width and height of the full picture
    facing: tuple[bool, ...] = ()  # whether each of some seated people faces the camera

    @classmethod
    def of(cls, picture: np.ndarray, people: np.ndarray, facing: tuple[bool, ...] = ()) -> "Snapshot":
        return cls(people, fit_within(picture, SMALL_SIDE), (picture.shape[1], picture.shape[0]), facing)
