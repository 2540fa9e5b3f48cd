import cv2
import numpy as np

from worker.clips.heads import MASK_WIDTH, MAX_KEPT_LOOKS, HeadFinder
from worker.models.people import WHOLE_PIXELS

WIDTH, HEIGHT, SIDE = 1280, 720, 16  # a head is as small as at the back of a hall
SCALE = WIDTH // MASK_WIDTH
TOP_LEFT, BOTTOM_RIGHT = (100, 100), (1100, 600)


class NearSighted:
    """Finds dark squares, but only in a part of the picture, and counts those searches."""

    searches = 0

    def find_within(self, picture, area, pixels, min_score):
        if pixels == WHOLE_PIXELS:
            return np.zeros((0, 4))
        self.searches += 1
        x0, y0, x1, y1 = area.astype(int)
        squares = cv2.connectedComponentsWithStats((picture[y0:y1, x0:x1, 0] < 100).astype(np.uint8))[2][1:]
        return np.hstack([squares[:, :2], squares[:, :2] + squares[:, 2:4]]) + np.array([x0, y0, x0, y0], float)


def room(*heads, shade=0):
    picture = np.full((HEIGHT, WIDTH, 3), 200, np.uint8)
    for x, y in heads:
        picture[y : y + SIDE, x : x + SIDE] = shade
    return picture


def covers(mask, head):
    x, y = head
    return mask[y // SCALE : (y + SIDE) // SCALE, x // SCALE : (x + SIDE) // SCALE].all()


def test_only_the_part_that_changes_outside_the_blur_is_searched_again():
    finder = HeadFinder(detector := NearSighted())
    assert covers(finder.look(room(TOP_LEFT)), TOP_LEFT) and detector.searches == 4
    assert covers(finder.look(room(TOP_LEFT, shade=60)), TOP_LEFT) and detector.searches == 4
    mask = finder.look(room(TOP_LEFT, BOTTOM_RIGHT))
    assert covers(mask, TOP_LEFT) and covers(mask, BOTTOM_RIGHT) and detector.searches == 5


def test_a_head_that_creeps_out_of_its_blur_is_found_again():
    finder = HeadFinder(NearSighted())
    for x in range(100, 100 + SCALE * MAX_KEPT_LOOKS, SCALE):
        assert covers(finder.look(room((x, 100))), (x, 100))


def test_the_blur_of_someone_who_has_gone_does_not_last():
    finder = HeadFinder(NearSighted())
    finder.look(room(TOP_LEFT))
    assert not [finder.look(room()) for _ in range(MAX_KEPT_LOOKS)][-1].any()


def test_someone_who_stands_still_is_left_out_only_while_they_are_known_to_be_the_teacher():
    finder, (x, y) = HeadFinder(NearSighted()), TOP_LEFT
    teacher = x / WIDTH, y / HEIGHT, (x + SIDE) / WIDTH, (y + SIDE) / HEIGHT
    masks = [finder.look(room(TOP_LEFT), known) for known in (None, teacher, None)]
    assert [covers(mask, TOP_LEFT) for mask in masks] == [True, False, True]
