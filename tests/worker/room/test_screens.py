import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from simulation.footage import slide
from tests.helpers import boards
from worker.room.snapshots import Snapshot
from worker.room.surfaces import find_surfaces

SIZE = (640, 360)
LEFT = np.array([(40, 40), (290, 55), (285, 205), (45, 220)])
RIGHT = np.array([(350, 50), (600, 50), (600, 200), (350, 200)])
DECK = [
    slide("Lenses", "Focal length", "Real images", "Thin lens law"),
    slide("Why mirrors work", "Angles are equal", "Virtual, and upright", "As far behind"),
    slide("Prisms split light", "Blue bends most", "Newton saw it", "So do raindrops"),
]
NOBODY = np.zeros((0, 4))


def room(*surfaces, wall=(120, 110, 95)):
    """Each surface is a quad with the picture that fills it."""
    picture = np.full((SIZE[1], SIZE[0], 3), wall, np.uint8)
    picture[290:] = (60, 55, 50)
    for quad, shown in surfaces:
        small = cv2.resize(shown.astype(np.uint8), (256, 144), interpolation=cv2.INTER_AREA)
        placing = cv2.getPerspectiveTransform(np.float32([(0, 0), (256, 0), (256, 144), (0, 144)]), np.float32(quad))
        cv2.warpPerspective(small, placing, SIZE, picture, borderMode=cv2.BORDER_TRANSPARENT)
    return picture


def screens_in(pictures, people=NOBODY):
    """From left to right, in pixels."""
    found = find_surfaces([Snapshot.of(picture, people) for picture in pictures]).screens
    return np.reshape(sorted((quad * SIZE for quad in found), key=lambda quad: quad[0, 0]), (-1, 4, 2))


def near(*quads):
    return pytest.approx(np.array(quads), abs=6)


@pytest.mark.parametrize(
    "projected",
    [lambda shown: shown, lambda shown: 40 + 0.7 * (255 - shown), lambda shown: 125 + 0.1 * shown],
    ids=["bright", "darker than the wall", "washed out"],
)
def test_two_screens_are_found_with_their_perspective(projected):
    pictures = [room((LEFT, projected(shown)), (RIGHT, projected(shown))) for shown in DECK]
    assert screens_in(pictures) == near(LEFT, RIGHT)


def test_a_lit_slide_that_stays_up_is_a_screen_and_a_brighter_window_is_not():
    window = np.full((144, 256, 3), 255)
    window[:, 125:131] = 40
    assert screens_in([room((LEFT, 0.8 * DECK[0]), (RIGHT, window))] * 3) == near(LEFT)


def test_in_an_overexposed_room_a_screen_is_told_from_a_whiteboard_by_its_colour():
    picture = room((LEFT, DECK[0] * (0.75, 1, 1)), (RIGHT, DECK[0]), wall=(250, 250, 248))
    cv2.polylines(picture, [LEFT, RIGHT], True, (30, 30, 30), 3)
    assert screens_in([picture]) == near(LEFT)


def test_a_blackboard_with_old_writing_is_no_screen_though_the_light_changes():
    picture = room((RIGHT, 30 + 0.7 * (255 - DECK[0])))
    assert not len(screens_in([(picture * gain).astype(np.uint8) for gain in (1, 0.7, 1.1)]))


def test_a_lit_whiteboard_that_fills_up_is_a_board_only():
    lines = ["force is mass", "times acceleration", "and energy stays"]
    teacher = np.array([[300.0, 90, 345, 300]])
    looks = [Snapshot.of(room((RIGHT, 0.85 * slide("", *lines[:count]))), teacher) for count in range(4)]
    found = find_surfaces(looks)
    assert not found.screens
    assert any(board * SIZE == pytest.approx(RIGHT, abs=6) for board in found.boards)


@pytest.mark.parametrize("first_second", [2, 5])
def test_no_part_of_a_whiteboard_is_closed_off_by_where_the_teacher_stood(first_second):
    looks = [boards.look_at(second, False, -1) for second in range(first_second, boards.SECONDS, 9)]
    assert not find_surfaces(looks).screens


def test_a_screen_is_found_up_to_the_edge_of_the_picture():
    cut = RIGHT + np.array([120, 0])
    assert screens_in([room((cut, shown)) for shown in DECK]) == near(cut.clip(0, SIZE))


def test_a_screen_is_found_whole_behind_a_lecturer_who_never_moves():
    pictures = [cv2.rectangle(room((RIGHT, shown)), (555, 110), (620, 330), (30, 30, 40), -1) for shown in DECK]
    assert screens_in(pictures, np.array([[555.0, 110, 620, 330]])) == near(RIGHT)


def test_a_projection_that_moves_is_found_in_each_place():
    moved = RIGHT - np.array([130, 0])
    assert screens_in([room((quad, shown)) for quad in (moved, RIGHT) for shown in DECK]) == near(moved, RIGHT)


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.integers(2, 160), st.integers(2, 160), st.integers(1, 6), st.integers(1, 3), st.integers(0, 99))
def test_any_pictures_give_a_few_quads_within_them(width, height, blocks, count, seed):
    patterns = np.random.default_rng(seed).integers(0, 256, (count, blocks, blocks, 3), np.uint8)
    pictures = [cv2.resize(pattern, (width, height), interpolation=cv2.INTER_NEAREST) for pattern in patterns]
    screens = find_surfaces([Snapshot.of(picture, NOBODY) for picture in pictures]).screens
    assert len(screens) <= 3
    assert all(((quad >= 0) & (quad <= 1)).all() for quad in screens)
