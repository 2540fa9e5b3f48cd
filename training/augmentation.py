"""What another camera, and the seats found through it, might make of the same room. Boxes are in pixels."""

import cv2
import numpy as np

from worker.models.pose import body_unit
from worker.room.seats import head_places

VARIANTS = 8  # the odd ones are mirrored
AS_FILMED, FIRST_DISTORTED = 0, 2
CROWDED, GROWN_UP = (4, 5), (6, 7)

COLOUR_GAINS, GAMMAS = (0.8, 1.2), (0.6, 1.4)
SCALES = (0.35, 0.9)
CORNER_SHIFT = 0.1  # of the picture's size, at most: a camera that stands elsewhere, and not quite level
SEAT_SHIFT = (0.07, 0.05)  # body widths across and down: the standard deviation of a whole box's move
EDGE_SHIFT = 0.05  # body widths: the same of each edge

# From a low camera, the row in front hides the bodies, and the detector's box holds little but a head.
HIDDEN_SHARE = 0.5  # of the pupils
HIDING_HEAD = (0.3, 0.36)  # body widths from its middle to its side and to its top
HIDING_ACROSS, HIDING_DOWN = (-0.5, 0.5), (0.5, 0.75)  # body widths from the hidden pupil's head
HIDDEN_BOX_SCALES = (0.55, 1)

# The pupils are small children. An adult's head is narrower against the shoulders, and longer against its width.
ADULT_HEAD_WIDTHS, ADULT_HEAD_HEIGHTS = (0.62, 0.8), (0.75, 0.9)  # of the child's
NECK_DEPTH = 0.25  # body widths below the middle of the head
HEAD_REACH, WARP_REACH = 0.35, 0.8  # body widths from there: within the first all shrinks, and past the second nothing


