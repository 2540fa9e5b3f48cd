"""Follows heads through a clip. The detector looks now and then, and the picture's own motion carries what it found."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise

import cv2
import numpy as np

from worker.clips.heads import mask_size
from worker.media.frames import shrink

STEP_MS = 100  # between the masks that are worked out; a frame between two takes both
LOOK_STEPS = 15  # at most, between two looks, each of which may take seconds
MIN_LOOK_STEPS = 3  # where the picture keeps changing
CHANGED_LEVELS = 30  # of 255, by which a pixel counts as changed since the last look
CHANGED_SHARE = 0.15  # of the picture: a cut, a pan, or someone who passes close by
KEPT_LOOKS = 2  # for which a head stays blurred after it was last found
HEAD_FOUND = 64  # of 255: a mask's edges soften as it is carried, and this errs outwards
MOVING_PIXELS = 1  # of the mask, in one step
Look = Callable[[int, np.ndarray], np.ndarray]  # the mask for a time and its RGB picture


def follow_heads(pictures: Iterable[tuple[int, np.ndarray]], look: Look) -> Iterator[np.ndarray]:
    """For RGB pictures that are STEP_MS apart, a mask each. It holds what the looks before and after have found."""
    flow = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_FAST)
    greys: list[np.ndarray] = []  # since the last look, with its own
    earlier: deque[np.ndarray] = deque(maxlen=KEPT_LOOKS)  # carried to the last look
    for time_ms, picture, is_last in _marking_last(pictures):
        greys.append(cv2.cvtColor(shrink(picture, *mask_size(picture)), cv2.COLOR_RGB2GRAY))
        if earlier and not is_last and not _needs_look(greys):
            continue
        found = look(time_ms, picture)
        if earlier:
            forwards = _carried(np.dstack(earlier), greys, flow)
            backwards = _carried(found[..., None], greys[::-1], flow)[::-1]
            # A head also stays blurred where it was found, in case the motion was misread.
            in_place = np.maximum(earlier[-1], found)
            for ahead, back in zip(forwards[:-1], backwards[:-1], strict=True):
                yield np.dstack([ahead, back, in_place]).max(2) >= HEAD_FOUND
            earlier = deque(np.moveaxis(forwards[-1], 2, 0), KEPT_LOOKS)
        if is_last:
            yield np.dstack([*earlier, found]).max(2) >= HEAD_FOUND
        earlier.append(found)
        greys = greys[-1:]


def _marking_last(pictures: Iterable[tuple[int, np.ndarray]]) -> Iterator[tuple[int, np.ndarray, bool]]:
    remaining = iter(pictures)
    current = next(remaining, None)
    while current is not None:
        following = next(remaining, None)
        yield *current, following is None
        current = following


def _needs_look(greys: Sequence[np.ndarray]) -> bool:
    steps = len(greys) - 1
    has_changed = (cv2.absdiff(greys[0], greys[-1]) > CHANGED_LEVELS).mean() > CHANGED_SHARE
    return steps >= LOOK_STEPS or (steps >= MIN_LOOK_STEPS and bool(has_changed))


def _carried(masks: np.ndarray, greys: Sequence[np.ndarray], flow: cv2.DISOpticalFlow) -> list[np.ndarray]:
    """Masks (height, width, count) of the first picture, as they lie in each."""
    height, width = greys[0].shape
    places = np.dstack(np.meshgrid(np.arange(width), np.arange(height))).astype(np.float32)
    carried = [masks]
    for before, after in pairwise(greys):
        motion = flow.calc(after, before, np.zeros_like(places))
        origins = places + motion
        moved = cv2.remap(carried[-1], origins[..., 0], origins[..., 1], cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
        # Where the picture moves, the mask also grows, since the motion of an edge is easily underestimated.
        is_moving = np.linalg.norm(motion, axis=2, keepdims=True) > MOVING_PIXELS
        grown = cv2.dilate(moved, np.ones((3, 3), np.uint8))
        carried.append(np.where(is_moving, np.atleast_3d(grown), np.atleast_3d(moved)))
    return carried
