import cv2
import numpy as np
import pytest

from simulation.footage import classroom, portrait
from worker.clips.following import STEP_MS, follow_heads
from worker.clips.heads import MASK_WIDTH

SCALE, SIDE = 960 // MASK_WIDTH, 90


def scene(places, rooms=None):
    """Pictures of a head at these places, and a look that finds it exactly."""
    pictures, masks = [], []
    for step, (x, y) in enumerate(places):
        picture, mask = classroom(0, (), rooms[step] if rooms else 0), np.zeros((180, 320), np.uint8)
        picture[y : y + SIDE, x : x + SIDE] = cv2.resize(portrait(0), (SIDE, SIDE))
        mask[y // SCALE : (y + SIDE) // SCALE, x // SCALE : (x + SIDE) // SCALE] = 255
        pictures.append((step * STEP_MS, picture))
        masks.append(mask)
    return pictures, masks


def least_covered(found, masks):
    return min(mask[truth > 0].mean() for mask, truth in zip(found, masks, strict=True))


def test_a_head_is_followed_between_looks_as_it_turns_back():
    pictures, masks = scene([(100 + 21 * min(step % 15, 15 - step % 15), 200 + 3 * step) for step in range(31)])
    looked = []
    found = list(follow_heads(pictures, lambda time_ms, _: looked.append(time_ms) or masks[time_ms // STEP_MS]))
    assert looked == [0, 1500, 3000]
    assert least_covered(found, masks) > 0.9 and max(mask.mean() for mask in found) < 0.12


@pytest.mark.parametrize("missed_ms", [0, 1500, 3000])
def test_a_head_that_one_look_misses_stays_blurred(missed_ms):
    pictures, masks = scene([(300, 200)] * 31)
    found = list(follow_heads(pictures, lambda time_ms, _: masks[0] * (time_ms != missed_ms)))
    assert least_covered(found, masks) == 1


def test_a_short_shot_gets_a_look_of_its_own():
    is_other = [5 <= step < 9 for step in range(16)]
    pictures, masks = scene([(700, 100) if other else (100, 300) for other in is_other], list(map(int, is_other)))
    found = list(follow_heads(pictures, lambda time_ms, _: masks[time_ms // STEP_MS]))
    assert least_covered(found, masks) == 1
