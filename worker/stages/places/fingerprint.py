"""A fingerprint of where the camera stands: which way the edges run in each part of the picture, as 512 bits."""

import hashlib

import cv2
import numpy as np

from worker.media.frames import shrink

PICTURE_SIZE = (320, 180)  # the sizes below are its pixels
GRID = (16, 9)  # too coarse for a face or clothes, and for a tripod that is set up a little differently
EDGE_SIGMA, DIRECTION_SIGMA = 1, 4
BLACK_LEVEL = 10  # added before the logarithm, which evens out the lighting, so that noise in the dark stays small
FAINT_EDGE = 0.002  # squared slope of the logarithm: a blank wall has no direction
DIRECTIONS = 2 * GRID[0] * GRID[1]
MIN_SPREAD = 0.01  # of the directions over the picture: one with less is blank, and could be anywhere
BITS = 512


def edge_directions(picture: np.ndarray) -> np.ndarray:
    """(DIRECTIONS,) from an RGB picture: the two parts of the structure tensor's direction, in each cell."""
    grey = cv2.cvtColor(shrink(picture, *PICTURE_SIZE), cv2.COLOR_RGB2GRAY)
    light = cv2.GaussianBlur(np.log(grey.astype(np.float32) + BLACK_LEVEL), (0, 0), EDGE_SIGMA)
    across, down = cv2.Sobel(light, -1, 1, 0), cv2.Sobel(light, -1, 0, 1)
    products = np.dstack([across**2 - down**2, 2 * across * down, across**2 + down**2])
    tensor = cv2.GaussianBlur(products, (0, 0), DIRECTION_SIGMA)
    directions = cv2.resize(tensor[..., :2] / (tensor[..., 2:] + FAINT_EDGE), GRID, interpolation=cv2.INTER_AREA)
    # Every room has more level edges than others, which says nothing of this one.
    return (directions - directions.mean((0, 1))).ravel()


def fingerprint(directions: np.ndarray) -> str | None:
    """Hexadecimal, from (pictures, DIRECTIONS) of one camera position. None where they show nothing.

    Each bit says on which side of a fixed random plane their mean lies, so two fingerprints differ in a share of their
    bits that grows with the angle between the means.
    """
    mean = directions.mean(0, dtype=np.float32)
    if mean.std() < MIN_SPREAD:
        return None
    # NumPy's generators may change between releases, and stored fingerprints must not.
    noise = np.frombuffer(hashlib.shake_128(b"places").digest(BITS * DIRECTIONS // 8), np.uint8)
    planes = np.where(np.unpackbits(noise), 1, -1).reshape(BITS, DIRECTIONS)
    return np.packbits(planes @ mean > 0).tobytes().hex()