def augmented(picture: np.ndarray, boxes: np.ndarray, variant: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """The same variant and seed change stills alike, so that a seat can still be compared with itself."""
    random = np.random.default_rng([variant, seed])
    if variant >= FIRST_DISTORTED:
        picture, boxes = _warped(picture, boxes, random)
        picture = _tinted(picture, random)
    if variant in GROWN_UP:
        picture, boxes = _grown_up(picture, boxes, random)
    if variant in CROWDED:
        picture, boxes = _crowded(picture, boxes, random)
    if variant >= FIRST_DISTORTED:
        boxes = _misplaced(boxes, random)
    return _mirrored(picture, boxes) if variant % 2 else (picture, boxes)


def _warped(picture: np.ndarray, boxes: np.ndarray, random: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Smaller, and in another perspective. Its corners move inwards, so that nobody leaves the picture."""
    scale = random.uniform(*SCALES)
    small = cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    size = np.array(small.shape[1::-1])
    corners = np.array([[0, 0], [1, 0], [1, 1], [0, 1]])
    moved = np.abs(corners - random.uniform(0, 2 * CORNER_SHIFT, corners.shape))
    homography = cv2.getPerspectiveTransform(*((points * size).astype(np.float32) for points in (corners, moved)))

    left, top, right, bottom = scale * boxes.T
    across, down = (left + right) / 2, (top + bottom) / 2
    edge_middles = np.stack([left, down, across, top, right, down, across, bottom], -1).reshape(-1, 4, 2)
    edges = cv2.perspectiveTransform(edge_middles, homography)
    return cv2.warpPerspective(small, homography, size.tolist()), edges[:, range(4), [0, 1, 0, 1]]


def _tinted(picture: np.ndarray, random: np.random.Generator) -> np.ndarray:
    tinted = np.clip(np.arange(256)[:, None] / 255 * random.uniform(*COLOUR_GAINS, 3), 0, 1)
    tone_curve = tinted ** random.uniform(*GAMMAS)
    return cv2.LUT(picture, (255 * tone_curve[None]).astype(np.uint8))


def _grown_up(picture: np.ndarray, boxes: np.ndarray, random: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """With each head shrunk towards its neck."""
    height, width = picture.shape[:2]
    pixels = np.dstack(np.meshgrid(np.arange(width, dtype=np.float32), np.arange(height, dtype=np.float32)))
    sources, boxes = pixels.copy(), boxes.copy()
    for box, head, unit in zip(boxes, head_places(boxes), body_unit(boxes), strict=True):
        scale = np.array([random.uniform(*ADULT_HEAD_WIDTHS), random.uniform(*ADULT_HEAD_HEIGHTS)])
        left, top = np.maximum(head - WARP_REACH * unit, 0).astype(int)
        right, bottom = np.maximum(head + WARP_REACH * unit, 0).astype(int)
        area, neck = np.s_[top:bottom, left:right], head + np.array([0, NECK_DEPTH * unit])
        from_neck = pixels[area] - neck
        near_head = np.interp(np.linalg.norm(pixels[area] - head, axis=-1) / unit, [HEAD_REACH, WARP_REACH], [1, 0])
        above_neck = np.interp(from_neck[..., 1] / unit, [-NECK_DEPTH / 2, NECK_DEPTH / 2], [1, 0])
        sources[area] += (near_head * above_neck)[..., None] * from_neck * (1 / scale - 1)
        box[1] += (1 - scale[1]) * (neck[1] - box[1])
    return cv2.remap(picture, sources[..., 0], sources[..., 1], cv2.INTER_LINEAR), boxes


def _crowded(picture: np.ndarray, boxes: np.ndarray, random: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """With another pupil's head before the chest of some, whose boxes shrink towards their own head."""
    heads, units = head_places(boxes), body_unit(boxes)
    crowded, boxes = picture.copy(), boxes.copy()
    for hidden in np.flatnonzero(random.random(len(boxes)) < HIDDEN_SHARE):
        other = random.integers(len(boxes))
        place = heads[hidden] + units[hidden] * np.array([random.uniform(*HIDING_ACROSS), random.uniform(*HIDING_DOWN)])
        if (np.linalg.norm(heads - place, axis=1) < HIDING_DOWN[0] * units[hidden]).any():
            continue  # it would cover someone's face
        _paste_head(crowded, place, units[hidden], picture, heads[other], units[other])
        top_middle = np.tile([heads[hidden, 0], boxes[hidden, 1]], 2)
        boxes[hidden] = top_middle + (boxes[hidden] - top_middle) * random.uniform(*HIDDEN_BOX_SCALES)
    return crowded, boxes


def _paste_head(
    picture: np.ndarray, place: np.ndarray, unit: float, source: np.ndarray, head: np.ndarray, head_unit: float
) -> None:
    radii = np.multiply(HIDING_HEAD, unit)
    left, top = np.maximum(place - radii, 0).astype(int)
    right, bottom = np.maximum(place + radii, 0).astype(int)
    part = picture[top:bottom, left:right]
    if not part.size:
        return
    offsets = np.dstack(np.meshgrid(left + np.arange(part.shape[1]), top + np.arange(part.shape[0]))) - place
    source_x, source_y = (head + offsets * head_unit / unit).astype(np.float32).transpose(2, 0, 1)
    pasted = cv2.remap(source, source_x, source_y, cv2.INTER_LINEAR)
    is_inside = np.linalg.norm(offsets / radii, axis=-1) < 1
    part[is_inside] = pasted[is_inside]


def _misplaced(boxes: np.ndarray, random: np.random.Generator) -> np.ndarray:
    box_shifts = np.tile(random.normal(0, SEAT_SHIFT, (len(boxes), 2)), 2)
    shifts = box_shifts + random.normal(0, EDGE_SHIFT, boxes.shape)
    return boxes + shifts * body_unit(boxes)[:, None]


def _mirrored(picture: np.ndarray, boxes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    width = picture.shape[1]
    left, top, right, bottom = boxes.T
    return cv2.flip(picture, 1), np.column_stack([width - right, top, width - left, bottom])
