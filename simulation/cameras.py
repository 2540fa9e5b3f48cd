"""What a camera that sways, pans and zooms sees of a made-up room."""

import cv2
import numpy as np

from simulation.footage import HEIGHT, WIDTH

PICTURE_SIZE = (640, 360)


def wide_room(seed=0):
    """A wall of pale pictures, twice as wide as `footage.classroom`."""
    random = np.random.default_rng(seed)
    room = np.full((HEIGHT, 2 * WIDTH, 3), 190, np.uint8)
    for _ in range(900):
        x, y = random.integers(0, 2 * WIDTH), random.integers(0, HEIGHT)
        room[y : y + random.integers(8, 40), x : x + random.integers(8, 50)] = random.integers(110, 250)
    # Lit unevenly, or it would pass for a slide.
    return (room * np.linspace(1, 0.7, HEIGHT)[:, None, None]).astype(np.uint8)


def filmed(room, x, y=HEIGHT / 2, zoom=1.0, roll=0.0):
    """The picture whose middle is this pixel of the room. `roll` is in degrees."""
    move = cv2.getRotationMatrix2D((float(x), float(y)), float(roll), float(zoom))
    move[:, 2] += np.divide(PICTURE_SIZE, 2) - (x, y)
    return cv2.warpAffine(room, move, PICTURE_SIZE, borderMode=cv2.BORDER_REPLICATE)
